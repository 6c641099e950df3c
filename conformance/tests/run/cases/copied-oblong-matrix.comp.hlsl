// DXC's DXIL would read this matrix by rows.
// out: 4.0 5.0 8.0 9.0 12.0 13.0
// refused: hlsl dxil
struct Held { float2x3 turn; };
RWStructuredBuffer<Held> result : register(u0);
cbuffer Given : register(b2) { float4 first; Held held; };

[numthreads(1, 1, 1)] void main() { result[0] = held; }
