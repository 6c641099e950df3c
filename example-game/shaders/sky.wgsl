import example_lighting::frame::frame;
import example_lighting::lighting::{SUN_COLOR, sky_color};

@fragment
fn fs_main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let far = frame.clip_to_world * vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 1.0, 1.0);
    let direction = normalize(far.xyz / far.w - frame.eye);
    let halo = pow(saturate(dot(direction, frame.to_sun)), 12.0);
    return vec4f(sky_color(direction) + SUN_COLOR * halo * 0.3, 1.0);
}
