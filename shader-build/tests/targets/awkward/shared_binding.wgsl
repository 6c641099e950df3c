@group(0) @binding(0) var<storage> numbers: array<f32>;
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<storage> a: array<u32>;
@group(0) @binding(1) var<storage> b: array<vec4f>;
@fragment fn one() -> @location(0) f32 { return numbers[a[1]]; }
@fragment fn two() -> @location(0) vec4f { return textureLoad(picture, vec2(0), 0) + b[2]; }
