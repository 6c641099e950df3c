#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.h"

struct Lamp { vec4 position; vec4 color; };
layout(binding = 0) uniform Scene { vec4 eye; Lamp lamps[8]; };
layout(binding = 1) uniform sampler2D albedo;

layout(location = 0) in vec3 world;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    vec4 surface = texture(albedo, uv * SEED);
    vec3 view = normalize(eye.xyz - world);
    vec3 color = vec3(0);
    for (int index = 0; index < 8; index++) {
        vec3 light = normalize(lamps[index].position.xyz - world);
        color += lamps[index].color.rgb * shade(surface.rgb, normalize(normal), view, light, surface.a);
    }
    result = vec4(color, 1);
}
