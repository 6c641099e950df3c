import package::bindings::camera::camera;

override green: f32 = 0.0;
@if(BRIGHT) override blue: f32 = 1.0;
@if(!BRIGHT) const blue = 0.0;

@fragment
fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(camera.gain * f32(constants::STEPS), green, blue, 1.0);
}
