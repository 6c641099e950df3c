// Fragment shaders, mesh shaders and ray queries.
#pragma once

#define object_data

namespace metal {
void discard_fragment();
bool simd_is_helper_thread();
template <real A> like<A> dfdx(A);
template <real A> like<A> dfdy(A);
template <real A> like<A> fwidth(A);

enum class topology { point, line, triangle };
struct mesh_grid_properties { void set_threadgroups_per_grid(uint3); };
template <class Vertex, class Primitive, int, int, topology> struct mesh {
    void set_vertex(uint, Vertex), set_primitive(uint, Primitive), set_index(uint, uchar), set_primitive_count(uint);
};

namespace raytracing {
struct instancing;
struct triangle_data;
struct instance_acceleration_structure {};
struct ray { ray(float3, float3, float, float); };
enum class forced_opacity { none, opaque, non_opaque };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class intersection_type { none, triangle, bounding_box };
struct intersection_params {
    void set_opacity_cull_mode(opacity_cull_mode), force_opacity(forced_opacity), accept_any_intersection(bool);
};
#define HIT(which)                                                                                  \
    intersection_type get_##which##_intersection_type();                                            \
    uint get_##which##_geometry_id(), get_##which##_primitive_id();                                 \
    uint get_##which##_instance_id(), get_##which##_user_instance_id();                             \
    float2 get_##which##_triangle_barycentric_coord();                                              \
    float4x3 get_##which##_object_to_world_transform(), get_##which##_world_to_object_transform();  \
    bool is_##which##_triangle_front_facing();
template <class...> struct intersection_query {
    HIT(committed) HIT(candidate)
    float get_committed_distance(), get_candidate_triangle_distance();
    void reset(ray, instance_acceleration_structure, uint, intersection_params), abort();
    void commit_triangle_intersection(), commit_bounding_box_intersection(float);
    bool next();
};
}
}
