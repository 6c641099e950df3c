// roughly: glsl-es msl hlsl dxil
#version 450
#include "common.glsl"

const float INFINITY = 1.0 / 0.0;
vec2 limits = vec2(-INFINITY, INFINITY);

void main() {
    float a = number(), b = number(), t = abs(number()) / 17.0;
    b += b == 0.0 ? 2.0 : 0.0;
    vec3 p = vec3(number(), number(), 1.0), q = vec3(number(), 2.0, number());
    put(a / b); put(mod(a, 4.0)); put(mod(p, -2.0)); put(-a); put(abs(a)); put(sign(a));
    put(roundEven(a)); put(round(a)); put(trunc(a)); put(floor(a)); put(ceil(a)); put(fract(a));
    put(min(a, b)); put(max(p, b)); put(clamp(a, -1.0, 3.0)); put(mix(p, q, 0.25)); put(step(a, b));
    put(mix(p, q, lessThan(p, q))); put(smoothstep(-8.0, 8.0, a)); put(fma(a, b, 0.5));
    put(sin(a)); put(cos(a)); put(tan(t)); put(asin(t)); put(acos(t)); put(atan(a)); put(atan(a, b));
    put(sinh(t)); put(cosh(t)); put(tanh(t)); put(asinh(a)); put(acosh(t + 1.0)); put(atanh(t));
    put(exp(t)); put(exp2(t)); put(log(t + 1.0)); put(log2(t + 1.0)); put(pow(t + 1.0, b));
    put(sqrt(t)); put(inversesqrt(t + 1.0)); put(radians(a)); put(degrees(a));
    put(dot(p, q)); put(cross(p, q)); put(length(p)); put(distance(p, q)); put(normalize(p));
    put(faceforward(p, q, p)); put(reflect(p, q)); put(refract(p, q, 0.5));
    put(round(normalize(b))); put(faceforward(b, a, b)); put(reflect(a, b)); put(refract(1.0, b, 0.5));

    vec3 whole;
    put(abs(modf(p, whole))); put(whole);
    int exponent;
    put(frexp(a, exponent)); put(exponent); put(ldexp(b, ID % 9 - 4));
    put(packUnorm4x8(vec4(t))); put(packSnorm4x8(vec4(-t))); put(packHalf2x16(p.xy));
    put(packUnorm2x16(vec2(t))); put(packSnorm2x16(vec2(-t)));
    put(unpackUnorm4x8(random())); put(unpackSnorm4x8(random())); put(unpackUnorm2x16(random()));
    put(unpackSnorm2x16(random())); put(unpackHalf2x16(random() & 0x3fff3fffu));

    float odd = uintBitsToFloat(uint[](0x7fc00000u, 0xff800000u, 0x7f800000u, 0x3f800000u)[ID % 4]);
    put(isnan(odd)); put(isinf(vec2(odd, a))); put(limits); put(max(a, -INFINITY));
    put(odd == 1.0); put(odd != 1.0); put(odd < a); put(odd >= a);

    mat3 m = outerProduct(p, q) + mat3(2.0);
    mat2x3 n = mat2x3(p, q) * b;
    put(m * p); put(q * m); put((m * n)[1]); put(transpose(n)[ID % 3]); put(determinant(mat2(m)));
    put(inverse(mat2(2.0, a, 0.0, 4.0))[0] + 1.0);
    p[ID % 3] = a;
    put((p + q)[ID % 3]); put(any(lessThan(p, q))); put(all(not(equal(p, q))));
}
