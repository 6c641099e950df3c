struct Spark {
    position: vec3f,
    /// Seconds left. It is drawn while this is above zero.
    life: f32,
    velocity: vec3f,
    color: vec3f,
}
