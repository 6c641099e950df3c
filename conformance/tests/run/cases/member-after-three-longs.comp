// The member lies where Metal would have the vector's fourth component.
// in: 1 0 2 0 3 0 4
// out: 2 0 3 0 4 0 6
// refused: glsl-es
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { i64vec3 longs; uint after; } result;
layout(binding = 1) readonly buffer Given { i64vec3 longs; uint after; } given;

void main() {
    result.longs = given.longs + 1l;
    result.after = given.after + uint(given.longs[given.after - 3u]);
}
