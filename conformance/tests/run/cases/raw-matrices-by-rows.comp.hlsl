// out: 1.0 41.0 1.0 2.0 3.0 4.0 2.0 4.0 6.0 8.0 3
// skip: hlsl reference (DXC's own SPIR-V takes every matrix by columns)
#pragma pack_matrix(row_major)
RWByteAddressBuffer result : register(u0);
ByteAddressBuffer words : register(t1);
struct Holder { float2x3 turn; };

[numthreads(1, 1, 1)] void main() {
    result.Store<float>(0, words.Load<float2x3>(0)._12);
    result.Store<float>(4, words.Load<Holder>(160).turn._12);
    float2x2 declared = float2x2(1, 2, 3, 4);
    result.Store(8, declared);
    result.Store<float2x2>(24, declared * 2);
    result.Store(40, 1 + 2);
}
