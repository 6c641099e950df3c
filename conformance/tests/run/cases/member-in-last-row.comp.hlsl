// Direct3D packs a member into the last row of a row-major matrix.
// out: 11.0 4.0 9.0 18.0
RWStructuredBuffer<float> result : register(u0);
cbuffer Given : register(b2) { row_major float3x3 turn; float after; };
[numthreads(1, 1, 1)] void main() {
    result[0] = after;
    result[1] = turn._21;
    result[2] = turn[uint(turn._13)].y;
    result[3] = mul(turn, float3(0, 0, 3)).y;
}
