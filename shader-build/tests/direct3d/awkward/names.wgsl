struct Light { line: f32, point: vec2f, matrix: mat2x2f }
struct NagaConstants { vector: f32 }
struct VertexOutput_main { a: f32 }
struct RayDesc { float: f32 }

@group(0) @binding(0) var<uniform> cbuffer: Light;
@group(0) @binding(1) var texture: texture_2d<f32>;
@group(0) @binding(2) var nagaGroup0SamplerIndexArray: sampler;
@group(0) @binding(3) var<uniform> NagaRaw: mat2x2f;

const HIT_KIND_NONE = 1.0f;
var<private> vk: f32;
var<private> hlsl: f32;
var<private> float16_t: f32;
var<private> ResourceDescriptorHeap: f32;
var<private> größe: f32;

fn ConstructLight(half: f32) -> f32 { return half; }
fn NagaDimensions2D(in: f32) -> f32 { return in; }
fn lerp(out: f32, inout: f32) -> f32 { return out + inout; }
fn Barrier(int: u32, uint8_t4_packed: u32) -> u32 { return int + uint8_t4_packed; }

struct Out { @builtin(position) SV_Position: vec4f, @location(0) sample: f32, @location(1) matrix_1: f32 }

@vertex
fn main(@builtin(vertex_index) vertices: u32) -> Out {
    let ZeroValuefloat4 = vec4f() + NagaRaw[1].x + HIT_KIND_NONE + vk + hlsl + float16_t + größe;
    let light = Light(NagaConstants(cbuffer.line).vector, cbuffer.point, cbuffer.matrix);
    let size = NagaDimensions2D(f32(textureDimensions(texture).x + Barrier(vertices, 1u)));
    let linear = lerp(ConstructLight(light.matrix[1].x), VertexOutput_main(size).a);
    return Out(ZeroValuefloat4 + vec4f(), linear, RayDesc(ResourceDescriptorHeap).float);
}

@fragment
fn ConstructPixel(in: Out) -> @location(0) vec4f {
    return textureSample(texture, nagaGroup0SamplerIndexArray, vec2(in.sample, in.matrix_1));
}
