//! What one resource asks of a wgpu device.

use shader_runtime::{
    Access, Count, ResourceKind, Stage, StorageFormat, StorageTextureType, UNSIZED_ARRAY_LENGTH,
};

use crate::model::interface::Resource;
use crate::model::needs::Feature;
use crate::model::needs::Limit::{self, *};

/// The limits that `resource` counts towards in `stage`, and by how much.
pub fn costs(resource: &Resource, stage: Stage) -> Vec<(Limit, u32)> {
    use ResourceKind as Kind;
    let length = match resource.count {
        Count::One => None,
        Count::Array(length) => Some(length),
        _ => Some(UNSIZED_ARRAY_LENGTH),
    };
    let limits = match (resource.kind, length, stage) {
        (Kind::Sampler(_), Some(_), _) => {
            vec![BindingArrayElements, BindingArraySamplerElements]
        }
        (Kind::CombinedSampler(..), Some(_), _) => {
            vec![BindingArrayElements, BindingArrayElements, BindingArraySamplerElements]
        }
        (Kind::AccelerationStructure { .. }, Some(_), _) => {
            vec![BindingArrayElements, BindingArrayAccelerationStructureElements]
        }
        (_, Some(_), _) => vec![BindingArrayElements],
        (Kind::UniformBuffer, ..) => {
            vec![UniformBuffers, BuffersAndAccelerationStructures]
        }
        (Kind::StorageBuffer(_), _, Stage::Vertex) => {
            vec![StorageBuffers, BuffersAndAccelerationStructures, StorageBuffersInVertexStage]
        }
        (Kind::StorageBuffer(_), _, Stage::Fragment) => {
            vec![StorageBuffers, BuffersAndAccelerationStructures, StorageBuffersInFragmentStage]
        }
        (Kind::StorageBuffer(_), ..) => {
            vec![StorageBuffers, BuffersAndAccelerationStructures]
        }
        (Kind::StorageTexture(_), _, Stage::Vertex) => {
            vec![StorageTextures, StorageTexturesInVertexStage]
        }
        (Kind::StorageTexture(_), _, Stage::Fragment) => {
            vec![StorageTextures, StorageTexturesInFragmentStage]
        }
        (Kind::StorageTexture(_), ..) => vec![StorageTextures],
        (Kind::Sampler(_), ..) => vec![Samplers],
        (Kind::CombinedSampler(..), ..) => vec![SampledTextures, Samplers],
        (Kind::ExternalTexture, ..) => [
            &[SampledTextures; 4][..],
            &[Samplers, UniformBuffers, BuffersAndAccelerationStructures],
        ]
        .concat(),
        (Kind::AccelerationStructure { .. }, ..) => {
            vec![AccelerationStructures, BuffersAndAccelerationStructures]
        }
        _ => vec![SampledTextures],
    };
    limits.into_iter().map(|limit| (limit, length.unwrap_or(1))).collect()
}

/// What a storage texture needs beyond WebGPU's own formats and accesses.
pub fn storage_features(texture: StorageTextureType) -> &'static [Feature] {
    use StorageFormat::*;
    const ADAPTER: Feature = Feature::TextureAdapterSpecificFormatFeatures;
    let Some(format) = texture.format else { return &[] };
    match (format, texture.access) {
        (R64Uint, _) => &[Feature::TextureInt64Atomic],
        (R32Uint | R32Sint | R32Float, _) => &[],
        (Bgra8Unorm, Access::Write) => &[Feature::Bgra8unormStorage],
        (Bgra8Unorm, _) => &[Feature::Bgra8unormStorage, ADAPTER],
        (R16Unorm | R16Snorm | Rg16Unorm | Rg16Snorm | Rgba16Unorm | Rgba16Snorm, _) => {
            &[Feature::TextureFormat16bitNorm, ADAPTER]
        }
        (_, Access::Read | Access::Write)
            if format.name().starts_with("rgba") || format.name().starts_with("rg32") =>
        {
            &[]
        }
        _ => &[ADAPTER],
    }
}
