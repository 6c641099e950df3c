// Samplers and textures. A method exists only where Metal has it for that kind and access.
#pragma once

namespace metal {
struct sampler {};
enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
struct level { explicit level(float); };
struct bias { explicit bias(float); };
struct gradient2d { gradient2d(float2, float2); };
struct gradient3d { gradient3d(float3, float3); };
struct gradientcube { gradientcube(float3, float3); };

#define SAMPLES requires(A == access::sample)
#define READS requires(A != access::write)
#define WRITES requires(A == access::write || A == access::read_write)
#define TEXTURE template <class T, access A = access::sample> struct
#define SIZES uint get_width(uint = 0) const, get_height(uint = 0) const, get_num_mip_levels() const;

// The parameters after the coordinate, for a texture with or without layers or offsets.
#define NONE()
#define LAYER() , uint
#define OFFSET2() , int2 = 0
#define OFFSET3() , int3 = 0
#define REFERENCE() , float
#define SAMPLE(texel, name, at, layer, reference, gradient, offset)                                 \
    texel name(sampler, at layer() reference() offset()) const SAMPLES;                             \
    texel name(sampler, at layer() reference(), level offset()) const SAMPLES;                      \
    texel name(sampler, at layer() reference(), bias offset()) const SAMPLES;                       \
    texel name(sampler, at layer() reference(), gradient offset()) const SAMPLES;
#define ACCESS(at, layer)                                                                           \
    texel read(at layer(), uint = 0) const READS;                                                   \
    void write(texel, at layer(), uint = 0) const WRITES;                                           \
    void fence() requires(A == access::read_write);                                                 \
    ATOMICS(at, layer)
#define ATOMICS(at, layer)                                                                          \
    texel atomic_fetch_add(at layer(), texel) const, atomic_fetch_and(at layer(), texel) const,     \
        atomic_fetch_or(at layer(), texel) const, atomic_fetch_xor(at layer(), texel) const,        \
        atomic_fetch_min(at layer(), texel) const, atomic_fetch_max(at layer(), texel) const,       \
        atomic_exchange(at layer(), texel) const;                                                   \
    void atomic_min(at layer(), texel) const, atomic_max(at layer(), texel) const;
#define LEVELS(at)                                                                                  \
    float calculate_clamped_lod(sampler, at) const, calculate_unclamped_lod(sampler, at) const;

#define COLOUR_1D(name, layer, more)                                                                \
    TEXTURE name {                                                                                  \
        using texel = vec<T, 4>;                                                                    \
        uint get_width(uint = 0) const, get_num_mip_levels() const;                                 \
        texel sample(sampler, float layer()) const SAMPLES;                                         \
        ACCESS(uint, layer) more                                                                    \
    };
#define COLOUR(name, at, texels, layer, gradient, offset, more)                                     \
    TEXTURE name {                                                                                  \
        using texel = vec<T, 4>;                                                                    \
        SIZES SAMPLE(texel, sample, at, layer, NONE, gradient, offset) texels more                  \
        texel gather(sampler, at layer() offset(), component = component::x) const SAMPLES;         \
        LEVELS(at)                                                                                  \
    };
#define DEPTH(name, at, layer, gradient, offset, more)                                              \
    TEXTURE name {                                                                                  \
        SIZES SAMPLE(T, sample, at, layer, NONE, gradient, offset) more                             \
        SAMPLE(T, sample_compare, at, layer, REFERENCE, gradient, offset)                           \
        T read(uint2 layer(), uint = 0) const;                                                      \
        vec<T, 4> gather(sampler, at layer() offset()) const;                                       \
        vec<T, 4> gather_compare(sampler, at layer(), float offset()) const;                        \
        LEVELS(at)                                                                                  \
    };
#define MULTISAMPLED(name, texel, layer, more)                                                      \
    TEXTURE name {                                                                                  \
        uint get_width() const, get_height() const, get_num_samples() const;                        \
        texel read(uint2 layer(), uint) const; more                                                 \
    };
#define LAYERS uint get_array_size() const;
template <class T> using texel_of = vec<T, 4>;

COLOUR_1D(texture1d, NONE, )
COLOUR_1D(texture1d_array, LAYER, LAYERS)
TEXTURE texture_buffer {
    static_assert(A != access::sample);
    using texel = vec<T, 4>;
    uint get_width() const;
    texel read(uint) const READS;
    void write(texel, uint) const WRITES;
    void fence() requires(A == access::read_write);
    ATOMICS(uint, NONE)
};
COLOUR(texture2d, float2, ACCESS(uint2, NONE), NONE, gradient2d, OFFSET2, )
COLOUR(texture2d_array, float2, ACCESS(uint2, LAYER), LAYER, gradient2d, OFFSET2, LAYERS)
COLOUR(texture3d, float3, ACCESS(uint3, NONE), NONE, gradient3d, OFFSET3, uint get_depth(uint = 0) const;)
COLOUR(texturecube, float3, ACCESS(uint2, LAYER), NONE, gradientcube, NONE, )
COLOUR(texturecube_array, float3, , LAYER, gradientcube, NONE, LAYERS)
DEPTH(depth2d, float2, NONE, gradient2d, OFFSET2, )
DEPTH(depth2d_array, float2, LAYER, gradient2d, OFFSET2, LAYERS)
DEPTH(depthcube, float3, NONE, gradientcube, NONE, )
DEPTH(depthcube_array, float3, LAYER, gradientcube, NONE, LAYERS)
MULTISAMPLED(texture2d_ms, texel_of<T>, NONE, )
MULTISAMPLED(texture2d_ms_array, texel_of<T>, LAYER, LAYERS)
MULTISAMPLED(depth2d_ms, T, NONE, )
MULTISAMPLED(depth2d_ms_array, T, LAYER, LAYERS)
}
