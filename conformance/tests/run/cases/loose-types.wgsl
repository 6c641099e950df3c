// Values whose C++ has another type than their own must still fit constructors and overloads.
// in: 1 0
// out: 1 0 180 4
// refused: glsl-es
enable f16;
struct Flags { either: bool, both: bool, angle: f16 }
struct Tight { three: vec3u, after: u32 }
@group(0) @binding(0) var<storage, read_write> out: array<u32, 4>;
@group(0) @binding(1) var<storage> given: vec2u;
@compute @workgroup_size(1) fn main() {
    let yes = given.x == 1;
    let no = given.y == 1;
    let flags = Flags(yes | no, yes & no, degrees(f16(given.x) * 3.14));
    out[0] = u32(flags.either);
    out[1] = u32(flags.both);
    out[2] = u32(round(max(flags.angle, radians(flags.angle))));
    let tight = Tight(vec3(2, 3, 4) * given.x, 5);
    out[3] = select(given.xxx, tight.three, yes).z;
}
