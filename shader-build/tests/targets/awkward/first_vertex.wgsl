@fragment fn main(
    @location(0) @interpolate(flat, first) x: u32, // refused for glsl-es: last vertex
) -> @location(0) u32 { return x; }
