// Vectors, matrices and their operators.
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

// Static members take no room, and `v.xy` reads one all the same.
#define SWIZZLE4(p) p##x, p##y, p##z, p##w
#define SWIZZLE16(p) SWIZZLE4(p##x), SWIZZLE4(p##y), SWIZZLE4(p##z), SWIZZLE4(p##w)
#define SWIZZLE64(p) SWIZZLE16(p##x), SWIZZLE16(p##y), SWIZZLE16(p##z), SWIZZLE16(p##w)
template <class T, int N> struct components { T x, y; };
template <class T> struct components<T, 3> { T x, y, z; };
template <class T> struct components<T, 4> { T x, y, z, w; };

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : components<T, N> {
    static T r;
    static vec<T, 3> rgb;
    static vec<T, 2> SWIZZLE16(), rg;
    static vec<T, 3> SWIZZLE64();
    static vec<T, 4> SWIZZLE64(x), SWIZZLE64(y), SWIZZLE64(z), SWIZZLE64(w);
    vec() = default;
    template <scalar A> vec(A);
    vec(packed3<T>) requires(N == 3);
    template <numeric A> explicit vec(A) requires(length_of<A> == N && !__is_same(element<A>, T));
    template <numeric... A> vec(A...)
        requires(sizeof...(A) > 1 && (length_of<A> + ...) == N && ((scalar<A> || __is_same(element<A>, T)) && ...));
    T& operator[](long);
    const T& operator[](long) const;
};

template <class T> struct packed3 : components<T, 3> {
    packed3() = default;
    packed3(vec<T, 3>);
    T& operator[](long);
    const T& operator[](long) const;
};

template <class T, int C, int R> struct matrix {
    vec<T, R> columns[C];
    matrix() = default;
    template <class... A> matrix(A...) requires(sizeof...(A) == C && (__is_same(like<A>, vec<T, R>) && ...));
    template <class U> explicit matrix(matrix<U, C, R>);
    vec<T, R>& operator[](long);
    const vec<T, R>& operator[](long) const;
};

#define OPERATOR(op, kind, result)                                                                  \
    template <kind A, fits<A> B> result(A) operator op(A, B) requires(length_of<A> > 1);            \
    template <scalar A, kind B> result(B) operator op(A, B) requires(length_of<B> > 1);
#define SAME(A) like<A>
#define TRUTH(A) like<A, bool>
OPERATOR(+, numeric, SAME) OPERATOR(-, numeric, SAME) OPERATOR(*, numeric, SAME) OPERATOR(/, numeric, SAME)
OPERATOR(%, whole, SAME) OPERATOR(&, whole, SAME) OPERATOR(|, whole, SAME) OPERATOR(^, whole, SAME)
OPERATOR(==, numeric, TRUTH) OPERATOR(!=, numeric, TRUTH) OPERATOR(<, numeric, TRUTH)
OPERATOR(<=, numeric, TRUTH) OPERATOR(>, numeric, TRUTH) OPERATOR(>=, numeric, TRUTH)
OPERATOR(&&, truth, TRUTH) OPERATOR(||, truth, TRUTH)
template <whole A, whole B> like<A> operator<<(A, B) requires(scalar<B> || length_of<A> == length_of<B>);
template <whole A, whole B> like<A> operator>>(A, B) requires(scalar<B> || length_of<A> == length_of<B>);
template <numeric A> like<A> operator-(A);
template <whole A> like<A> operator~(A);
template <truth A> like<A> operator!(A);
template <class T, int N, fits<vec<T, N>> B> void operator-=(vec<T, N>&, B);

#define MATRIX template <class T, int C, int R>
MATRIX matrix<T, C, R> operator+(matrix<T, C, R>, matrix<T, C, R>);
MATRIX matrix<T, C, R> operator-(matrix<T, C, R>, matrix<T, C, R>);
MATRIX matrix<T, C, R> operator*(matrix<T, C, R>, element<T>);
MATRIX matrix<T, C, R> operator*(element<T>, matrix<T, C, R>);
MATRIX vec<T, R> operator*(matrix<T, C, R>, vec<T, C>);
MATRIX vec<T, C> operator*(vec<T, R>, matrix<T, C, R>);
template <class T, int C, int R, int K> matrix<T, C, R> operator*(matrix<T, K, R>, matrix<T, C, K>);
MATRIX matrix<T, R, C> transpose(matrix<T, C, R>);
template <class T, int N> T determinant(matrix<T, N, N>);
}

#define VECTORS(T)                                                                                  \
    using T##2 = metal::vec<T, 2>; using T##3 = metal::vec<T, 3>; using T##4 = metal::vec<T, 4>;    \
    using packed_##T##3 = metal::packed3<T>; using packed_##T##4 = T##4;                            \
    namespace metal { using ::T##2, ::T##3, ::T##4, ::packed_##T##3, ::packed_##T##4; }
VECTORS(bool) VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
VECTORS(long) VECTORS(ulong) VECTORS(half) VECTORS(float)
#define MATRICES(T, C)                                                                              \
    namespace metal { using T##C##x2 = matrix<T, C, 2>; using T##C##x3 = matrix<T, C, 3>; using T##C##x4 = matrix<T, C, 4>; }
MATRICES(half, 2) MATRICES(half, 3) MATRICES(half, 4) MATRICES(float, 2) MATRICES(float, 3) MATRICES(float, 4)

template <class T, class A> T as_type(A) requires(sizeof(T) == sizeof(A));
