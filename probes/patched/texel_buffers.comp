#version 450
layout(binding = 0) uniform textureBuffer from;
layout(binding = 1, rgba32f) writeonly uniform imageBuffer to;
void main() { imageStore(to, 3, texelFetch(from, 2)); }
