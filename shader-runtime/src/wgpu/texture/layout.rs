//! Textures, samplers and acceleration structures in a wgpu layout.

use super::super::wgpu::{
    self, BindingType, SamplerBindingType, StorageTextureAccess, TextureSampleType,
    TextureViewDimension,
};
use super::formats::storage_format;
use crate::texture::{BindAccelerationStructure, HitsOnly};
use crate::{Access, Dimension, ResourceKind, SampleKind, SamplerKind};

/// `None` for a buffer, and for what wgpu cannot bind.
pub(crate) fn binding_type(kind: ResourceKind) -> Option<BindingType> {
    Some(match kind {
        ResourceKind::Texture(texture) => BindingType::Texture {
            sample_type: match texture.sample {
                SampleKind::Float => TextureSampleType::Float { filterable: !texture.multisampled },
                SampleKind::UnfilterableFloat => TextureSampleType::Float { filterable: false },
                SampleKind::Sint => TextureSampleType::Sint,
                SampleKind::Uint => TextureSampleType::Uint,
                SampleKind::Depth => TextureSampleType::Depth,
            },
            view_dimension: view_dimension(texture.dimension)?,
            multisampled: texture.multisampled,
        },
        ResourceKind::StorageTexture(texture) if !texture.multisampled => {
            BindingType::StorageTexture {
                access: match texture.access {
                    Access::Read => StorageTextureAccess::ReadOnly,
                    Access::Write => StorageTextureAccess::WriteOnly,
                    Access::ReadWrite => StorageTextureAccess::ReadWrite,
                    Access::Atomic => StorageTextureAccess::Atomic,
                },
                format: storage_format(texture.format?)?,
                view_dimension: view_dimension(texture.dimension)?,
            }
        }
        ResourceKind::Sampler(sampler) => BindingType::Sampler(match sampler {
            SamplerKind::Filtering => SamplerBindingType::Filtering,
            SamplerKind::NonFiltering => SamplerBindingType::NonFiltering,
            SamplerKind::Comparison => SamplerBindingType::Comparison,
        }),
        ResourceKind::ExternalTexture => BindingType::ExternalTexture,
        ResourceKind::AccelerationStructure { vertex_return } => {
            BindingType::AccelerationStructure { vertex_return }
        }
        _ => return None,
    })
}

fn view_dimension(dimension: Dimension) -> Option<TextureViewDimension> {
    Some(match dimension {
        Dimension::D1 => TextureViewDimension::D1,
        Dimension::D1Array => return None,
        Dimension::D2 => TextureViewDimension::D2,
        Dimension::D2Array => TextureViewDimension::D2Array,
        Dimension::D3 => TextureViewDimension::D3,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
    })
}

/// A `Tlas` does not tell its flags, so one that returns vertices is wrapped to say so.
impl BindAccelerationStructure<wgpu::Tlas, HitsOnly> for wgpu::Tlas {
    fn handle(&self) -> &wgpu::Tlas {
        self
    }
}
