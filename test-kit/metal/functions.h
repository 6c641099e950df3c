// Mathematics, atomics, barriers and SIMD groups.
#pragma once

namespace metal {
#define ONE(kind, name) template <kind A> like<A> name(A);
#define TWO(kind, name) template <kind A, fits<A> B> like<A> name(A, B);
#define THREE(kind, name) template <kind A, fits<A> B, fits<A> C> like<A> name(A, B, C);
ONE(real, sin) ONE(real, cos) ONE(real, tan) ONE(real, asin) ONE(real, acos) ONE(real, atan)
ONE(real, sinh) ONE(real, cosh) ONE(real, tanh) ONE(real, asinh) ONE(real, acosh) ONE(real, atanh)
ONE(real, ceil) ONE(real, floor) ONE(real, rint) ONE(real, round) ONE(real, fract) ONE(real, trunc)
ONE(real, exp) ONE(real, exp2) ONE(real, log) ONE(real, log2) ONE(real, sqrt) ONE(real, rsqrt)
ONE(real, sign) ONE(real, saturate) ONE(real, dfdx) ONE(real, dfdy) ONE(real, fwidth) ONE(numeric, abs)
ONE(whole, clz) ONE(whole, ctz) ONE(whole, popcount) ONE(whole, reverse_bits)
TWO(real, atan2) TWO(real, pow) TWO(real, fmod) TWO(real, step) TWO(numeric, min) TWO(numeric, max)
THREE(real, fma) THREE(real, mix) THREE(real, smoothstep) THREE(numeric, clamp)
template <real A> like<A> modf(A, like<A>&);
template <real A> like<A> frexp(A, like<A, int>&);
template <real A> like<A> ldexp(A, like<A, int>);
template <real A> like<A, bool> isnan(A);
template <real A> like<A, bool> isinf(A);
template <truth A> bool all(A);
template <truth A> bool any(A);
template <numeric A, numeric B, truth C> auto select(A a, B b, C) -> like<C, element<decltype(a + b)>>
    requires(!scalar<C> && (scalar<A> || length_of<A> == length_of<C>));
template <numeric A, fits<A> B> like<A> select(A, B, bool);
template <whole A> like<A> extract_bits(A, uint, uint);
template <whole A> like<A> insert_bits(A, like<A>, uint, uint);

// Metal has these for vectors only.
template <class A> concept direction = real<A> && length_of<A> > 1;
ONE(direction, normalize) TWO(direction, reflect) THREE(direction, faceforward)
template <direction A> like<A> refract(A, like<A>, element<A>);
template <direction A> element<A> length(A);
template <direction A> element<A> distance(A, like<A>);
template <direction A> element<A> dot(A, like<A>);
template <direction A> like<A> cross(A, like<A>) requires(length_of<A> == 3);

uint pack_float_to_snorm4x8(float4), pack_float_to_unorm4x8(float4);
uint pack_float_to_snorm2x16(float2), pack_float_to_unorm2x16(float2);
float4 unpack_snorm4x8_to_float(uint), unpack_unorm4x8_to_float(uint);
float2 unpack_snorm2x16_to_float(uint), unpack_unorm2x16_to_float(uint);

template <class T> struct atomic { T value; };
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_ulong = atomic<ulong>;
using atomic_float = atomic<float>;
enum memory_order { memory_order_relaxed };
#define ATOMIC(result, name) template <class T> result atomic_##name##_explicit(atomic<T>*, element<T>, memory_order);
ATOMIC(T, fetch_add) ATOMIC(T, fetch_sub) ATOMIC(T, fetch_and) ATOMIC(T, fetch_or) ATOMIC(T, fetch_xor)
ATOMIC(T, fetch_min) ATOMIC(T, fetch_max) ATOMIC(T, exchange) ATOMIC(void, store) ATOMIC(void, min) ATOMIC(void, max)
template <class T> T atomic_load_explicit(const atomic<T>*, memory_order);
template <class T> bool atomic_compare_exchange_weak_explicit(atomic<T>*, T*, element<T>, memory_order, memory_order);

enum class mem_flags { mem_none, mem_device, mem_threadgroup, mem_texture, mem_object_data };
void threadgroup_barrier(mem_flags), simdgroup_barrier(mem_flags), discard_fragment();

bool simd_all(bool), simd_any(bool);
struct simd_vote { explicit operator ulong() const; };
simd_vote simd_ballot(bool);
ONE(numeric, simd_sum) ONE(numeric, simd_product) ONE(numeric, simd_min) ONE(numeric, simd_max)
ONE(whole, simd_and) ONE(whole, simd_or) ONE(whole, simd_xor) ONE(numeric, simd_broadcast_first)
ONE(numeric, simd_prefix_exclusive_sum) ONE(numeric, simd_prefix_exclusive_product)
ONE(numeric, simd_prefix_inclusive_sum) ONE(numeric, simd_prefix_inclusive_product)
#define LANE(name) template <numeric A> like<A> name(A, ushort);
LANE(simd_broadcast) LANE(simd_shuffle) LANE(simd_shuffle_up) LANE(simd_shuffle_down) LANE(simd_shuffle_xor)
LANE(quad_broadcast) LANE(quad_shuffle_xor)
}
using uint64_t = ulong;
