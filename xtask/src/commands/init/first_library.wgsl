/// How much each of red, green and blue adds to what the eye sees as brightness.
const LUMINANCE_WEIGHTS = vec3f(0.2126, 0.7152, 0.0722);

fn luminance(color: vec3f) -> f32 {
    return dot(color, LUMINANCE_WEIGHTS);
}
