// Zero values and vectors inside constructors, wherever a constant is taken apart again.
// out: 30 1.0 40 7 1 5.0 0 3 1.0 9 2
@group(0) @binding(0) var<storage, read_write> result: array<u32, 64>;
const NOTHING = vec2u();
const ORIGIN = vec4f(vec3f(), 1.0);
struct Pair { first: vec2u, second: u32 }
var<private> start = vec4u(NOTHING, 2, 3);
@compute @workgroup_size(1) fn main() {
    result[0] = vec4u(vec2u(), 30, 40).z;
    result[1] = bitcast<u32>(ORIGIN[result[63] + 3]);
    result[2] = (vec4(NOTHING, 30, 40) + vec4u()).w;
    result[3] = select(vec3(vec2(1u, 2u), 3u), vec3(NOTHING, 7u), vec3(vec2<bool>(), true)).z;
    result[4] = u32(all(vec4(vec4(vec3(vec2(1, 2), 3), 4)) == vec4(1, 2, 3, 4)));
    result[5] = bitcast<u32>((mat2x3f(vec3(vec2(1.0), 2.0), vec3(vec2f(), 3.0)) * vec2(1.0)).z);
    result[6] = Pair().first.y;
    result[7] = vec3(array<vec2u, 100>()[99], 3).z;
    let none = vec3f();
    result[8] = bitcast<u32>(vec4(none, 1.0)[result[63] + 3]);
    let two = vec2(8u, 9u);
    let three = vec3(two, 1u);
    result[9] = vec4(vec4(three, 2u))[result[63] + 1];
    result[10] = start.z;
}
