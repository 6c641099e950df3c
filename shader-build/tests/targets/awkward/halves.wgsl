enable f16;
struct U { m: mat2x3h, v: vec3h, s: f16 } // refused for glsl-es: 16-bit floats
@group(0) @binding(0) var<uniform> u: U;
@fragment fn main(@location(0) x: vec2h) -> @location(0) vec3h { return u.m * x + u.v * u.s + bitcast<vec2h>(bitcast<u32>(x)).x; }
