// Matrices and their operators.
#pragma once

namespace metal {
template <class T, int C, int R> struct matrix {
    vec<T, R> columns[C];
    matrix() = default;
    template <class... A> matrix(A... each) requires(sizeof...(A) == C && (__is_same(like<A>, vec<T, R>) && ...))
        : columns{each...} {}
    template <class U> explicit matrix(matrix<U, C, R> other) {
        for (int c = 0; c < C; c++) columns[c] = vec<T, R>(other.columns[c]);
    }
    using column = vec<T, R>;
    SUBSCRIPT(column, columns, C)
};

#define MATRIX template <class T, int C, int R>
#define COLUMNS(...)                                                                                \
    matrix<T, C, R> result;                                                                         \
    for (int c = 0; c < C; c++) result.columns[c] = __VA_ARGS__;                                    \
    return result;
MATRIX matrix<T, C, R> operator+(matrix<T, C, R> a, matrix<T, C, R> b) { COLUMNS(a.columns[c] + b.columns[c]) }
MATRIX matrix<T, C, R> operator-(matrix<T, C, R> a, matrix<T, C, R> b) { COLUMNS(a.columns[c] - b.columns[c]) }
MATRIX matrix<T, C, R> operator*(matrix<T, C, R> a, element<T> b) { COLUMNS(a.columns[c] * b) }
MATRIX matrix<T, C, R> operator*(element<T> a, matrix<T, C, R> b) { return b * a; }
MATRIX vec<T, R> operator*(matrix<T, C, R> a, vec<T, C> b) {
    vec<T, R> sum = a.columns[0] * b.x;
    for (int c = 1; c < C; c++) sum = sum + a.columns[c] * AT(b, c);
    return sum;
}
MATRIX matrix<T, R, C> transpose(matrix<T, C, R> a) {
    matrix<T, R, C> result;
    for (int c = 0; c < C; c++)
        for (int r = 0; r < R; r++) AT(result.columns[r], c) = AT(a.columns[c], r);
    return result;
}
MATRIX vec<T, C> operator*(vec<T, R> a, matrix<T, C, R> b) { return transpose(b) * a; }
template <class T, int C, int R, int K> matrix<T, C, R> operator*(matrix<T, K, R> a, matrix<T, C, K> b) {
    COLUMNS(a * b.columns[c])
}

template <class T> T determinant(matrix<T, 2, 2> a) { return a[0].x * a[1].y - a[0].y * a[1].x; }
template <class T, int N> T determinant(matrix<T, N, N> a) {
    T sum = 0;
    for (int skipped = 0; skipped < N; skipped++) {
        matrix<T, N - 1, N - 1> minor;
        for (int c = 0; c < N - 1; c++)
            for (int r = 1; r < N; r++) minor[c][r - 1] = a[c + (c >= skipped)][r];
        sum += (skipped % 2 ? -a[skipped].x : a[skipped].x) * determinant(minor);
    }
    return sum;
}

#define MATRICES(T, C) using T##C##x2 = matrix<T, C, 2>; using T##C##x3 = matrix<T, C, 3>; using T##C##x4 = matrix<T, C, 4>;
MATRICES(half, 2) MATRICES(half, 3) MATRICES(half, 4) MATRICES(float, 2) MATRICES(float, 3) MATRICES(float, 4)
}
