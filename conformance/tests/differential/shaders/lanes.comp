#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#include "common.glsl"

void main() {
    bool odd = (random() & 1u) == 1u;
    uvec4 ballot = subgroupBallot(odd);
    put(gl_SubgroupEqMask.xy); put(gl_SubgroupLtMask.xy); put(gl_SubgroupLeMask.xy);
    put(gl_SubgroupGtMask.xy); put(gl_SubgroupGeMask.xy);
    put(subgroupBallotInclusiveBitCount(ballot)); put(subgroupBallotExclusiveBitCount(ballot));
    put(subgroupInverseBallot(ballot)); put(subgroupBallotBitExtract(ballot, 2u));
    put(subgroupAllEqual(odd)); put(subgroupBallot(true).x);
    put(subgroupBallotBitCount(~ballot)); put(subgroupBallotFindMSB(~subgroupBallot(false)));
    put(subgroupBallotFindLSB(ballot | gl_SubgroupEqMask));
    if (odd) put(gl_SubgroupInvocationID + 1u);
}
