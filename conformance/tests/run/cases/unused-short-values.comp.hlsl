// The text needs the option for 16-bit types, though no such value is left in its DXIL.
// in: 7
// out: 7
RWStructuredBuffer<uint> result : register(u0);
StructuredBuffer<uint> given : register(t1);
[numthreads(1, 1, 1)]
void main() {
    int16_t unused = int16_t(given[1]);
    result[0] = given[0];
}
