//! The fields of a `GroupNResources`: the type of each, and how it gives up its handles.

use shader_runtime::{
    Access, Count, Dimension, ResourceKind, SampleKind, Stages, StorageTextureType, TextureType,
};

use super::{Flavor, short};
use crate::bindings::data::Types;
use crate::bindings::text::{Code, list, option};
use crate::model::interface::Resource;

/// A kind of handle, under the name that the runtime's `Engine` and `Handle` have for it.
fn handle_kind(kind: ResourceKind) -> &'static str {
    match kind {
        ResourceKind::UniformBuffer | ResourceKind::StorageBuffer(_) => "Buffer",
        ResourceKind::Sampler(_) => "Sampler",
        ResourceKind::CombinedSampler(..) => "Combined",
        ResourceKind::TexelBuffer(_) | ResourceKind::StorageTexelBuffer(_) => "TexelBuffer",
        ResourceKind::AccelerationStructure { .. } => "AccelerationStructure",
        _ => "View",
    }
}

fn handle_type(resource: &Resource, kind: ResourceKind, flavor: Flavor) -> String {
    match (flavor, handle_kind(kind)) {
        (Flavor::Engine, kind) => return format!("E::{kind}"),
        (_, "Buffer") if resource.dynamic_offset => "wg::DynamicRange",
        (_, "Buffer") => "wg::BufferRange",
        (_, "Sampler") => "wgpu::Sampler",
        (_, "AccelerationStructure") => "wgpu::Tlas",
        _ => "wgpu::TextureView",
    }
    .to_owned()
}

/// The Rust type of a buffer's contents.
pub fn contents(resource: &Resource, types: &Types) -> String {
    resource.ty.as_ref().map_or("[u32]".to_owned(), |ty| short(types.name(ty)))
}

pub fn field_type(resource: &Resource, types: &Types, flavor: Flavor) -> String {
    let element = element_type(resource, resource.kind, types, flavor);
    match resource.count {
        Count::One => element,
        Count::Array(length) => format!("&'a [{element}; {length}]"),
        _ => format!("&'a [{element}]"),
    }
}

fn element_type(resource: &Resource, kind: ResourceKind, types: &Types, flavor: Flavor) -> String {
    let handle = handle_type(resource, kind, flavor);
    let buffer = |name| format!("&'a dyn buf::{name}<{handle}, {}>", contents(resource, types));
    let texture = |name, markers: &[String]| {
        let markers = list(markers.iter().map(|marker| format!("tex::{marker}")));
        format!("&'a dyn tex::{name}<{handle}, {markers}>")
    };
    let storage = |shape, it: StorageTextureType| {
        let format = match it.format {
            Some(format) => format!("format::{format:?}"),
            None => format!("format::AnyFormat<tex::{:?}>", it.sample),
        };
        texture("BindStorageTexture", &[shape, format, format!("{:?}", it.access)])
    };
    match kind {
        ResourceKind::UniformBuffer => buffer("BindUniform"),
        ResourceKind::StorageBuffer(Access::Read) => buffer("BindStorage"),
        ResourceKind::StorageBuffer(_) => buffer("BindStorageMut"),
        ResourceKind::Texture(it) => {
            texture("BindTexture", &[shape(it.dimension, it.multisampled), sample(it)])
        }
        ResourceKind::StorageTexture(it) => storage(shape(it.dimension, it.multisampled), it),
        ResourceKind::Sampler(it) => texture("BindSampler", &[format!("{it:?}")]),
        ResourceKind::CombinedSampler(texture, sampler) => {
            let halves = [ResourceKind::Texture(texture), ResourceKind::Sampler(sampler)];
            format!("({})", list(halves.map(|half| element_type(resource, half, types, flavor))))
        }
        ResourceKind::TexelBuffer(it) => {
            texture("BindTexture", &["TexelBuffer".to_owned(), format!("{it:?}")])
        }
        ResourceKind::StorageTexelBuffer(it) => storage("TexelBuffer".to_owned(), it),
        ResourceKind::InputAttachment(it, _) => {
            let shape = if it.multisampled { "SubpassMultisampled" } else { "Subpass" };
            texture("BindTexture", &[shape.to_owned(), sample(it)])
        }
        ResourceKind::AccelerationStructure { vertex_return } => {
            let hits = if vertex_return { "VertexReturn" } else { "HitsOnly" };
            texture("BindAccelerationStructure", &[hits.to_owned()])
        }
        _ if flavor == Flavor::Wgpu => "&'a wg::ExternalTexture".to_owned(),
        _ => format!("&'a tex::ExternalTexture<{handle}>"),
    }
}

