@fragment fn main(
    @location(0) @interpolate(linear) x: f32, // refused for glsl-es: without perspective
) -> @location(0) f32 { return x; }
