enable wgpu_binding_array;
struct Bone { pose: mat4x4f }
struct List { count: u32, items: array<vec4f> }
@group(0) @binding(0) var sized: binding_array<texture_2d<f32>, 4>; // refused for glsl-es: binding arrays
@group(0) @binding(1) var open: binding_array<texture_2d_array<f32>>;
@group(0) @binding(2) var samplers: binding_array<sampler, 2>;
@group(0) @binding(3) var images: binding_array<texture_storage_2d_array<r32float, write>, 2>;
@group(0) @binding(4) var<storage> bones: binding_array<Bone, 2>;
@group(0) @binding(5) var<storage> lists: binding_array<List, 3>;

fn read(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2(0), 0); }

@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {
    textureStore(images[i], vec2(0), textureNumLayers(images[1]), bones[i].pose[0]);
    let item = lists[i].items[arrayLength(&lists[1].items) - 1];
    return textureSample(sized[i], samplers[i], vec2(0.5)) + textureLoad(open[i], vec2(0), 0, 0) + read(sized[i]) + item;
}
