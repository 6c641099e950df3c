// Direct3D packs a member of any width into the last row of an array or a matrix.
// in: 0 0 0 0  0 0 0 0  0 0x00020001 3 0  0 0 0 0  0 0 4 5  0 0 0 0  0 0 0x3c004000 0
// out: 1 2 3 4 5 2.0 1.0
// refused: glsl-es
RWStructuredBuffer<uint> result : register(u0);
cbuffer Given : register(b2) {
    uint zero;
    float words[2]; uint16_t2 shorts; uint16_t after;
    float more[2]; uint64_t wide;
    column_major float2x2 turn; float16_t2 halves;
};

[numthreads(1, 1, 1)] void main() {
    result[0] = shorts.x;
    result[1] = shorts[zero + 1];
    result[2] = after;
    result[3] = uint(wide);
    result[4] = uint(wide >> 32);
    result[5] = asuint(float(halves.x));
    result[6] = asuint(float(halves.y));
}
