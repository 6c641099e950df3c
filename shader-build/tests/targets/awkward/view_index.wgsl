@fragment fn main(
    @builtin(view_index) i: u32, // refused for glsl-es: view index
) -> @location(0) u32 { return i; }
