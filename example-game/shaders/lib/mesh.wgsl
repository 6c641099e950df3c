struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

/// One copy of a mesh in the world.
// shader-build: instance
struct Instance {
    @location(3) center: vec3f,
    @location(4) size: f32,
    /// A quaternion.
    @location(5) rotation: vec4f,
    /// A layer of the material textures.
    @location(6) material: u32,
    /// How much light it gives off itself.
    @location(7) glow: f32,
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn world_position(vertex: Vertex, instance: Instance) -> vec3f {
    return instance.center + rotate(instance.rotation, vertex.position) * instance.size;
}
