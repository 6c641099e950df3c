enable draw_index;
@vertex fn main(
    @builtin(draw_index) i: u32, // refused for msl glsl-es: draw index
) -> @builtin(position) vec4f { return vec4(f32(i)); }
