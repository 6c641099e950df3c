enable wgpu_ray_query;
@group(0) @binding(0) var scene: acceleration_structure;
@fragment fn main() -> @location(0) f32 {
    var query: ray_query; // refused for glsl-es: ray queries
    rayQueryInitialize(&query, scene, RayDesc(0, 0xff, 0, 1, vec3(0), vec3(1)));
    rayQueryProceed(&query);
    return rayQueryGetCommittedIntersection(&query).t;
}
