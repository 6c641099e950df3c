//! The `wgpu::Features` that a module and its layouts need.

use std::collections::BTreeSet;

use naga::valid::{Capabilities as Caps, GlobalUse};
use naga::{AddressSpace, ImageClass, ShaderStage, StorageAccess, StorageFormat, TypeInner};

use crate::ir::Ir;
use crate::ir::edit::{bindings, resource_type};
use crate::model::needs::Feature;
use crate::sort;

/// The features that naga knows of, each with the capabilities of which any one calls for it.
const FEATURES: &[(Feature, Caps)] = &[
    (Feature::AccelerationStructureBindingArray, Caps::ACCELERATION_STRUCTURE_BINDING_ARRAY),
    (
        Feature::BufferBindingArray,
        Caps::BUFFER_BINDING_ARRAY.union(Caps::STORAGE_BUFFER_BINDING_ARRAY),
    ),
    (Feature::ClipDistances, Caps::CLIP_DISTANCES),
    (Feature::DebugPrintf, Caps::DEBUG_PRINTF),
    (Feature::DualSourceBlending, Caps::DUAL_SOURCE_BLENDING),
    (Feature::ExperimentalCooperativeMatrix, Caps::COOPERATIVE_MATRIX),
    (Feature::ExperimentalMeshShader, Caps::MESH_SHADER),
    (Feature::ExperimentalMeshShaderPoints, Caps::MESH_SHADER_POINT_TOPOLOGY),
    (Feature::ExperimentalRayHitVertexReturn, Caps::RAY_HIT_VERTEX_POSITION),
    (Feature::ExperimentalRayQuery, Caps::RAY_QUERY),
    (Feature::ExperimentalRayTracingInvocationReorder, Caps::RAY_TRACING_INVOCATION_REORDER),
    (Feature::ExperimentalRayTracingPipelines, Caps::RAY_TRACING_PIPELINE),
    (Feature::ExternalTexture, Caps::TEXTURE_EXTERNAL),
    (Feature::Immediates, Caps::IMMEDIATES),
    (Feature::MemoryDecorationCoherent, Caps::MEMORY_DECORATION_COHERENT),
    (Feature::MemoryDecorationVolatile, Caps::MEMORY_DECORATION_VOLATILE),
    (Feature::Multiview, Caps::MULTIVIEW),
    (Feature::PrimitiveIndex, Caps::PRIMITIVE_INDEX),
    (
        Feature::SampledTextureAndStorageBufferArrayNonUniformIndexing,
        Caps::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING
            .union(Caps::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING),
    ),
    (Feature::ShaderBarycentrics, Caps::SHADER_BARYCENTRICS),
    (Feature::ShaderDrawIndex, Caps::DRAW_INDEX),
    (Feature::ShaderEarlyDepthTest, Caps::EARLY_DEPTH_TEST),
    (Feature::ShaderF16, Caps::SHADER_FLOAT16),
    (Feature::ShaderF64, Caps::FLOAT64),
    (Feature::ShaderFloat32Atomic, Caps::SHADER_FLOAT32_ATOMIC),
    (Feature::ShaderI16, Caps::SHADER_INT16),
    (Feature::ShaderInt64, Caps::SHADER_INT64),
    (Feature::ShaderInt64AtomicAllOps, Caps::SHADER_INT64_ATOMIC_ALL_OPS),
    (Feature::ShaderInt64AtomicMinMax, Caps::SHADER_INT64_ATOMIC_MIN_MAX),
    (Feature::ShaderPerVertex, Caps::PER_VERTEX),
    (
        Feature::StorageResourceBindingArray,
        Caps::STORAGE_BUFFER_BINDING_ARRAY.union(Caps::STORAGE_TEXTURE_BINDING_ARRAY),
    ),
    (
        Feature::StorageTextureArrayNonUniformIndexing,
        Caps::STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING,
    ),
    (Feature::Subgroup, Caps::SUBGROUP),
    (Feature::SubgroupBarrier, Caps::SUBGROUP_BARRIER),
    (Feature::SubgroupVertex, Caps::SUBGROUP_VERTEX_STAGE),
    (Feature::TextureAtomic, Caps::TEXTURE_ATOMIC),
    (
        Feature::TextureBindingArray,
        Caps::TEXTURE_AND_SAMPLER_BINDING_ARRAY.union(Caps::STORAGE_TEXTURE_BINDING_ARRAY),
    ),
    (Feature::TextureFormat16bitNorm, Caps::STORAGE_TEXTURE_16BIT_NORM_FORMATS),
    (Feature::TextureInt64Atomic, Caps::TEXTURE_INT64_ATOMIC),
    (Feature::UniformBufferBindingArrays, Caps::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING),
];

/// The capabilities that call for `feature`.
pub fn capabilities_behind(feature: Feature) -> Caps {
    FEATURES.iter().filter(|(it, _)| *it == feature).map(|(_, needed)| *needed).collect()
}

