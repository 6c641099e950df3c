// in: 0 -3
// out: 0x1fffffff 0xfffffffa -3 65535
// refused: glsl-es
// skip: dxil (vkd3d takes nothing that was compiled with 16-bit types)
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { uint result[4]; };
layout(binding = 1) readonly buffer Given { uint zero; int least; };

void main() {
    int16_t own = int16_t(least + int(gl_LocalInvocationIndex));
    int16_t sum = subgroupAdd(own), lowest = subgroupMin(own);
    uint16_t highest = subgroupMax(uint16_t(own));
    if (gl_LocalInvocationIndex != 0) return;
    result[0] = uint((u64vec2(uint(least)) >> u64vec2(3)).y);
    result[1] = uint(int(sum));
    result[2] = uint(int(lowest));
    result[3] = uint(highest);
}
