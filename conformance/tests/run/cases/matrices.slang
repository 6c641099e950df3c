// slangc writes each row of a matrix as a column of SPIR-V, and wraps some matrices in structs.
// out: 4.0 1.0 13.0 16.0 11.0 6.0 9.0 4.0 22.0 50.0
// out: 22.0
struct Turns { float2x3 wide; row_major float3x2 tall; }
struct Stored { float3x3 square; float2x2 small[2]; }
RWStructuredBuffer<float> result;
StructuredBuffer<Stored> stored;
ConstantBuffer<Turns> turns;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    result[0] = turns.wide[0][1];
    result[1] = turns.wide[1][0];
    result[2] = turns.tall[0][1];
    result[3] = turns.tall[1 + id.x][0];
    result[4] = mul(turns.wide, float3(2, 0, 1)).y;
    Stored copy = stored[id.x];
    result[5] = copy.square[2][1];
    result[6] = mul(float3(0, 1, 0), copy.square).z;
    result[7] = transpose(copy.square)[1][0];
    float2x2 product = mul(float2x2(1, 2, 3, 4), float2x2(5, 6, 7, 8));
    result[8] = product[0][1];
    result[9] = product[1][1];
    result[10] = stored[0].small[1][1][0] + turns.wide[1][1];
}