/// The features that the module needs.
pub fn wgpu_features(ir: &Ir) -> BTreeSet<Feature> {
    let needed =
        FEATURES.iter().filter(|(_, capabilities)| ir.capabilities.intersects(*capabilities));
    let mut features: BTreeSet<_> = sort::tree(needed.map(|(name, _)| *name));
    for (handle, global) in ir.module.global_variables.iter() {
        let access = match (global.space, resource_type(&ir.module, global.ty)) {
            (AddressSpace::Storage { access }, _) => access,
            (_, &TypeInner::Image { class: ImageClass::Storage { format, access }, .. }) => {
                features.extend(of_storage_texture(format, access));
                access
            }
            (_, TypeInner::Image { arrayed: true, class, .. }) if class.is_multisampled() => {
                features.insert(Feature::MultisampleArray);
                continue;
            }
            _ => continue,
        };
        let is_used_by_vertex = |(index, entry_point): (usize, &naga::EntryPoint)| {
            entry_point.stage == ShaderStage::Vertex
                && ir.info.get_entry_point(index)[handle] != GlobalUse::empty()
        };
        if access.contains(StorageAccess::STORE)
            && ir.module.entry_points.iter().enumerate().any(is_used_by_vertex)
        {
            features.insert(Feature::VertexWritableStorage);
        }
    }
    for entry_point in &ir.module.entry_points {
        for (binding, ty, is_output) in bindings(&ir.module, &entry_point.function) {
            let is_double = ir.module.types[ty].inner.scalar() == Some(naga::Scalar::F64);
            let is_view = *binding == naga::Binding::BuiltIn(naga::BuiltIn::ViewIndex);
            features.extend(match entry_point.stage {
                ShaderStage::Vertex if is_double && !is_output => {
                    Some(Feature::VertexAttribute64bit)
                }
                ShaderStage::Mesh | ShaderStage::Task if is_view => {
                    Some(Feature::ExperimentalMeshShaderMultiview)
                }
                _ => None,
            });
        }
    }
    features
}

/// What a texture of this format needs before it can be made and bound with this access.
fn of_storage_texture(
    format: StorageFormat,
    access: StorageAccess,
) -> impl Iterator<Item = Feature> {
    use StorageFormat as F;
    let is_atomic = access.contains(StorageAccess::ATOMIC);
    let is_one_way = !access.contains(StorageAccess::LOAD | StorageAccess::STORE);
    let is_guaranteed = match format {
        F::R32Uint | F::R32Sint | F::R32Float => true,
        F::R64Uint => is_one_way || is_atomic,
        F::Bgra8Unorm => access == StorageAccess::STORE,
        F::Rgba8Unorm | F::Rgba8Snorm | F::Rgba8Uint | F::Rgba8Sint => is_one_way,
        F::Rgba16Uint | F::Rgba16Sint | F::Rgba16Float => is_one_way,
        F::Rg32Uint | F::Rg32Sint | F::Rg32Float => is_one_way,
        F::Rgba32Uint | F::Rgba32Sint | F::Rgba32Float => is_one_way,
        F::R16Unorm | F::R16Snorm | F::Rg16Unorm | F::Rg16Snorm => is_one_way,
        F::Rgba16Unorm | F::Rgba16Snorm => is_one_way,
        _ => false,
    };
    [
        (!is_guaranteed, Feature::TextureAdapterSpecificFormatFeatures),
        (is_atomic, Feature::TextureAtomic),
        (format == F::Bgra8Unorm, Feature::Bgra8unormStorage),
        (format == F::R64Uint, Feature::TextureInt64Atomic),
    ]
    .into_iter()
    .filter_map(|(is_needed, name)| is_needed.then_some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, expected: &[Feature]) {
        let module = naga::front::wgsl::parse_str(source).unwrap();
        assert_eq!(
            Vec::from_iter(wgpu_features(&super::super::validate(module).unwrap())),
            expected
        );
    }

    #[test]
    fn an_unused_declaration_counts() {
        check("enable f16; var<immediate> scale: f16;", &[Feature::Immediates, Feature::ShaderF16]);
        check("@group(0) @binding(0) var video: texture_external;", &[Feature::ExternalTexture]);
        check(
            "enable wgpu_binding_array;
             @group(0) @binding(0) var all: binding_array<texture_storage_2d<r32float, write>, 2>;",
            &[Feature::StorageResourceBindingArray, Feature::TextureBindingArray],
        );
    }

    #[test]
    fn storage_formats_count_by_access() {
        let image = |kind| format!("@group(0) @binding(0) var image: texture_storage_2d<{kind}>;");
        check(&image("r32float, read_write"), &[]);
        check(&image("rgba8unorm, read"), &[]);
        check(&image("rgba8unorm, read_write"), &[Feature::TextureAdapterSpecificFormatFeatures]);
        check(&image("r8unorm, write"), &[Feature::TextureAdapterSpecificFormatFeatures]);
        check(&image("bgra8unorm, write"), &[Feature::Bgra8unormStorage]);
        check(&image("r32uint, atomic"), &[Feature::TextureAtomic]);
    }
}
