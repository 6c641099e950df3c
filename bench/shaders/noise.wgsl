fn hash(cell: vec2f) -> f32 {
    return fract(sin(dot(cell, vec2f(12.9898, 78.233))) * 43758.547);
}

fn noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    let below = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), blend.x);
    let above = mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), blend.x);
    return mix(below, above, blend.y);
}
