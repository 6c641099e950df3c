// HLSL: arrays of buffers and of samplers get brackets, and an unsized one a space of its own.
enable wgpu_binding_array;
struct Cell { tint: vec4f }
@group(0) @binding(0) var<storage> cells: binding_array<Cell, 4>;
@group(1) @binding(0) var maps: binding_array<texture_2d<f32>>;
@group(2) @binding(0) var filters: binding_array<sampler, 2>;
@fragment fn main(@location(0) @interpolate(flat, either) i: u32) -> @location(0) vec4f {
    return cells[i].tint * cells[1].tint * textureSample(maps[i], filters[i], vec2(0.5));
}
