// Each invocation sees a number below the count of subgroups, and some see 0.
// out: 16 1
// refused: wgsl hlsl dxil
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) buffer Result { uint within; uint has_first; };
layout(constant_id = 0) const uint ONE = 1;

void main() {
    if (gl_SubgroupID < gl_NumSubgroups) atomicAdd(within, ONE);
    if (gl_SubgroupID == 0) atomicOr(has_first, 1);
}
