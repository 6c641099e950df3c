#version 450
layout(binding = 0, r32f) coherent uniform image2D image;
void main() { imageStore(image, ivec2(0), imageLoad(image, ivec2(1))); }
