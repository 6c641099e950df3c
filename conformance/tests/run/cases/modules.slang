// Each module has macros and internal names of its own, and one that is imported twice is there once.
// out: 30 7 2
import sums;
import "the-buffers";
#define STEP 7
uint scale() { return STEP; }

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    let sum = sumOver(lane, lane);
    if (lane == 0) {
        result[0] = sum;
        result[1] = scale();
        finish();
    }
}
//// sums.slang
module sums;
import the_buffers;
__include scaling;
groupshared uint lanes[4];
public uint sumOver(uint lane, uint value) {
    lanes[lane] = value * scale();
    GroupMemoryBarrierWithGroupSync();
    return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}
public void finish() { InterlockedAdd(result[2], 2); }
//// scaling.slang
implementing sums;
#include "step.h"
uint scale() { return STEP; }
//// step.h
#define STEP 5
//// the-buffers.slang
module the_buffers;
public RWStructuredBuffer<uint> result;
