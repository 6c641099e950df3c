struct Packing {
    float weights[2];
    float after_array;
    float3x3 basis;
    float after_matrix;
};
ConstantBuffer<Packing> packing : register(b0);
RWStructuredBuffer<float3> result : register(u1);

[numthreads(1, 1, 1)]
void main() {
    result[0] = mul(packing.basis, packing.weights[1].xxx) + packing.after_array + packing.after_matrix;
}
