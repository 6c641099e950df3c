#version 450
#include "common.glsl"

layout(constant_id = 1) const int RADIUS = 3;
layout(constant_id = 2) const int BIAS = -7;
layout(constant_id = 3) const float GAIN = 1.5;
layout(constant_id = 4) const bool FLIPS = true;
const int TAPS = RADIUS * 2 + 1;
const ivec2 PAIR = ivec2(BIAS, TAPS).yx;
const uint MASK = uint(BIAS) >> 4;
const int PICKED = FLIPS && BIAS < 0 ? BIAS / 2 : -BIAS;

void main() {
    float taps[TAPS];
    for (int i = 0; i < taps.length(); i++) taps[i] = float(i) * GAIN;
    put(taps[ID % TAPS]); put(PAIR); put(MASK); put(PICKED); put(gl_WorkGroupSize.x);
}
