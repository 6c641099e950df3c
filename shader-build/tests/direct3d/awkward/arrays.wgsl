enable wgpu_binding_array;

struct Item { count: atomic<u32>, weight: vec2f, rest: array<u32> }
struct Fixed { weights: array<vec4f, 2> }

@group(0) @binding(0) var few: binding_array<texture_2d<f32>, 4>;
@group(0) @binding(1) var one: texture_depth_2d;
@group(0) @binding(2) var samplers: binding_array<sampler, 3>;
@group(0) @binding(3) var shadow: sampler_comparison;
@group(0) @binding(4) var all_2d: binding_array<texture_2d<f32>>;
@group(0) @binding(5) var all_3d: binding_array<texture_3d<f32>>;
@group(1) @binding(0) var shadows: binding_array<sampler_comparison>;
@group(1) @binding(1) var<storage, read_write> items: binding_array<Item, 2>;
@group(1) @binding(2) var<storage> fixed: binding_array<Fixed>;
@group(1) @binding(3) var images: binding_array<texture_storage_2d<rgba8unorm, write>, 8>;
@group(2) @binding(0) var video: texture_external;
@group(2) @binding(1) var after_video: texture_2d<f32>;
@group(2) @binding(2) var plain: sampler;

fn frame(source: texture_external, how: sampler, uv: vec2f) -> vec4f {
    return textureSampleBaseClampToEdge(source, how, uv) + textureLoad(source, textureDimensions(source) / 2u);
}

@fragment
fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) n: u32) -> @location(0) vec4f {
    var sum = textureSample(few[n], samplers[n + 1u], uv) + textureSample(all_2d[n], samplers[2], uv);
    sum += textureSample(all_3d[0], plain, uv.xyx) + textureSampleCompare(one, shadows[n], uv, 0.5);
    sum += textureGatherCompare(one, shadow, uv, 0.5) + frame(video, plain, uv);
    sum += textureSampleBaseClampToEdge(after_video, plain, uv) + fixed[n].weights[n];
    items[n].rest[n + 1u] = atomicAdd(&items[1].count, 1u);
    items[0].weight = uv;
    textureStore(images[n], textureDimensions(images[0]) / 2u, sum);
    return sum;
}
