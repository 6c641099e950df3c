#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(set = 0, binding = 0) uniform sampler1DArray rows;
layout(set = 0, binding = 1) uniform sampler2DMSArray slices;
layout(set = 0, binding = 2, r32f) uniform image1DArray strips;
layout(set = 0, binding = 3) uniform sampler2DShadow shadow;
layout(set = 0, binding = 4) uniform sampler2D many[3];
layout(set = 0, binding = 5) uniform usampler2D ids;
layout(push_constant) uniform Push { mat2 turn; float weights[3]; } push;

layout(location = 0) in vec3 at;
layout(location = 2) flat in uvec2 bits;
layout(location = 0) out vec4 colour;

void main() {
    ivec2 size = textureSize(rows, 1) + imageSize(strips) + textureSize(slices).xz;
    size += textureQueryLevels(rows) + textureSamples(slices);
    colour = texture(rows, at.xy) + texelFetch(rows, size, 0) + texelFetch(slices, size.xyx, 1);
    colour += texture(many[bits.x], push.turn * at.xy) * push.weights[bits.y] + vec4(texture(ids, at.xy));
    colour.xy += vec2(unpack16(bits.x)) + vec2(unpack32(pack64(bits) >> 3));
    colour.zw += mix(at.xy, at.yz, not(lessThan(at.xy, at.yz))) * inverse(push.turn);
    // DXC forgets the flag for gradients when an ordinary sample follows.
    colour += textureLod(shadow, at, 2.0) + textureGrad(shadow, at, at.xy, at.yz);
    imageStore(strips, size, imageLoad(strips, size + 1) + colour);
}
