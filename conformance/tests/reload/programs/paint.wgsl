@group(1) @binding(0) var<uniform> green: f32;

@fragment fn paint(@location(0) shade: f32) -> @location(0) vec4f { return vec4f(shade, green, 0, 1); }
