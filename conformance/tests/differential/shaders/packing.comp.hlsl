#include "common.hlsli"

struct Empty {};
struct Hollow { Empty inner; Empty other; };
struct Particle { float mass; Hollow tag; float3 position; float2x3 basis; float4 color; };
struct Light { float3 direction; };

RWStructuredBuffer<Particle> particles : register(u1);

cbuffer Scene : register(b2) {
    float time;
    float3 eye;
    float weights[3];
    float2 in_the_last_weight;
    Empty nothing;
    float3x3 basis;
    float in_the_basis;
    row_major float3x2 by_rows;
    Light light;
    float after_light;
    float2 pairs[2];
    int in_the_last_pair;
    float4x4 views[2];
    bool enabled;
};

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex) {
    id = index;
    put(time); put3(eye); put(eye[id % 3]); put(weights[id % 3]); put2(in_the_last_weight);
    put3(mul(basis, float3(1, 2, 4))); put3(basis[id % 3]); put(in_the_basis);
    put2(by_rows[id % 3]); put(by_rows[2][id % 2]); put3(light.direction); put(after_light);
    put2(pairs[id % 2]); put_bits(in_the_last_pair); put3(mul(float4(1, 2, 4, 8), views[id % 2]).xzw);
    put_bits(enabled);

    Particle particle = particles[id];
    put3(particle.position); put3(particle.basis[1]); put(particle.color.w);
    particle.basis[0] = particle.color.xyz;
    particles[id + 64] = particle;
    particles[id + 128].basis[id % 2][1] = particle.mass;
    uint length, stride;
    particles.GetDimensions(length, stride);
    put_bits(length);
}
