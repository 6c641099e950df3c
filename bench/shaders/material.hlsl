#include "lighting.h"

struct Lamp { float4 position; float4 color; };
cbuffer Scene : register(b0) { float4 eye; Lamp lamps[8]; };
Texture2D albedo : register(t1);
SamplerState smooth : register(s2);
Texture2D<float> shadows : register(t3);
SamplerComparisonState nearer : register(s4);

#if VERTEX_STAGE && SKINNED
StructuredBuffer<float4x4> bones : register(t5);
#endif

float4 main(float3 world : WORLD, float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target {
    float4 surface = albedo.Sample(smooth, uv * SEED);
    float3 view = normalize(eye.xyz - world);
    float3 color = 0;
    for (int index = 0; index < 8; index++) {
        float3 light = normalize(lamps[index].position.xyz - world);
        color += lamps[index].color.rgb * shade(surface.rgb, normalize(normal), view, light, surface.a);
    }
#if SHADOWS
    float lit = shadows.SampleCmpLevelZero(nearer, world.xy, world.z);
#if SOFT_SHADOWS
    lit = 0.5 * (lit + shadows.SampleCmpLevelZero(nearer, world.xy + 0.001, world.z));
#endif
    color *= lit;
#endif
#if FOG
    color = lerp(0.5, color, exp(-eye.w * length(eye.xyz - world)));
#endif
    return float4(color, 1);
}
