//! What a shader can ask of a device, under the names that wgpu has for it.

use std::fmt;

use serde::{Deserialize, Serialize};
use shader_runtime::ResourceKind;

macro_rules! features {
    ($($feature:ident = $name:literal,)*) => {
        /// An optional feature of a device: one flag of `wgpu::Features`. They sort by name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = concat!("`", $name, "`.")] #[serde(rename = $name)] $feature,)*
        }

        impl Feature {
            /// Every feature that a shader can need.
            pub const ALL: &[Self] = &[$(Self::$feature),*];

            /// Its name in wgpu, in the settings and in JSON.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$feature => $name,)* }
            }
        }
    };
}
features! {
    AccelerationStructureBindingArray = "ACCELERATION_STRUCTURE_BINDING_ARRAY",
    Bgra8unormStorage = "BGRA8UNORM_STORAGE",
    BufferBindingArray = "BUFFER_BINDING_ARRAY",
    ClipDistances = "CLIP_DISTANCES",
    DebugPrintf = "DEBUG_PRINTF",
    DualSourceBlending = "DUAL_SOURCE_BLENDING",
    ExperimentalCooperativeMatrix = "EXPERIMENTAL_COOPERATIVE_MATRIX",
    ExperimentalMeshShader = "EXPERIMENTAL_MESH_SHADER",
    ExperimentalMeshShaderMultiview = "EXPERIMENTAL_MESH_SHADER_MULTIVIEW",
    ExperimentalMeshShaderPoints = "EXPERIMENTAL_MESH_SHADER_POINTS",
    ExperimentalRayHitVertexReturn = "EXPERIMENTAL_RAY_HIT_VERTEX_RETURN",
    ExperimentalRayQuery = "EXPERIMENTAL_RAY_QUERY",
    ExperimentalRayTracingInvocationReorder = "EXPERIMENTAL_RAY_TRACING_INVOCATION_REORDER",
    ExperimentalRayTracingPipelines = "EXPERIMENTAL_RAY_TRACING_PIPELINES",
    ExternalTexture = "EXTERNAL_TEXTURE",
    Immediates = "IMMEDIATES",
    MemoryDecorationCoherent = "MEMORY_DECORATION_COHERENT",
    MemoryDecorationVolatile = "MEMORY_DECORATION_VOLATILE",
    MultisampleArray = "MULTISAMPLE_ARRAY",
    Multiview = "MULTIVIEW",
    PrimitiveIndex = "PRIMITIVE_INDEX",
    SampledTextureAndStorageBufferArrayNonUniformIndexing = "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING",
    ShaderBarycentrics = "SHADER_BARYCENTRICS",
    ShaderDrawIndex = "SHADER_DRAW_INDEX",
    ShaderEarlyDepthTest = "SHADER_EARLY_DEPTH_TEST",
    ShaderF16 = "SHADER_F16",
    ShaderF64 = "SHADER_F64",
    ShaderFloat32Atomic = "SHADER_FLOAT32_ATOMIC",
    ShaderI16 = "SHADER_I16",
    ShaderInt64 = "SHADER_INT64",
    ShaderInt64AtomicAllOps = "SHADER_INT64_ATOMIC_ALL_OPS",
    ShaderInt64AtomicMinMax = "SHADER_INT64_ATOMIC_MIN_MAX",
    ShaderPerVertex = "SHADER_PER_VERTEX",
    StorageResourceBindingArray = "STORAGE_RESOURCE_BINDING_ARRAY",
    StorageTextureArrayNonUniformIndexing = "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING",
    Subgroup = "SUBGROUP",
    SubgroupBarrier = "SUBGROUP_BARRIER",
    SubgroupVertex = "SUBGROUP_VERTEX",
    TextureAdapterSpecificFormatFeatures = "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES",
    TextureAtomic = "TEXTURE_ATOMIC",
    TextureBindingArray = "TEXTURE_BINDING_ARRAY",
    TextureFormat16bitNorm = "TEXTURE_FORMAT_16BIT_NORM",
    TextureInt64Atomic = "TEXTURE_INT64_ATOMIC",
    UniformBufferBindingArrays = "UNIFORM_BUFFER_BINDING_ARRAYS",
    VertexAttribute64bit = "VERTEX_ATTRIBUTE_64BIT",
    VertexWritableStorage = "VERTEX_WRITABLE_STORAGE",
}

impl Feature {
    /// For a feature that wgpu 29 lacks.
    pub(crate) fn later_wgpu(self) -> Option<LaterWgpu> {
        let version = match self {
            Self::ExperimentalRayTracingPipelines => 30,
            Self::DebugPrintf | Self::ExperimentalRayTracingInvocationReorder => 31,
            _ => return None,
        };
        Some(LaterWgpu { version, reason: format!("the feature `{self}`") })
    }

