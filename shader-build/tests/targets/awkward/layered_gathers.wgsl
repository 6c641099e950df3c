@group(0) @binding(0) var layers: texture_depth_2d_array;
@group(0) @binding(1) var cube: texture_depth_cube;
@group(0) @binding(2) var compare: sampler_comparison;
@fragment fn main(@location(0) at: vec3f) -> @location(0) vec4f {
    return textureGatherCompare(layers, compare, at.xy, 1, at.z)
        + textureGatherCompare(layers, compare, at.xy, 1, at.z, vec2(1, -1))
        + textureGatherCompare(cube, compare, at, at.z);
}
