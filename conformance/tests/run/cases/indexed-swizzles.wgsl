// Mesa's GL drops a swizzle that is indexed at run time.
// in: 10 20 30 0 0 1 2
// out: 30 10 20
struct Given { values: vec3i, indices: vec4i }
@group(0) @binding(0) var<storage, read_write> result: array<i32, 3>;
@group(0) @binding(1) var<storage> given: Given;
@compute @workgroup_size(1) fn main() {
    for (var at = 0; at < 3; at++) { result[at] = given.values.zxy[given.indices[at]]; }
}
