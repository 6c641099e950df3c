// Vectors and their operators.
#pragma once

namespace metal {
using ::half, ::uchar, ::uint, ::ulong, ::ushort;

template <class T, int N> struct vec;
template <class T> struct packed3;

template <class T, int N> struct shaped { using type = vec<T, N>; };
template <class T> struct shaped<T, 1> { using type = T; };

// The element type and the length of a scalar or a vector. Anything else has length 0.
template <class T> struct shape { using element = T; static constexpr int length = __is_arithmetic(T); };
template <class T, int N> struct shape<vec<T, N>> { using element = T; static constexpr int length = N; };
template <class T> struct shape<packed3<T>> : shape<vec<T, 3>> {};
template <class A> using element = typename shape<A>::element;
template <class A> constexpr int length_of = shape<A>::length;
template <class A, class T = element<A>> using like = typename shaped<T, length_of<A>>::type;

template <class A> concept numeric = length_of<A> > 0;
template <class A> concept scalar = length_of<A> == 1;
template <class A> concept real = numeric<A> && __is_floating_point(element<A>);
template <class A> concept whole = numeric<A> && __is_integral(element<A>);
template <class A> concept truth = numeric<A> && __is_same(element<A>, bool);
// `B` can stand where an `A` is wanted: it is the same, or a scalar beside a vector.
template <class B, class A> concept fits = __is_same(like<A>, like<B>) || (length_of<A> > 1 && scalar<B>);

// Component `i` of a variable. A scalar stands for all components. These are macros because the
// library is compiled again for each batch of shaders, and each function adds to that time.
#define AT(value, i) (((element<__remove_cvref(decltype(value))>*)&value)[length_of<__remove_cvref(decltype(value))> > 1 ? i : 0])
// Returns a value of type `Result`, whose component `i` is the expression.
#define EACH(Result, ...)                                                                           \
    Result result;                                                                                  \
    for (int i = 0; i < length_of<Result>; i++) AT(result, i) = element<Result>(__VA_ARGS__);       \
    return result;

// A property takes no room, and `v.xy` calls its getter.
#define SWIZZLE(N, name, ...)                                                                       \
    vec<T, N> get_##name() const { return vec<T, N>(__VA_ARGS__); }                                 \
    __declspec(property(get = get_##name)) vec<T, N> name;
#define SWIZZLE4(d, a, b, c) SWIZZLE(4, a##b##c##d, a, b, c, d)
#define SWIZZLE3(c, each, a, b) SWIZZLE(3, a##b##c, a, b, c) each##_4(SWIZZLE4, a, b, c)
#define SWIZZLE2(b, each, a) SWIZZLE(2, a##b, a, b) each##_3(SWIZZLE3, each, a, b)
#define SWIZZLE1(a, each) each##_2(SWIZZLE2, each, a)
// A macro cannot call itself, so each depth has its own.
#define XY_2(f, ...) f(x, __VA_ARGS__) f(y, __VA_ARGS__)
#define XY_3(f, ...) f(x, __VA_ARGS__) f(y, __VA_ARGS__)
#define XY_4(f, ...) f(x, __VA_ARGS__) f(y, __VA_ARGS__)
#define XYZ_2(f, ...) XY_2(f, __VA_ARGS__) f(z, __VA_ARGS__)
#define XYZ_3(f, ...) XY_3(f, __VA_ARGS__) f(z, __VA_ARGS__)
#define XYZ_4(f, ...) XY_4(f, __VA_ARGS__) f(z, __VA_ARGS__)
#define XYZW_2(f, ...) XYZ_2(f, __VA_ARGS__) f(w, __VA_ARGS__)
#define XYZW_3(f, ...) XYZ_3(f, __VA_ARGS__) f(w, __VA_ARGS__)
#define XYZW_4(f, ...) XYZ_4(f, __VA_ARGS__) f(w, __VA_ARGS__)

template <class T, int N> struct components {
    T x, y;
    SWIZZLE1(x, XY) SWIZZLE1(y, XY)
};
template <class T> struct components<T, 3> {
    T x, y, z;
    SWIZZLE1(x, XYZ) SWIZZLE1(y, XYZ) SWIZZLE1(z, XYZ)
};
template <class T> struct components<T, 4> {
    T x, y, z, w;
    SWIZZLE1(x, XYZW) SWIZZLE1(y, XYZW) SWIZZLE1(z, XYZW) SWIZZLE1(w, XYZW)
    SWIZZLE(2, rg, x, y) SWIZZLE(3, rgb, x, y, z)
    T get_r() const { return x; }
    __declspec(property(get = get_r)) T r;
};

#define SUBSCRIPT(T, first, count)                                                                  \
    T& operator[](long i) { return (first)[__cpu::index(i, count)]; }                               \
    const T& operator[](long i) const { return (first)[__cpu::index(i, count)]; }

// One of three components has the size of four, and a store of it may write all four.
template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : components<T, N> {
    vec() = default;
    template <scalar A> vec(A all) { for (int i = 0; i < N; i++) (&this->x)[i] = T(all); }
    vec(packed3<T> packed) requires(N == 3) : components<T, N>{packed.x, packed.y, packed.z} {}
    template <numeric A> explicit vec(A other) requires(length_of<A> == N && !__is_same(element<A>, T)) {
        for (int i = 0; i < N; i++) (&this->x)[i] = T(AT(other, i));
    }
    template <scalar... A> vec(A... each) requires(sizeof...(A) == N) : components<T, N>{T(each)...} {}
    template <numeric... A> vec(A... parts)
        requires(sizeof...(A) > 1 && sizeof...(A) < N && (length_of<A> + ...) == N &&
                 ((scalar<A> || __is_same(element<A>, T)) && ...))
    {
        T* next = &this->x;
        (append(next, parts), ...);
    }
    SUBSCRIPT(T, &this->x, N)

private:
    template <class A> static void append(T*& next, A part) {
        for (int i = 0; i < length_of<A>; i++) *next++ = T(AT(part, i));
    }
};

template <class T> struct packed3 : components<T, 3> {
    packed3() = default;
    packed3(vec<T, 3> from) : components<T, 3>{from.x, from.y, from.z} {}
    SUBSCRIPT(T, &this->x, 3)
};

// The components of a vector are not promoted, so those of a `ushort2` wrap and never overflow.
template <class T> struct computed { using type = T; };
template <> struct computed<ushort> { using type = uint; };
template <class A> using wide = typename computed<element<A>>::type;

#define APPLY(op, V) wide<V>(element<V>(AT(a, i))) op wide<V>(element<V>(AT(b, i)))
#define OPERATOR(op, kind, result)                                                                  \
    template <kind A, fits<A> B> result(A) operator op(A a, B b) requires(length_of<A> > 1) {       \
        EACH(result(A), APPLY(op, A))                                                               \
    }                                                                                               \
    template <scalar A, kind B> result(B) operator op(A a, B b) requires(length_of<B> > 1) {        \
        EACH(result(B), APPLY(op, B))                                                               \
    }
template <class A> using truth_like = like<A, bool>;
#define SAME(A) like<A>
#define TRUTH(A) truth_like<A>
OPERATOR(+, numeric, SAME) OPERATOR(-, numeric, SAME) OPERATOR(*, numeric, SAME) OPERATOR(/, numeric, SAME)
OPERATOR(%, whole, SAME) OPERATOR(&, whole, SAME) OPERATOR(|, whole, SAME) OPERATOR(^, whole, SAME)
OPERATOR(==, numeric, TRUTH) OPERATOR(!=, numeric, TRUTH) OPERATOR(<, numeric, TRUTH)
OPERATOR(<=, numeric, TRUTH) OPERATOR(>, numeric, TRUTH) OPERATOR(>=, numeric, TRUTH)
OPERATOR(&&, truth, TRUTH) OPERATOR(||, truth, TRUTH)

// The sanitizer stops a scalar that is shifted by its width or more, and this does so for vectors.
#define SHIFT(op)                                                                                   \
    template <whole A, whole B>                                                                     \
    like<A> operator op(A a, B b) requires(scalar<B> || length_of<A> == length_of<B>) {             \
        EACH(like<A>, AT(a, i) op __cpu::shift(AT(b, i), 8 * sizeof(element<A>)))                   \
    }
SHIFT(<<) SHIFT(>>)
template <numeric A> like<A> operator-(A a) { EACH(like<A>, -AT(a, i)) }
template <whole A> like<A> operator~(A a) { EACH(like<A>, ~AT(a, i)) }
template <truth A> like<A> operator!(A a) { EACH(like<A>, !AT(a, i)) }
template <class T, int N, fits<vec<T, N>> B> void operator-=(vec<T, N>& a, B b) { a = a - b; }
}

// The assertion instantiates the classes once, in the precompiled header.
#define VECTORS(T)                                                                                  \
    using T##2 = metal::vec<T, 2>; using T##3 = metal::vec<T, 3>; using T##4 = metal::vec<T, 4>;    \
    using packed_##T##3 = metal::packed3<T>; using packed_##T##4 = T##4;                            \
    static_assert(sizeof(T##2) + sizeof(T##3) + sizeof(T##4) + sizeof(packed_##T##3) == 13 * sizeof(T)); \
    namespace metal { using ::T##2, ::T##3, ::T##4, ::packed_##T##3, ::packed_##T##4; }
VECTORS(bool) VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
VECTORS(long) VECTORS(ulong) VECTORS(half) VECTORS(float)
