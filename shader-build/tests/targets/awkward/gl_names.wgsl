const GL_ES = true;
struct GL_FRAGMENT_PRECISION_HIGH { GL_EXT_texture_shadow_lod: f32, nonprivate: f32 }
@group(0) @binding(0) var<uniform> given: GL_FRAGMENT_PRECISION_HIGH;
fn average(gl: f32) -> f32 { return gl * given.nonprivate; }
fn dotEXT(gl: f32) -> f32 { return gl * given.GL_EXT_texture_shadow_lod; }
@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
    let subgroupcoherent = average(x);
    return select(subgroupcoherent, dotEXT(x), GL_ES);
}
