struct Group0 { input: f32, output: f32, float2: f32, half: f32, gl_Foo: f32, a__b: f32, größe: f32 }
struct texture2D { vertex: f32, kernel: f32, NAN: f32, dvec: f32, M_PI_F: f32 }
@group(0) @binding(0) var<uniform> group0: Group0;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var sampler2D: sampler;
const GL_ES = 1.5;
fn texture(mix: f32, inversesqrt: f32) -> f32 { return inverseSqrt(mix) + select(vec2(mix), vec2(inversesqrt), vec2(mix > 0)).x; }
fn main(lessThan: vec2f, roundEven: f32, texelFetch: i32, textureSize: i32) -> f32 {
    let textureLod = textureLoad(image, vec2(texelFetch), textureSize).x;
    let floatBitsToUint = textureSampleLevel(image, sampler2D, lessThan, textureLod).x;
    let dFdx = f32(all(lessThan < vec2(round(roundEven)))) + f32(bitcast<u32>(floatBitsToUint));
    let bitCount = dpdx(dFdx);
    return f32(countOneBits(u32(bitCount)));
}
@fragment fn fragment(@location(0) metal: f32, @location(1) varyings: f32) -> @location(0) f32 {
    var device = texture2D(metal, varyings, GL_ES, group0.größe, group0.gl_Foo);
    let _tmp_return = device.NAN;
    let naga_vs_first_instance = _tmp_return;
    return texture(naga_vs_first_instance, group0.a__b) + main(vec2(1), 2, 3, 4);
}
