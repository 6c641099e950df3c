//! What a SPIR-V module can need of a Vulkan device, and which wgpu feature turns each need on.
//!
//! A need is a capability, an extension or a layout rule, by the name that `features` gives it.

use crate::model::needs::Feature;

/// Vectors at any multiple of their component's size. Every Vulkan 1.1 device has it.
pub const RELAXED_LAYOUT: &str = "relaxedBlockLayout";
/// Uniform buffers that are laid out as storage buffers are.
pub const STANDARD_LAYOUT: &str = "uniformBufferStandardLayout";
/// Everything at any multiple of its scalars' size.
pub const SCALAR_LAYOUT: &str = "scalarBlockLayout";
pub const LAYOUT_RULES: [&str; 3] = [RELAXED_LAYOUT, STANDARD_LAYOUT, SCALAR_LAYOUT];

/// The capabilities of every Vulkan device.
const BASELINE: &[&str] = &[
    "DerivativeControl",
    "Image1D",
    "ImageBuffer",
    "ImageQuery",
    "InputAttachment",
    "Matrix",
    "Sampled1D",
    "SampledBuffer",
    "Shader",
    "StorageImageExtendedFormats",
];

/// What every Vulkan 1.1 device has besides.
const VULKAN_1_1: &[&str] = &[RELAXED_LAYOUT, "SPV_KHR_storage_buffer_storage_class"];

/// How the names start of the extensions that a module can use without a capability of theirs.
const LONE_EXTENSIONS: &[&str] = &[
    "SPV_AMD_",
    "SPV_GOOGLE_",
    "SPV_KHR_maximal_reconvergence",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_subgroup_uniform_control_flow",
    "SPV_KHR_terminate_invocation",
];

/// What wgpu turns on wherever the hardware has it, as nearly all has.
const WGPU_BASELINE: &[&str] =
    &["ImageCubeArray", "InterpolationFunction", "SampleRateShading", "SampledCubeArray"];

const NARROW: &[Feature] = &[Feature::ShaderF16, Feature::ShaderI16];
const BINDING_ARRAYS: &[Feature] = &[Feature::TextureBindingArray, Feature::BufferBindingArray];
const RAYS: &[Feature] = &[Feature::ExperimentalRayQuery, Feature::ExperimentalRayTracingPipelines];

/// Whether a device must be asked for this by its own name. An extension that comes with a
/// capability need not, since that capability is.
pub fn is_optional(need: &str) -> bool {
    match need.starts_with("SPV_") {
        true => LONE_EXTENSIONS.iter().any(|prefix| need.starts_with(prefix)),
        false => !BASELINE.contains(&need),
    }
}

pub fn is_in_vulkan_1_1(need: &str) -> bool {
    VULKAN_1_1.contains(&need)
}

/// Whether a device that wgpu makes has it whatever the game asks for.
pub fn is_in_wgpu(need: &str) -> bool {
    !is_optional(need) || is_in_vulkan_1_1(need) || WGPU_BASELINE.contains(&need)
}

/// The wgpu features of which any one turns it on, from wgpu-hal 31's `vulkan/adapter.rs`.
///
/// wgpu turns buffer addresses on for ray tracing, but gives a game no address, so they have none.
pub fn wgpu_features_for(need: &str) -> &'static [Feature] {
    match need {
        "VulkanMemoryModel" | "VulkanMemoryModelDeviceScope" => {
            &[Feature::ExperimentalCooperativeMatrix]
        }
        "DrawParameters" => &[Feature::ShaderDrawIndex],
        "Geometry" => &[Feature::PrimitiveIndex],
        "RayTraversalPrimitiveCullingKHR" => RAYS,
        "SPV_KHR_non_semantic_info" => &[Feature::DebugPrintf],
        "SampledImageArrayDynamicIndexing" | "StorageImageArrayDynamicIndexing" => {
            &[Feature::TextureBindingArray]
        }
        "SampledImageArrayNonUniformIndexing"
        | "ShaderNonUniform"
        | "StorageBufferArrayNonUniformIndexing"
        | "StorageImageArrayNonUniformIndexing" => BINDING_ARRAYS,
        "StorageBuffer16BitAccess"
        | "StorageInputOutput16"
        | "UniformAndStorageBuffer16BitAccess" => NARROW,
        "StorageBufferArrayDynamicIndexing" | "UniformBufferArrayDynamicIndexing" => {
            &[Feature::BufferBindingArray]
        }
        "StorageImageReadWithoutFormat" | "StorageImageWriteWithoutFormat" => {
            &[Feature::Bgra8unormStorage]
        }
        _ => counterparts(need),
    }
}

/// The same for a capability that has a wgpu feature of its own, which comes first. A source that
/// declares the capability asks for that feature.
pub fn counterparts(capability: &str) -> &'static [Feature] {
    match capability {
        "AtomicFloat32AddEXT" => &[Feature::ShaderFloat32Atomic],
        "ClipDistance" => &[Feature::ClipDistances],
        "CooperativeMatrixKHR" => &[Feature::ExperimentalCooperativeMatrix],
        "Float16" => &[Feature::ShaderF16],
        "Float64" => &[Feature::ShaderF64],
        "FragmentBarycentricKHR" => &[Feature::ShaderBarycentrics, Feature::ShaderPerVertex],
        "GroupNonUniform"
        | "GroupNonUniformArithmetic"
        | "GroupNonUniformBallot"
        | "GroupNonUniformQuad"
        | "GroupNonUniformShuffle"
        | "GroupNonUniformShuffleRelative"
        | "GroupNonUniformVote" => {
            &[Feature::Subgroup, Feature::SubgroupVertex, Feature::SubgroupBarrier]
        }
        "Int16" => &[Feature::ShaderI16],
        "Int64" => &[Feature::ShaderInt64, Feature::TextureInt64Atomic],
        "Int64Atomics" => &[
            Feature::ShaderInt64AtomicAllOps,
            Feature::ShaderInt64AtomicMinMax,
            Feature::TextureInt64Atomic,
        ],
        "Int64ImageEXT" => &[Feature::TextureInt64Atomic],
        "MeshShadingEXT" => &[Feature::ExperimentalMeshShader],
        "MultiView" => &[Feature::Multiview],
        "RayQueryKHR" => &[Feature::ExperimentalRayQuery],
        "RayQueryPositionFetchKHR" | "RayTracingPositionFetchKHR" => {
            &[Feature::ExperimentalRayHitVertexReturn]
        }
        "RayTracingKHR" => &[Feature::ExperimentalRayTracingPipelines],
        "ShaderInvocationReorderEXT" => &[Feature::ExperimentalRayTracingInvocationReorder],
        "UniformBufferArrayNonUniformIndexing" => &[Feature::UniformBufferBindingArrays],
        _ => &[],
    }
}
