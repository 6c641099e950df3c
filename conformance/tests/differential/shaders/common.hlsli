// 64 invocations write their results side by side.
RWStructuredBuffer<uint> results : register(u0);
static uint id;
static uint count;

void put_bits(uint value) { results[count++ * 64 + id] = value; }
void put(float value) { put_bits(asuint(value)); }
void put2(float2 value) { put(value.x); put(value.y); }
void put3(float3 value) { put2(value.xy); put(value.z); }

uint random() {
    uint x = (id + 64 * count + 1) * 0x9e3779b9;
    x = (x ^ x >> 16) * 0x85ebca6b;
    return x ^ x >> 13;
}
