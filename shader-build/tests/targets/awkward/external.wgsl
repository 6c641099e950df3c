@group(0) @binding(0) var video: texture_external; // refused for spirv spirv-wgpu glsl-es: external textures
@group(0) @binding(1) var s: sampler;
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSampleBaseClampToEdge(video, s, uv) + textureLoad(video, textureDimensions(video) / 2);
}
