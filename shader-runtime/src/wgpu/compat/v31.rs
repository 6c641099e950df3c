//! wgpu 31. The file of each version has the same items, which are described here and in `since_30`.

mod since_30;

pub use ::wgpu_31 as wgpu;
pub use since_30::*;

pub const VERSION: u32 = 31;

/// What this version has with no `enable`, and refuses in one, though a later one asks for that.
pub const IMPLIED_EXTENSIONS: &[&str] = &[];

pub const SNORM_10_10_10_2: Option<wgpu::VertexFormat> = Some(wgpu::VertexFormat::Snorm10_10_10_2);

/// A `TextureDescriptor` with these fields, for a texture that is bound with this dimension.
macro_rules! texture_descriptor {
    ($bound_as:expr, { $($fields:tt)* }) => {
        wgpu::TextureDescriptor { texture_binding_view_dimension: Some($bound_as), $($fields)* }
    };
}
pub(crate) use texture_descriptor;

/// The one dimension with which a texture can be bound, on a device that allows only one.
pub fn only_bound_as(texture: &wgpu::Texture) -> Option<wgpu::TextureViewDimension> {
    texture.texture_binding_view_dimension()
}

/// The encoder, in a form that takes what is borrowed only for the call.
pub fn for_one_call<Encoder>(bundle: &mut Encoder) -> &mut Encoder {
    bundle
}

/// A limit that not every version has, by its newest name. `None` where this version has no such.
pub fn limit<'a>(limits: &'a mut wgpu::Limits, name: &str) -> Option<&'a mut u32> {
    Some(match name {
        "max_storage_buffers_in_vertex_stage" => &mut limits.max_storage_buffers_in_vertex_stage,
        "max_storage_buffers_in_fragment_stage" => {
            &mut limits.max_storage_buffers_in_fragment_stage
        }
        "max_storage_textures_in_vertex_stage" => &mut limits.max_storage_textures_in_vertex_stage,
        "max_storage_textures_in_fragment_stage" => {
            &mut limits.max_storage_textures_in_fragment_stage
        }
        _ => limit_since_30(limits, name)?,
    })
}
