#include "common.hlsli"

RWByteAddressBuffer bytes : register(u1);

int classify(int x) {
    for (int i = 0; i < 6; i++) {
        switch ((x + i) % 6) {
            case 0: x += 2;
            case 1: x += 5; break;
            case 2: continue;
            case 3: if (x > 40) return -x;
            default: x *= 3;
        }
    }
    return x;
}

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex) {
    id = index;
    // Values that change places in a loop, and are used after it.
    uint a = 1, b = id, previous = 0, turns = 0;
    do {
        previous = a;
        uint sum = a + b + bytes.Load(4 * turns) % 3;
        a = b;
        b = sum;
    } while (++turns < id % 9 && previous != 5);
    put_bits(a); put_bits(b); put_bits(previous); put_bits(classify(id));

    int n = (int)random();
    float x = (n % 64) / 4.0;
    put_bits(n % 7); put_bits(n / -3); put_bits(n >> id); put_bits((uint)n >> id);
    put_bits(firstbithigh(n)); put_bits(firstbithigh((uint)n)); put_bits(firstbitlow(n));
    put_bits(countbits(n)); put_bits(reversebits(n)); put_bits(sign(x)); put_bits(f32tof16(x));
    // The sign of a remainder of zero is left open.
    put(fmod(x, 2.5) + 4); put(x % -1.5 + 4); put(saturate(x)); put(mad(x, x, 1)); put(round(x)); put(rcp(x + 0.125));
    float whole;
    put(abs(modf(x, whole))); put(whole);
    float odd = asfloat(id % 2 ? 0x7fc00000 : bytes.Load(0));
    put_bits(odd != x); put_bits(!(odd < x)); put_bits(isfinite(odd)); put(min(odd, x)); put(max(x, odd));
    bool2 both = and(float2(x, -x) > 1, uint2(id, id + 1) % 2 == 0);
    put2(select(or(both, both.yx), x, 2));

    bytes.Store3(1024 + 12 * id, bytes.Load3(12 * id).zxy);
    bytes.InterlockedAdd(2048, id);
}
