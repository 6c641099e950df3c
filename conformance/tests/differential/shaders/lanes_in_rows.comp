#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#define ROWS 4
#include "common.glsl"

void main() {
    put(gl_SubgroupInvocationID); put(gl_SubgroupLtMask.x);
    put(subgroupBallotExclusiveBitCount(subgroupBallot((random() & 1u) == 1u)));
}
