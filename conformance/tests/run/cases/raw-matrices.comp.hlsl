// DXIL loads a lone matrix by rows, but stores one, and loads one in a struct, by columns.
// out: 1.0 3.0 17.0 33.0 42.0 51.0 61.0 9.0 1.0 3.0 2.0 4.0
// skip: hlsl reference (DXC's own SPIR-V takes every matrix by columns)
RWByteAddressBuffer result : register(u0);
ByteAddressBuffer words : register(t1);
struct Holder { float2x3 turn; };
typedef float3x2 Tall;
template<typename T> T at(uint word) { return words.Load<T>(4 * word); }

[numthreads(1, 1, 1)] void main() {
    float2x3 wide = words.Load<float2x3>(0);
    result.Store<float2>(0, float2(wide._12, wide._21));
    result.Store<float>(8, (words).Load<matrix<float, 4, 4> >(64)._12);
    result.Store<float>(12, words.Load<Tall>(120)._22);
    result.Store<float>(16, words.Load<Holder>(160).turn._12);
    result.Store<float>(20, at<float2x2>(50)._12);
    result.Store<float>(24, at<float3>(60).y);
    result.Store<float>(28, mul(words.Load<float2x2>(32), float2(0, 1)).x);
    result.Store(32, float2x2(1, 2, 3, 4));
}
