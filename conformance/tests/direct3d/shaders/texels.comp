#version 450
layout(binding = 0) readonly buffer Zeros { int zeros[]; };
layout(binding = 1) buffer Output { int words[]; };
layout(binding = 2, r32i) coherent uniform iimage2D counts;

void main() {
    ivec2 at = ivec2(zeros[0] + 1, 2);
    imageStore(counts, at, ivec4(5));
    imageAtomicAdd(counts, at, 2);
    words[0] = imageAtomicMax(counts, at, 9) + 10 * imageAtomicExchange(counts, at, -4);
    words[1] = imageAtomicCompSwap(counts, at, 3, 100);
    words[2] = imageAtomicCompSwap(counts, at, -4, max(6, zeros[1]));
    words[3] = imageAtomicXor(counts, at, 3);
    words[4] = imageLoad(counts, at).x;
}
