#version 450
#include "common.glsl"

// WGSL would reject each of these when it evaluates constants, though none of them runs.
layout(constant_id = 0) const int COUNT = 0;
const int NONE = 0;

void main() {
    int a = int(random() % 100u);
    put(a);
    if (COUNT > 0) put(a / COUNT);
    if (a < 0) { put(a % NONE); put(a << 40); put(bitfieldExtract(a, 30, 8)); }
    if (a < 0) { put(clamp(number(), 2.0, 1.0)); put(smoothstep(1.0, 1.0, number())); }
    put(min(number(), 3.4028234e38));
}
