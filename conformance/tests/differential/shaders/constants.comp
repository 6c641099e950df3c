#version 450
#include "common.glsl"

// WGSL would reject each of these when it evaluates constants, though none of them runs.
layout(constant_id = 0) const int COUNT = 0;
layout(constant_id = 1) const bool ON = false;
layout(constant_id = 2) const int EXTRA = 0;
const int NONE = 0;
int sized[EXTRA + 1];

void main() {
    int a = int(random() % 100u);
    put(a);
    if (COUNT > 0) put(a / COUNT);
    if (a < 0) { put(a % NONE); put(a << 40); put(bitfieldExtract(a, 30, 8)); }
    if (a < 0) { put(clamp(number(), 2.0, 1.0)); put(smoothstep(1.0, 1.0, number())); }
    if (ON) { put(a / int(ON)); put(1.0 / float(ON)); }
    ivec2 v = ivec2(a, sized.length());
    vec2 p = vec2(number());
    if (EXTRA > 0) put(v / EXTRA);
    if (a < 0) { put(v / 0); put(v % 0); put(v << 33); put(clamp(a, 5, -1)); put(clamp(uint(a), 5u, 1u)); }
    if (a < 0) { put(clamp(p, -1.0, -2.0)); put(smoothstep(1.0, 1.0, p)); }
    put(clamp(p, -2.0, -1.0)); put(v / 3);
    put(min(number(), 3.4028234e38));
}
