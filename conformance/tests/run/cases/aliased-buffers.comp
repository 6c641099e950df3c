// initial: 5 6 7 8 1.0 2.0 3.0 4.0
// out: 5 6.0 -3 8 1.0 2.0 9.0 4.0 3.0 7 1024 0x40000000
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer AsWords { uint words[]; };
layout(binding = 0) buffer AsFloats { float floats[]; };
layout(binding = 0) buffer AsParts { ivec4 head; layout(row_major) mat2 turn; } parts;
layout(binding = 1) readonly buffer Zero { uint zero; };

void main() {
    floats[1] = float(words[zero + 1]);
    floats[8] = parts.turn[zero][1];
    words[9] = atomicAdd(parts.head.z, -10);
    words[10] = words.length();
    mat2 whole = parts.turn;
    parts.turn[0] = vec2(1, 9);
    words[11] = floatBitsToUint(whole[1].x);
}
