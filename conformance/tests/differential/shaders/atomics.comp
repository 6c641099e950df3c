#version 450
#include "common.glsl"

struct Bin { uint count; float weight; };
layout(set = 0, binding = 1) buffer Totals { uint sum; int least; uvec2 masks; Bin bins[4]; uint winner; } totals;
shared int largest;
shared uint neighbours[64];

void main() {
    if (ID == 0) largest = -1000;
    neighbours[ID] = random();
    memoryBarrierShared();
    barrier();
    put(neighbours[63 - ID]);
    atomicMax(largest, -ID - 5);
    atomicAdd(totals.sum, random());
    atomicMin(totals.least, int(random()));
    atomicXor(totals.masks.x, random());
    atomicAnd(totals.masks[ID % 2 | 1], ~(1u << ID % 8));
    atomicOr(totals.bins[ID % 4].count, 1u << ID % 32);
    uint seen = 0u, expected;
    do {
        expected = seen;
        seen = atomicCompSwap(totals.winner, expected, expected + 3u);
    } while (seen != expected);
    memoryBarrierBuffer();
    barrier();
    Bin bin = totals.bins[ID % 4];
    put(largest); put(bin.count); put(bin.weight);
}
