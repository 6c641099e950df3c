#version 450
#include "common.glsl"

void main() {
    int a = int(random()), b = int(random() % 2001u) - 1000;
    b += b == 0 ? 7 : 0;
    uint u = random(), v = random() >> (ID % 31) | 1u;
    int bits = ID % 17, offset = ID % 13;
    put(a + b); put(a - b); put(a * b); put(a / b); put(-a); put(int(-u)); put(~a);
    put(a % b); put(ivec2(a, -a) % ivec2(b, 3)); put(u / v); put(u % v);
    put(a >> bits); put(u >> bits); put(a << uint(bits)); put(ivec2(a, b) >> 3u);
    put(a & b); put(u | v); put(u ^ v);
    put(a < b); put(u < v); put(a >= b); put(u >= v); put(a == b); put(u != v);
    put(abs(a)); put(sign(b)); put(min(a, b)); put(max(u, v)); put(clamp(a, -9, 9)); put(clamp(u, 5u, v | 5u));
    put(bitCount(u)); put(bitCount(ivec2(a, b))); put(bitfieldReverse(a));
    put(findLSB(u)); put(findMSB(u)); put(findMSB(b)); put(findMSB(u & 0u));
    put(bitfieldExtract(a, offset, bits)); put(bitfieldExtract(u, offset, bits));
    put(bitfieldInsert(u, v, offset, bits));
    uint high, low;
    put(uaddCarry(u, v, high)); put(high);
    put(usubBorrow(v, u, high)); put(high);
    umulExtended(u, v, high, low); put(high); put(low);
    ivec2 highs, lows;
    imulExtended(ivec2(a, b), ivec2(u, a), highs, lows); put(highs); put(lows);
    put(float(a)); put(float(u)); put(int(number())); put(uint(abs(number())));
}
