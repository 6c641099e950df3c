// Storing a whole value leaves the bytes between its parts as they were.
// initial: 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99 99
// out: 1 2 3 99 4 99 99 99  5 99 6 7 8 99 9 10  1.0 2.0 3.0 99 4.0 5.0 6.0 99  7 7 7 99 8 8 8 99
struct Wide { a: vec3u, @align(16) b: u32 }
struct Gap { a: u32, b: vec2u }
struct Rest { gaps: array<Gap, 2>, turn: mat2x3f, threes: array<vec3u, 2> }
struct All { wide: Wide, rest: Rest }
@group(0) @binding(0) var<storage, read_write> all: All;
@compute @workgroup_size(1) fn main() {
    all.wide = Wide(vec3(1, 2, 3), 4);
    let gaps = array(Gap(5, vec2(6, 7)), Gap(8, vec2(9, 10)));
    all.rest = Rest(gaps, mat2x3(1, 2, 3, 4, 5, 6), array(vec3(7), vec3(8)));
}
