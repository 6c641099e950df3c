// Every component of a splat is its one value, whatever the index.
// in: 7 1
// out: 7 7 1 7 7
@group(0) @binding(0) var<storage, read_write> result: array<u32, 8>;
@group(0) @binding(1) var<storage> given: array<u32, 8>;
@compute @workgroup_size(1)
fn main() {
    result[0] = vec2(given[0])[given[1]];
    result[1] = vec3(given[0]).zx[given[1]];
    result[2] = u32(vec4(given[0] > 3)[given[1]]);
    result[3] = vec2u(vec2(given[0]))[given[1]];
    let pair = vec2(given[0], given[1]);
    result[4] = vec2u(pair.yx)[given[1]];
}
