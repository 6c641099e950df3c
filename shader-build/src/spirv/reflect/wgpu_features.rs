//! The `wgpu::Features` behind a module's capabilities and resources.

use rspirv::spirv::{BuiltIn, Capability as C, ExecutionMode, Op};
use shader_runtime::{Access, Count, ResourceKind as Kind, Stage, StorageFormat as Format};

use crate::ir::features::vulkan;
use crate::model::interface::{Interface, Resource};
use crate::model::needs::Feature;
use crate::spirv::module::Module;

pub fn of_module(module: &Module, stages: &[Stage]) -> Vec<Feature> {
    let mut features = Vec::new();
    for it in module.declarations() {
        features.extend(match (it.op, it.built_in().map(|(_, built_in)| built_in)) {
            (Op::Capability, _) => it.capability().and_then(of_capability),
            (Op::ExecutionMode, _) if it.args[1] == ExecutionMode::EarlyFragmentTests as u32 => {
                Some(Feature::ShaderEarlyDepthTest)
            }
            (_, Some(BuiltIn::DrawIndex | BuiltIn::BaseVertex | BuiltIn::BaseInstance)) => {
                Some(Feature::ShaderDrawIndex)
            }
            (Op::ExtInstImport, _) if it.text(0).0 == "NonSemantic.DebugPrintf" => {
                Some(Feature::DebugPrintf)
            }
            (_, Some(BuiltIn::PrimitiveId)) if stages.contains(&Stage::Fragment) => {
                Some(Feature::PrimitiveIndex)
            }
            _ => None,
        });
    }
    if features.contains(&Feature::Subgroup) && stages.contains(&Stage::Vertex) {
        features.push(Feature::SubgroupVertex);
    }
    features
}

fn of_capability(capability: C) -> Option<Feature> {
    Some(match capability {
        C::SampledImageArrayNonUniformIndexing | C::StorageBufferArrayNonUniformIndexing => {
            Feature::SampledTextureAndStorageBufferArrayNonUniformIndexing
        }
        C::StorageImageArrayNonUniformIndexing => Feature::StorageTextureArrayNonUniformIndexing,
        _ => *vulkan::counterparts(&format!("{capability:?}")).first()?,
    })
}

/// A 16-bit type counts even where it is only copied, which takes no capability of its own.
pub fn of_types(module: &Module) -> impl Iterator<Item = Feature> {
    let is_16_bit = |op| module.all(op).any(|ty| ty.args[0] == 16);
    let types = [(Op::TypeFloat, Feature::ShaderF16), (Op::TypeInt, Feature::ShaderI16)];
    types.into_iter().filter(move |(op, _)| is_16_bit(*op)).map(|(_, feature)| feature)
}

pub fn of_interface(interface: &Interface) -> Vec<Feature> {
    let mut features: Vec<_> = interface.resources.iter().flat_map(of_resource).collect();
    let mut outputs = interface.entry_points.iter().flat_map(|entry| &entry.outputs);
    features
        .extend(outputs.any(|it| it.blend_source.is_some()).then_some(Feature::DualSourceBlending));
    features.extend(interface.immediates.first().map(|_| Feature::Immediates));
    features
}

fn of_resource(resource: &Resource) -> Vec<Feature> {
    let mut features = match resource.count {
        Count::One => Vec::new(),
        _ => Feature::for_array_of(resource.kind).to_vec(),
    };
    match resource.kind {
        Kind::AccelerationStructure { .. } => features.push(Feature::ExperimentalRayQuery),
        Kind::StorageTexture(texture) => {
            features.extend((texture.access == Access::Atomic).then_some(Feature::TextureAtomic));
            if let Some(
                Format::R16Unorm
                | Format::R16Snorm
                | Format::Rg16Unorm
                | Format::Rg16Snorm
                | Format::Rgba16Unorm
                | Format::Rgba16Snorm,
            ) = texture.format
            {
                features.push(Feature::TextureFormat16bitNorm);
            }
        }
        _ => {}
    }
    features
}
