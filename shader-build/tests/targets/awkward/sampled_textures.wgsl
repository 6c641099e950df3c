@group(0) @binding(0) var t1: texture_1d<f32>;
@group(0) @binding(1) var t2: texture_2d<f32>;
@group(0) @binding(2) var ta: texture_2d_array<f32>;
@group(0) @binding(3) var t3: texture_3d<f32>;
@group(0) @binding(4) var tc: texture_cube<f32>;
@group(0) @binding(5) var tca: texture_cube_array<f32>;
@group(0) @binding(6) var tm: texture_multisampled_2d<i32>;
@group(0) @binding(7) var tu: texture_2d_array<u32>;
@group(1) @binding(0) var s: sampler;
@group(1) @binding(1) var other: sampler;

fn line(t: texture_1d<f32>, x: f32, by: sampler) -> vec4f { return textureSample(t, by, x); }

@fragment fn main(@location(0) p: vec3f, @location(1) @interpolate(flat) u: u32) -> @location(0) vec4f {
    let i = i32(u);
    var r = line(t1, p.x, s) + line(t1, p.y, other) + textureSampleLevel(t1, s, p.x, p.y);
    r += textureSample(t2, s, p.xy, vec2(1, -1)) + textureSampleBias(t2, other, p.xy, p.z, vec2(1));
    r += textureSampleBaseClampToEdge(t2, s, p.xy) + textureSampleGrad(t2, s, p.xy, p.xy, p.xy, vec2(2));
    r += textureSample(ta, s, p.xy, u) + textureSampleLevel(ta, s, p.xy, i, p.z, vec2(1));
    r += textureSampleGrad(ta, s, p.xy, u, p.xy, p.xy) + textureSampleBias(ta, s, p.xy, u, p.z);
    r += textureSample(t3, s, p, vec3(1)) + textureSampleGrad(t3, s, p, p, p);
    r += textureSampleBias(tc, s, p, p.x) + textureSampleGrad(tc, s, p, p, p);
    r += textureSample(tca, s, p, u) + textureSampleGrad(tca, s, p, i, p, p) + textureSampleLevel(tca, s, p, i, p.x);
    r += textureGather(1, t2, s, p.xy, vec2(1)) + textureGather(2, ta, s, p.xy, u) + textureGather(3, tc, s, p);
    r += textureGather(0, tca, s, p, i) + vec4f(textureGather(1, tu, s, p.xy, u));
    r += textureLoad(t1, u, u) + textureLoad(t1, i, 0) + textureLoad(t2, vec2(u), i) + textureLoad(t3, vec3(i), u);
    r += textureLoad(ta, vec2(i), u, u) + vec4f(textureLoad(tm, vec2(u), u)) + vec4f(textureLoad(tu, vec2(u), i, i));
    var n = textureDimensions(t1) + textureDimensions(t1, u) + textureDimensions(t2, u).y + textureDimensions(ta, i).x;
    n += textureDimensions(t3, 1).z + textureDimensions(tc).y + textureDimensions(tca, u).x + textureDimensions(tm).y;
    return r + f32(n + textureNumLayers(ta) + textureNumLayers(tca));
}
