#version 450
// A precise value, a cube and an exchange, none of which naga's IR can say.
layout(binding = 0, r32f) writeonly uniform imageCube sky;
layout(binding = 1, r32ui) uniform uimage2D counts;
void main() {
    precise float x = float(imageAtomicExchange(counts, ivec2(1), 2u)) * 3.0;
    imageStore(sky, ivec3(5), vec4(x));
}