fn shape(dimension: Dimension, multisampled: bool) -> String {
    format!("{dimension:?}{}", if multisampled { "Multisampled" } else { "" })
}

fn sample(texture: TextureType) -> String {
    match texture.sample {
        SampleKind::Float if texture.multisampled => "UnfilterableFloat".to_owned(),
        sample => format!("{sample:?}"),
    }
}

/// Hands `value`, the field for `resource`, to `group`, a wgpu group's writer.
pub fn write_for_wgpu(code: &mut Code, resource: &Resource, sampler: Option<u32>, value: &str) {
    let halves = match sampler {
        Some(sampler) => vec![(resource.binding, ".0"), (sampler, ".1")],
        None => vec![(resource.binding, "")],
    };
    for (binding, half) in halves {
        code.line(match (resource.kind, resource.count) {
            (ResourceKind::ExternalTexture, _) => {
                format!("group.external({binding}, {value});")
            }
            (_, Count::One) => format!("group.one({binding}, {value}{half}.handle());"),
            _ => format!("group.array({binding}, {value}, |it| it{half}.handle());"),
        });
    }
}

/// The same for another engine's writer.
pub fn write_for_engine(code: &mut Code, resource: &Resource, name: &str) {
    let push = |code: &mut Code, value: &str| {
        let handles = match handle_kind(resource.kind) {
            "Combined" => format!("{value}.0.handle(), {value}.1.handle()"),
            _ => format!("{value}.handle()"),
        };
        let (binding, kind) = (resource.binding, handle_kind(resource.kind));
        code.line(format!("group.push({binding}, rt::Handle::{kind}({handles}));"));
    };
    match resource.count {
        Count::One => push(code, &format!("resources.{name}")),
        _ => code.block(format!("for it in resources.{name}"), |code| push(code, "it")),
    }
}

/// `kind` as a constant expression.
pub fn kind_value(kind: ResourceKind) -> String {
    let shape = |dimension: Dimension, sample: SampleKind, multisampled: bool| {
        format!("rt::Dimension::{dimension:?}, rt::SampleKind::{sample:?}, {multisampled}")
    };
    let texture = |it: TextureType| {
        format!("rt::TextureType::new({})", shape(it.dimension, it.sample, it.multisampled))
    };
    let storage = |it: StorageTextureType| {
        let format = it.format.map(|format| format!("rt::StorageFormat::{format:?}"));
        format!(
            "rt::StorageTextureType::new({}, {}, rt::Access::{:?})",
            shape(it.dimension, it.sample, it.multisampled),
            option(format),
            it.access
        )
    };
    let variant = match kind {
        ResourceKind::StorageBuffer(it) => format!("StorageBuffer(rt::Access::{it:?})"),
        ResourceKind::Texture(it) => format!("Texture({})", texture(it)),
        ResourceKind::StorageTexture(it) => format!("StorageTexture({})", storage(it)),
        ResourceKind::Sampler(it) => format!("Sampler(rt::SamplerKind::{it:?})"),
        ResourceKind::CombinedSampler(it, sampler) => {
            format!("CombinedSampler({}, rt::SamplerKind::{sampler:?})", texture(it))
        }
        ResourceKind::TexelBuffer(it) => format!("TexelBuffer(rt::SampleKind::{it:?})"),
        ResourceKind::StorageTexelBuffer(it) => format!("StorageTexelBuffer({})", storage(it)),
        ResourceKind::InputAttachment(it, index) => {
            format!("InputAttachment({}, {index})", texture(it))
        }
        plain => format!("{plain:?}"),
    };
    format!("rt::ResourceKind::{variant}")
}

/// `stages` as a constant expression.
pub fn stages(stages: Stages) -> String {
    format!("rt::Stages::of(&[{}])", list(stages.iter().map(|it| format!("rt::Stage::{it:?}"))))
}
