#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#include "common.glsl"

void main() {
    int a = int(random());
    bool odd = (a & 1) == 1;
    put(subgroupAdd(a)); put(subgroupExclusiveAdd(a)); put(subgroupMin(a)); put(subgroupMax(uint(a)));
    put(subgroupXor(odd)); put(subgroupAnd(odd)); put(subgroupAny(odd)); put(subgroupAll(odd));
    put(subgroupAllEqual(ID / 16)); put(subgroupAllEqual(vec2(ID / 2)));
    put(subgroupBallotBitCount(subgroupBallot(odd))); put(subgroupBroadcastFirst(odd));
    put(subgroupShuffleXor(a, 1u)); put(subgroupBroadcast(a, 2u)); put(subgroupQuadSwapDiagonal(a));
    put(gl_SubgroupSize); put(gl_SubgroupInvocationID);
    put(subgroupBallotBitCount(~subgroupBallot(odd)));
    if (odd) put(subgroupElect());
}
