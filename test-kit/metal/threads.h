// Atomics, barriers and SIMD groups. Threads take turns, so each of these is one step.
#pragma once

namespace metal {
template <class T> struct atomic { T value; };
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_ulong = atomic<ulong>;
using atomic_float = atomic<float>;
enum memory_order { memory_order_relaxed };

// Signed atomics wrap.
template <class T> struct wrapping { using type = T; };
template <> struct wrapping<int> { using type = uint; };
#define WRAPPING(value) typename wrapping<T>::type(value)
#define ATOMIC(Result, name, ...)                                                                   \
    template <class T> Result atomic_##name##_explicit(atomic<T>* at, element<T> b, memory_order) { \
        T a = at->value;                                                                            \
        at->value = T(__VA_ARGS__);                                                                 \
        return Result(a);                                                                           \
    }
ATOMIC(T, fetch_add, WRAPPING(a) + WRAPPING(b)) ATOMIC(T, fetch_sub, WRAPPING(a) - WRAPPING(b))
ATOMIC(T, fetch_and, a & b) ATOMIC(T, fetch_or, a | b) ATOMIC(T, fetch_xor, a ^ b)
ATOMIC(T, fetch_min, min(a, b)) ATOMIC(T, fetch_max, max(a, b)) ATOMIC(T, exchange, b)
ATOMIC(void, store, b) ATOMIC(void, min, min(a, b)) ATOMIC(void, max, max(a, b))
template <class T> T atomic_load_explicit(const atomic<T>* at, memory_order) { return at->value; }
template <class T>
bool atomic_compare_exchange_weak_explicit(atomic<T>* at, T* expected, element<T> value, memory_order, memory_order) {
    bool is_expected = at->value == *expected;
    *expected = at->value;
    if (is_expected) at->value = value;
    return is_expected;
}

enum class mem_flags { mem_none, mem_device, mem_threadgroup, mem_texture, mem_object_data };
inline void threadgroup_barrier(mem_flags) { __cpu::barrier(); }
inline void simdgroup_barrier(mem_flags) { __cpu::meet(nullptr, 0); }

// Combines the values of the active lanes below `end`, as `a` and `b`. With none, it gives `empty`.
#define FOLD(kind, name, end, empty, ...)                                                           \
    template <kind A> like<A> name(A mine) {                                                        \
        like<A> a = mine;                                                                           \
        const __cpu::Meeting& meeting = __cpu::meet(&a, sizeof a);                                  \
        a = like<A>(empty);                                                                         \
        for (uint lane = 0, seen = 0; lane < (end); lane++) {                                       \
            if (!(meeting.active >> lane & 1)) continue;                                            \
            like<A> b = *(const like<A>*)meeting.values[lane];                                      \
            a = seen++ ? like<A>(__VA_ARGS__) : b;                                                  \
        }                                                                                           \
        return a;                                                                                   \
    }
#define REDUCE(kind, name, ...) FOLD(kind, name, __cpu::simd_width, 0, __VA_ARGS__)
#define SUMS(name, empty, op)                                                                       \
    REDUCE(numeric, simd_##name, WRAPPED(a) op WRAPPED(b))                                          \
    FOLD(numeric, simd_prefix_exclusive_##name, meeting.lane, empty, WRAPPED(a) op WRAPPED(b))      \
    FOLD(numeric, simd_prefix_inclusive_##name, meeting.lane + 1, empty, WRAPPED(a) op WRAPPED(b))
#define WRAPPED(value) like<A, typename wrapping<element<A>>::type>(value)
SUMS(sum, 0, +) SUMS(product, 1, *)
REDUCE(numeric, simd_min, min(a, b)) REDUCE(numeric, simd_max, max(a, b)) REDUCE(numeric, simd_broadcast_first, a)
REDUCE(whole, simd_and, a & b) REDUCE(whole, simd_or, a | b) REDUCE(whole, simd_xor, a ^ b)
inline bool simd_all(bool mine) { return simd_and(uint(mine)); }
inline bool simd_any(bool mine) { return simd_or(uint(mine)); }
struct simd_vote {
    ulong lanes;
    explicit operator ulong() const { return lanes; }
};
inline simd_vote simd_ballot(bool mine) { return {simd_or(uint(mine) << __cpu::current().thread_index_in_simdgroup)}; }

// A shader may ask a lane that is not there and ignore the answer, so that does not stop it.
#define LANE(name, ...)                                                                             \
    template <numeric A> like<A> name(A mine, ushort given) {                                       \
        like<A> value = mine;                                                                       \
        const __cpu::Meeting& meeting = __cpu::meet(&value, sizeof value);                          \
        uint lane = meeting.lane, from = __VA_ARGS__;                                               \
        return from < __cpu::simd_width && meeting.active >> from & 1 ? *(const like<A>*)meeting.values[from] : value; \
    }
LANE(simd_broadcast, given) LANE(simd_shuffle, given) LANE(simd_shuffle_xor, lane ^ given)
LANE(simd_shuffle_up, lane - given) LANE(simd_shuffle_down, lane + given)
LANE(quad_broadcast, (lane & ~3u) + given) LANE(quad_shuffle_xor, lane ^ given)
}
