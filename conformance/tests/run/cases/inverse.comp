// initial: 1.0
// out: 1.0 -1.0 -3.0 4.0 -24.0 18.0 5.0 _ 20.0 -15.0 -4.0 _ -5.0 4.0 1.0
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { mat2 two; mat3 three; mat4 four; } o;

// Each has a determinant of 1, so every value is exact.
void main() {
    float one = o.two[0][0];
    o.two = inverse(mat2(4, 1, 3, one));
    o.three = inverse(mat3(one, 2, 3, 0, 1, 4, 5, 6, 0));
    o.four = inverse(mat4(one, 2, 3, 4, 2, 5, 7, 11, 1, 5, 7, 15, 3, 7, 12, 20));
}
