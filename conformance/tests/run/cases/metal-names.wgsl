// Macros, keywords and global names of Metal and C++, and names that naga's writer makes up.
// in: 1
// out: 1 2 3 4 5 6 7 1024
struct simd { INFINITY: u32, METAL_FUNC: u32 }
struct Pair { simd: u32, first: simd, _Bool: u32 }
const _mslBufferSizes = 1u;
var<private> _buffer_sizes = 2u;
var<workgroup> coherent_: u32;
@group(0) @binding(0) var<storage, read_write> FLT_MAX: array<u32>;
@group(0) @binding(1) var<storage> is_function_constant_defined: u32;

fn offsetof(_Atomic: u32) -> u32 { return _Atomic + coherent_; }

@compute @workgroup_size(1) fn main() {
    let char8_t = is_function_constant_defined;
    let _Pragma = Pair(3, simd(4 * char8_t, 5), 6);
    FLT_MAX[0] = _mslBufferSizes;
    FLT_MAX[1] = _buffer_sizes;
    FLT_MAX[2] = _Pragma.simd;
    FLT_MAX[3] = _Pragma.first.INFINITY;
    FLT_MAX[4] = _Pragma.first.METAL_FUNC;
    FLT_MAX[5] = _Pragma._Bool;
    FLT_MAX[6] = offsetof(7);
    FLT_MAX[7] = arrayLength(&FLT_MAX);
}
