// For HLSL, Slang and GLSL alike.
#ifdef GL_core_profile
#define float3 vec3
#endif

float distribution(float n_dot_h, float roughness) {
    float alpha = roughness * roughness;
    float divisor = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (3.14159265 * divisor * divisor);
}

float3 shade(float3 albedo, float3 normal, float3 view, float3 light, float roughness) {
    float3 halfway = normalize(view + light);
    float reflected = 0.04 + 0.96 * pow(1.0 - max(dot(halfway, view), 0.0), 5.0);
    float specular = reflected * distribution(max(dot(normal, halfway), 0.0), roughness);
    return ((1.0 - reflected) * albedo / 3.14159265 + specular) * max(dot(normal, light), 0.0);
}
