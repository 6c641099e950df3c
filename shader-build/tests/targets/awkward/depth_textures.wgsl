@group(0) @binding(0) var d2: texture_depth_2d;
@group(0) @binding(1) var da: texture_depth_2d_array;
@group(0) @binding(2) var dc: texture_depth_cube;
@group(0) @binding(3) var dca: texture_depth_cube_array;
@group(0) @binding(4) var dm: texture_depth_multisampled_2d;
@group(0) @binding(5) var measured: texture_depth_2d;
@group(1) @binding(0) var s: sampler;
@group(1) @binding(1) var c: sampler_comparison;

fn shadow(t: texture_depth_2d, by: sampler_comparison, p: vec3f) -> f32 {
    return textureSampleCompareLevel(t, by, p.xy, p.z) + textureLoad(t, vec2u(p.xy), 0);
}

@vertex fn vs(@location(0) p: vec3f) -> @builtin(position) vec4f {
    return vec4(shadow(d2, c, p), textureSampleCompareLevel(da, c, p.xy, 1, p.z), vec2f(textureDimensions(measured)));
}

@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let p = at.xyz;
    let u = u32(at.w);
    var r = textureSample(d2, s, p.xy, vec2(1)) + textureSampleLevel(d2, s, p.xy, u) + textureSample(da, s, p.xy, u);
    r += textureSampleLevel(dc, s, p, 1) + textureSample(dca, s, p, u) + textureLoad(dm, vec2(u), u);
    r += textureLoad(da, vec2(u), u, u) + textureSampleCompare(d2, c, p.xy, p.z, vec2(1));
    r += textureSampleCompare(da, c, p.xy, u, p.z) + textureSampleCompareLevel(da, c, p.xy, u, p.z, vec2(1));
    r += textureSampleCompare(dc, c, p, p.z) + textureSampleCompareLevel(dc, c, p, p.z);
    r += textureSampleCompare(dca, c, p, u, p.z) + textureSampleCompareLevel(dca, c, p, u, p.z);
    r += f32(textureNumLayers(da) + textureNumLayers(dca) + textureDimensions(dc, u).x + textureDimensions(dm).x);
    let g = textureGather(d2, s, p.xy) + textureGather(dca, s, p, u) + textureGatherCompare(da, c, p.xy, u, p.z, vec2(1));
    return g + r + textureGatherCompare(dc, c, p, p.z) + textureGatherCompare(dca, c, p, u, p.z);
}
