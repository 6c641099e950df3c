// Mathematics. A `half` is computed as a `float`, and rounded once.
#pragma once

namespace metal {
// The expression gives one component, of type `T`, from the components `a`, `b` and `c`.
#define COMPONENT(name, of) T name = T(AT(of, i));
#define FUNCTION(arguments, ...)                                                                    \
    {                                                                                               \
        using T = element<A>;                                                                       \
        like<A> result;                                                                             \
        for (int i = 0; i < length_of<A>; i++) { arguments AT(result, i) = T(__VA_ARGS__); }        \
        return result;                                                                              \
    }
#define ONE(kind, name, ...) template <kind A> like<A> name(A x) FUNCTION(COMPONENT(a, x), __VA_ARGS__)
#define TWO(kind, name, ...)                                                                        \
    template <kind A, fits<A> B> like<A> name(A x, B y) FUNCTION(COMPONENT(a, x) COMPONENT(b, y), __VA_ARGS__)
#define THREE(kind, name, ...)                                                                      \
    template <kind A, fits<A> B, fits<A> C> like<A> name(A x, B y, C z)                             \
    FUNCTION(COMPONENT(a, x) COMPONENT(b, y) COMPONENT(c, z), __VA_ARGS__)
#define AS_IN_C(name) ONE(real, name, __builtin_##name##f(a))

AS_IN_C(sin) AS_IN_C(cos) AS_IN_C(tan) AS_IN_C(asin) AS_IN_C(acos) AS_IN_C(atan)
AS_IN_C(sinh) AS_IN_C(cosh) AS_IN_C(tanh) AS_IN_C(asinh) AS_IN_C(acosh) AS_IN_C(atanh)
AS_IN_C(ceil) AS_IN_C(floor) AS_IN_C(rint) AS_IN_C(round) AS_IN_C(trunc)
AS_IN_C(exp) AS_IN_C(exp2) AS_IN_C(log) AS_IN_C(log2) AS_IN_C(sqrt)
ONE(real, rsqrt, 1 / __builtin_sqrtf(a))
ONE(real, fract, __builtin_fminf(a - __builtin_floorf(a), sizeof(T) == 2 ? 0x1.ffcp-1f : 0x1.fffffep-1f))
ONE(real, sign, a > 0 ? T(1) : a < 0 ? T(-1) : a == 0 ? a : T(0))
ONE(real, saturate, __builtin_fminf(__builtin_fmaxf(a, 0), 1))
ONE(real, abs, __builtin_fabsf(a))
ONE(whole, abs, a < 0 ? -a : a)
TWO(real, atan2, __builtin_atan2f(a, b))
TWO(real, pow, __builtin_powf(a, b))
TWO(real, fmod, __builtin_fmodf(a, b))
TWO(real, step, b < a ? 0 : 1)
TWO(numeric, min, b < a || a != a ? b : a)
TWO(numeric, max, a < b || a != a ? b : a)
THREE(real, fma, __builtin_fmaf(a, b, c))
THREE(real, mix, a + (b - a) * c)
THREE(numeric, clamp, (__cpu::require(!(b > c), "clamp with its bounds reversed"), min(max(a, b), c)))
THREE(real, smoothstep,
      (__cpu::require(a < b, "smoothstep with edges that do not rise"), c = saturate((c - a) / (b - a)), c * c * (3 - 2 * c)))

template <real A> like<A> modf(A a, like<A>& whole_part) {
    whole_part = trunc(a);
    EACH(like<A>, __builtin_copysignf(AT(a, i) - AT(whole_part, i), AT(a, i)))
}
template <real A> like<A> frexp(A a, like<A, int>& power) { EACH(like<A>, __builtin_frexpf(AT(a, i), &AT(power, i))) }
template <real A> like<A> ldexp(A a, like<A, int> power) { EACH(like<A>, __builtin_ldexpf(AT(a, i), AT(power, i))) }
template <real A> truth_like<A> isnan(A a) { return a != a; }
template <real A> truth_like<A> isinf(A a) { EACH(truth_like<A>, __builtin_isinf(float(AT(a, i)))) }

template <truth A> bool any(A a) {
    for (int i = 0; i < length_of<A>; i++)
        if (AT(a, i)) return true;
    return false;
}
template <truth A> bool all(A a) { return !any(!a); }
template <numeric A, numeric B, truth C> auto select(A a, B b, C c) -> like<C, element<decltype(a + b)>>
    requires(!scalar<C> && (scalar<A> || length_of<A> == length_of<C>))
{
    using Chosen = like<C, element<decltype(a + b)>>;
    EACH(Chosen, AT(c, i) ? element<Chosen>(AT(b, i)) : element<Chosen>(AT(a, i)))
}
template <numeric A, fits<A> B> like<A> select(A a, B b, bool c) { return c ? like<A>(b) : like<A>(a); }

#define BITS (8 * sizeof(T))
template <class T> using unsigned_of = __make_unsigned(T);
#define UNSIGNED(value) ulong(unsigned_of<T>(value))
ONE(whole, clz, a ? __builtin_clzl(UNSIGNED(a)) - (64 - BITS) : BITS)
ONE(whole, ctz, a ? __builtin_ctzl(a) : BITS)
ONE(whole, popcount, __builtin_popcountl(UNSIGNED(a)))
ONE(whole, reverse_bits, __builtin_bitreverse64(a) >> (64 - BITS))
TWO(whole, mulhi, __is_signed(T) ? T(__int128(a) * b >> BITS) : T((unsigned __int128)(a) * b >> BITS))
template <whole A> like<A> extract_bits(A a, uint offset, uint count) {
    using T = element<A>;
    __cpu::require(ulong(offset) + count <= BITS, "extract_bits past the last bit");
    EACH(like<A>, count ? T(UNSIGNED(AT(a, i)) << (BITS - offset - count)) >> (BITS - count) : 0)
}
template <whole A> like<A> insert_bits(A a, like<A> b, uint offset, uint count) {
    using T = element<A>;
    __cpu::require(ulong(offset) + count <= BITS, "insert_bits past the last bit");
    if (count == 0) return a;
    ulong mask = ~0ul >> (64 - count) << offset;
    EACH(like<A>, (UNSIGNED(AT(a, i)) & ~mask) | (UNSIGNED(AT(b, i)) << offset & mask))
}

// Metal has these for vectors only.
template <class A> concept direction = real<A> && length_of<A> > 1;
template <direction A> element<A> dot(A a, like<A> b) {
    element<A> sum = a.x * b.x;
    for (int i = 1; i < length_of<A>; i++) sum += AT(a, i) * AT(b, i);
    return sum;
}
template <direction A> element<A> length(A a) { return sqrt(dot(a, a)); }
template <direction A> element<A> distance(A a, like<A> b) { return length(a - b); }
template <direction A> like<A> normalize(A a) { return a / length(a); }
template <direction A> like<A> reflect(A ray, like<A> normal) { return ray - 2 * dot(normal, ray) * normal; }
template <direction A> like<A> faceforward(A normal, like<A> ray, like<A> reference) {
    return dot(reference, ray) < 0 ? like<A>(normal) : -normal;
}
template <direction A> like<A> refract(A ray, like<A> normal, element<A> ratio) {
    element<A> cosine = dot(normal, ray), k = 1 - ratio * ratio * (1 - cosine * cosine);
    return k < 0 ? like<A>(0) : ratio * ray - (ratio * cosine + sqrt(k)) * normal;
}
template <direction A> like<A> cross(A a, like<A> b) requires(length_of<A> == 3) {
    return like<A>(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// They are templates so that a shader which does not call them does not compile them.
#define NORMALIZED(name, Floats, Integers, lowest, scale)                                           \
    template <class F = Floats> uint pack_float_to_##name(like<F> values) {                         \
        return __builtin_bit_cast(uint, Integers(rint(clamp(values, lowest, 1) * scale)));          \
    }                                                                                               \
    template <class F = Floats> F unpack_##name##_to_float(uint bits) {                             \
        return max(F(__builtin_bit_cast(Integers, bits)) / scale, lowest);                          \
    }
NORMALIZED(snorm4x8, float4, char4, -1, 127) NORMALIZED(unorm4x8, float4, uchar4, 0, 255)
NORMALIZED(snorm2x16, float2, short2, -1, 32767) NORMALIZED(unorm2x16, float2, ushort2, 0, 65535)
}
