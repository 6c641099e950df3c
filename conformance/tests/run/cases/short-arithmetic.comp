// C++ promotes a 16-bit scalar to `int`: results must still wrap, and keep their type.
// in: 40000 30000 65535 15
// out: 4464 55536 1 0 25535 0x8000 1 0x3c00 0x4000 2232 25535 -25536 2 1
// refused: glsl-es
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { uint words[]; };
layout(binding = 1) readonly buffer Terms { uvec4 terms; };
struct Pair { uint16_t sum; int16_t shifted; };

void main() {
    uint16_t a = uint16_t(terms.x), b = uint16_t(terms.y), most = uint16_t(terms.z), n = uint16_t(terms.w);
    words[0] = uint(a + b);
    words[1] = uint(b - a);
    words[2] = uint(most * most);
    words[3] = uint(a + b > a);
    words[4] = uint(~a);
    words[5] = uint(most << n);
    words[6] = uint(int16_t(most) * int16_t(most));
    words[7] = float16BitsToUint16(uint16BitsToFloat16(n << 10));
    words[8] = float16BitsToUint16(uint16BitsToFloat16(n << 10) * 2.0hf);
    words[9] = uint((a + b) / 2us);
    words[10] = uint((~u16vec2(a, b)).x);
    words[11] = uint(int(int16_t(b) + 10000s));
    Pair pair = Pair(most + 3us, int16_t(most) << n);
    words[12] = uint(min(pair.sum, a | b));
    words[13] = uint(pair.shifted < 0s);
}
