@group(0) @binding(0) var s1: texture_storage_1d<r32float, read_write>;
@group(0) @binding(1) var s2: texture_storage_2d<rgba16float, read_write>;
@group(0) @binding(2) var sa: texture_storage_2d_array<rgba8sint, read>;
@group(0) @binding(3) var s3: texture_storage_3d<rgba32uint, write>;
@group(0) @binding(4) var counts: texture_storage_2d<r32uint, atomic>;

fn get_first(t: texture_storage_2d_array<rgba8sint, read>) -> vec4i { return textureLoad(t, textureDimensions(t), 0); }

@compute @workgroup_size(2, 2) fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(s1, id.x, textureLoad(s1, i32(id.y)) + f32(textureDimensions(s1)));
    textureBarrier();
    textureStore(s2, id.xy, vec4f(textureLoad(sa, id.xy, textureNumLayers(sa) - 1)));
    textureStore(s3, id, vec4u(get_first(sa)));
    if id.x > 1 { textureAtomicMax(counts, id.xy, id.z); textureAtomicAdd(counts, vec2i(id.xy), 1u); }
}
