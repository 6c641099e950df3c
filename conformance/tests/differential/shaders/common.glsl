// 64 invocations write their results side by side. `random` and `number` never fold.
#ifndef ROWS
#define ROWS 1
#endif
layout(local_size_x = 64 / ROWS, local_size_y = ROWS) in;
layout(set = 0, binding = 0) writeonly buffer Results { uint results[]; };

uint count = 0u;
uint draws = 0u;
#define ID int(gl_LocalInvocationIndex)

void put(uint value) { results[count++ * 64u + gl_LocalInvocationIndex] = value; }
void put(int value) { put(uint(value)); }
void put(bool value) { put(value ? 1u : 2u); }
void put(float value) { put(floatBitsToUint(value)); }
void put(vec2 value) { put(value.x); put(value.y); }
void put(vec3 value) { put(value.xy); put(value.z); }
void put(vec4 value) { put(value.xy); put(value.zw); }
void put(ivec2 value) { put(value.x); put(value.y); }
void put(uvec2 value) { put(value.x); put(value.y); }
void put(bvec2 value) { put(value.x); put(value.y); }

uint random() {
    uint x = (gl_LocalInvocationIndex + 64u * ++draws) * 0x9e3779b9u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    return x ^ x >> 13;
}

// A multiple of a quarter, from -16 to 16.
float number() { return float(int(random() % 129u) - 64) / 4.0; }
