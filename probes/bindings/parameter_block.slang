// A block with values and resources, a sampler that nothing uses, and an entry point's own values.
struct Material {
    float4 tint;
    Texture2D albedo;
    SamplerState linear;
    SamplerComparisonState shadow;
}
ParameterBlock<Material> material;

struct Corner { float2 position; float3 normal; float2 uv; }
struct Between { float4 position : SV_Position; float2 uv; }

[shader("vertex")]
Between place(Corner corner, uniform float2 offset) {
    return { float4(corner.position + offset, 0, 1), corner.uv };
}

[shader("fragment")]
float4 shade(Between between) : SV_Target {
    return material.tint * material.albedo.Sample(material.linear, between.uv);
}