    /// What a layout needs for a binding array of `kind`.
    pub(crate) fn for_array_of(kind: ResourceKind) -> &'static [Self] {
        use {Feature::*, ResourceKind::*};
        match kind {
            UniformBuffer => &[BufferBindingArray],
            StorageBuffer(_) => &[BufferBindingArray, StorageResourceBindingArray],
            StorageTexture(_) => &[TextureBindingArray, StorageResourceBindingArray],
            AccelerationStructure { .. } => &[AccelerationStructureBindingArray],
            _ => &[TextureBindingArray],
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Why a shader needs a later wgpu than 29. Of two, the greater needs the later one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LaterWgpu {
    /// The oldest that will do.
    pub version: u32,
    /// What the shader has, such as "`f16` in the immediates `push`".
    pub reason: String,
}

macro_rules! limits {
    ($($limit:ident = $name:ident, $warns_past:expr;)*) => {
        /// A field of `wgpu::Limits`. They sort by name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Limit { $($limit,)* }

        impl Limit {
            pub fn name(self) -> &'static str {
                match self { $(Self::$limit => stringify!($name),)* }
            }

            /// wgpu's default. None where needing more is worth no warning, because a feature goes
            /// with the limit, or another limit has warned already.
            pub fn warns_past(self) -> Option<u32> {
                match self { $(Self::$limit => $warns_past,)* }
            }
        }
    };
}
limits! {
    AccelerationStructures = max_acceleration_structures_per_shader_stage, None;
    BindGroups = max_bind_groups, Some(4);
    BindingArrayAccelerationStructureElements = max_binding_array_acceleration_structure_elements_per_shader_stage, None;
    BindingArrayElements = max_binding_array_elements_per_shader_stage, None;
    BindingArraySamplerElements = max_binding_array_sampler_elements_per_shader_stage, None;
    BindingsPerBindGroup = max_bindings_per_bind_group, Some(1000);
    BufferSize = max_buffer_size, Some(256 << 20);
    BuffersAndAccelerationStructures = max_buffers_and_acceleration_structures_per_shader_stage, Some(28);
    ColorAttachments = max_color_attachments, Some(8);
    ComputeInvocationsPerWorkgroup = max_compute_invocations_per_workgroup, Some(256);
    ComputeWorkgroupSizeX = max_compute_workgroup_size_x, Some(256);
    ComputeWorkgroupSizeY = max_compute_workgroup_size_y, Some(256);
    ComputeWorkgroupSizeZ = max_compute_workgroup_size_z, Some(64);
    ComputeWorkgroupStorageSize = max_compute_workgroup_storage_size, Some(16384);
    DynamicStorageBuffers = max_dynamic_storage_buffers_per_pipeline_layout, Some(4);
    DynamicUniformBuffers = max_dynamic_uniform_buffers_per_pipeline_layout, Some(8);
    ImmediateSize = max_immediate_size, None;
    InterStageShaderVariables = max_inter_stage_shader_variables, Some(16);
    MeshInvocationsPerDimension = max_mesh_invocations_per_dimension, None;
    MeshInvocationsPerWorkgroup = max_mesh_invocations_per_workgroup, None;
    MeshOutputPrimitives = max_mesh_output_primitives, None;
    MeshOutputVertices = max_mesh_output_vertices, None;
    SampledTextures = max_sampled_textures_per_shader_stage, Some(16);
    Samplers = max_samplers_per_shader_stage, Some(16);
    StorageBufferBindingSize = max_storage_buffer_binding_size, Some(128 << 20);
    StorageBuffersInFragmentStage = max_storage_buffers_in_fragment_stage, None;
    StorageBuffersInVertexStage = max_storage_buffers_in_vertex_stage, None;
    StorageBuffers = max_storage_buffers_per_shader_stage, Some(8);
    StorageTexturesInFragmentStage = max_storage_textures_in_fragment_stage, None;
    StorageTexturesInVertexStage = max_storage_textures_in_vertex_stage, None;
    StorageTextures = max_storage_textures_per_shader_stage, Some(4);
    TaskInvocationsPerDimension = max_task_invocations_per_dimension, None;
    TaskInvocationsPerWorkgroup = max_task_invocations_per_workgroup, None;
    TaskPayloadSize = max_task_payload_size, None;
    UniformBufferBindingSize = max_uniform_buffer_binding_size, Some(64 << 10);
    UniformBuffers = max_uniform_buffers_per_shader_stage, Some(12);
    VertexAttributes = max_vertex_attributes, Some(16);
    VertexBuffers = max_vertex_buffers, Some(8);
}
