@group(0) @binding(0) var a: texture_storage_2d<rgba16float, read>;
@group(0) @binding(1) var b: texture_storage_2d<rgba32float, write>;
@group(0) @binding(2) var c: texture_storage_2d<rgba8unorm, read_write>;
@group(0) @binding(3) var d: texture_storage_2d<rgba8snorm, write>;
@group(0) @binding(4) var e: texture_storage_2d<rg32uint, read>;
@group(0) @binding(5) var f: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(6) var g: texture_storage_2d<r32float, read_write>;
@group(0) @binding(7) var h: texture_storage_2d_array<r32uint, atomic>;
@group(0) @binding(8) var i: texture_storage_2d<r8unorm, read>;

fn size(image: texture_storage_2d<rgba8unorm, read_write>) -> vec2u { return textureDimensions(image); }

@compute @workgroup_size(1)
fn main() {
    let at = textureDimensions(a) + textureDimensions(b) + size(c) + textureDimensions(d)
        + textureDimensions(e) + textureDimensions(f) + textureDimensions(g) + textureDimensions(i);
    textureStore(b, at, textureLoad(a, at));
    textureStore(c, at, textureLoad(g, at));
    textureStore(d, at, textureLoad(i, at));
    textureStore(f, at, textureLoad(e, at));
    textureAtomicMax(h, at, textureNumLayers(h), 1u);
}

@compute @workgroup_size(1)
fn one_channel() { textureStore(g, vec2(0), textureLoad(g, vec2(1)) + textureLoad(i, vec2(1))); }
