//! The `wgpu::Features` behind a module's capabilities and resources.

use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability as C, ExecutionMode, Op};
use shader_runtime::{Access, Count, ResourceKind as Kind, Stage, StorageFormat as Format};

use super::module::Module;
use crate::model::interface::{Interface, Resource};

pub fn of_module(module: &Module, stages: &[Stage]) -> Vec<&'static str> {
    let mut features = Vec::new();
    for instruction in module.instructions.iter().take_while(|it| it.class.opcode != Op::Function) {
        let found = instruction.operands.iter().filter_map(|operand| match operand {
            Operand::Capability(capability) => of_capability(*capability),
            Operand::ExecutionMode(ExecutionMode::EarlyFragmentTests) => {
                Some("SHADER_EARLY_DEPTH_TEST")
            }
            Operand::BuiltIn(BuiltIn::DrawIndex | BuiltIn::BaseVertex | BuiltIn::BaseInstance) => {
                Some("SHADER_DRAW_INDEX")
            }
            Operand::LiteralString(set) if set == "NonSemantic.DebugPrintf" => Some("DEBUG_PRINTF"),
            Operand::BuiltIn(BuiltIn::PrimitiveId) if stages.contains(&Stage::Fragment) => {
                Some("PRIMITIVE_INDEX")
            }
            _ => None,
        });
        features.extend(found);
    }
    if features.contains(&"SUBGROUP") && stages.contains(&Stage::Vertex) {
        features.push("SUBGROUP_VERTEX");
    }
    features
}

fn of_capability(capability: C) -> Option<&'static str> {
    Some(match capability {
        C::Float16 => "SHADER_F16",
        C::Float64 => "SHADER_F64",
        C::Int16 => "SHADER_I16",
        C::Int64 => "SHADER_INT64",
        C::Int64Atomics => "SHADER_INT64_ATOMIC_ALL_OPS",
        C::Int64ImageEXT => "TEXTURE_INT64_ATOMIC",
        C::AtomicFloat32AddEXT => "SHADER_FLOAT32_ATOMIC",
        C::ClipDistance => "CLIP_DISTANCES",
        C::MultiView => "MULTIVIEW",
        C::FragmentBarycentricKHR => "SHADER_BARYCENTRICS",
        C::GroupNonUniform
        | C::GroupNonUniformArithmetic
        | C::GroupNonUniformBallot
        | C::GroupNonUniformQuad
        | C::GroupNonUniformShuffle
        | C::GroupNonUniformShuffleRelative
        | C::GroupNonUniformVote => "SUBGROUP",
        C::MeshShadingEXT => "EXPERIMENTAL_MESH_SHADER",
        C::RayQueryKHR => "EXPERIMENTAL_RAY_QUERY",
        C::RayTracingKHR => "EXPERIMENTAL_RAY_TRACING_PIPELINES",
        C::ShaderInvocationReorderEXT => "EXPERIMENTAL_RAY_TRACING_INVOCATION_REORDER",
        C::RayQueryPositionFetchKHR | C::RayTracingPositionFetchKHR => {
            "EXPERIMENTAL_RAY_HIT_VERTEX_RETURN"
        }
        C::CooperativeMatrixKHR => "EXPERIMENTAL_COOPERATIVE_MATRIX",
        C::SampledImageArrayNonUniformIndexing | C::StorageBufferArrayNonUniformIndexing => {
            "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING"
        }
        C::StorageImageArrayNonUniformIndexing => "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING",
        C::UniformBufferArrayNonUniformIndexing => "UNIFORM_BUFFER_BINDING_ARRAYS",
        _ => return None,
    })
}

/// A 16-bit type counts even where it is only copied, which takes no capability of its own.
pub fn of_types(module: &Module) -> impl Iterator<Item = &'static str> {
    let is_16_bit =
        |op| module.all(op).any(|ty| ty.operands.first() == Some(&Operand::LiteralBit32(16)));
    let types = [(Op::TypeFloat, "SHADER_F16"), (Op::TypeInt, "SHADER_I16")];
    types.into_iter().filter(move |(op, _)| is_16_bit(*op)).map(|(_, feature)| feature)
}

pub fn of_interface(interface: &Interface) -> Vec<&'static str> {
    let mut features: Vec<_> = interface.resources.iter().flat_map(of_resource).collect();
    let mut outputs = interface.entry_points.iter().flat_map(|entry| &entry.outputs);
    features.extend(outputs.any(|it| it.blend_source.is_some()).then_some("DUAL_SOURCE_BLENDING"));
    features.extend(interface.immediates.first().map(|_| "IMMEDIATES"));
    features
}

fn of_resource(resource: &Resource) -> Vec<&'static str> {
    let mut features = match (resource.count, resource.kind) {
        (Count::One, _) => vec![],
        (_, Kind::UniformBuffer) => vec!["BUFFER_BINDING_ARRAY"],
        (_, Kind::StorageBuffer(_)) => {
            vec!["BUFFER_BINDING_ARRAY", "STORAGE_RESOURCE_BINDING_ARRAY"]
        }
        (_, Kind::StorageTexture(_)) => {
            vec!["TEXTURE_BINDING_ARRAY", "STORAGE_RESOURCE_BINDING_ARRAY"]
        }
        (_, Kind::AccelerationStructure { .. }) => vec!["ACCELERATION_STRUCTURE_BINDING_ARRAY"],
        _ => vec!["TEXTURE_BINDING_ARRAY"],
    };
    match resource.kind {
        Kind::AccelerationStructure { .. } => features.push("EXPERIMENTAL_RAY_QUERY"),
        Kind::StorageTexture(texture) => {
            features.extend((texture.access == Access::Atomic).then_some("TEXTURE_ATOMIC"));
            if let Some(
                Format::R16Unorm
                | Format::R16Snorm
                | Format::Rg16Unorm
                | Format::Rg16Snorm
                | Format::Rgba16Unorm
                | Format::Rgba16Snorm,
            ) = texture.format
            {
                features.push("TEXTURE_FORMAT_16BIT_NORM");
            }
        }
        _ => {}
    }
    features
}
