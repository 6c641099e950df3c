//! DXIL's feature flags: the bits of a container's `SFI0` part.

use crate::model::needs::Feature;
use crate::model::settings::Version;

/// What is known about one flag.
pub struct Facts {
    pub name: &'static str,
    /// The lowest shader model that has it.
    pub model: Version,
    /// The wgpu features that stand for the same hardware.
    pub wgpu: &'static [Feature],
    /// The SPIR-V capabilities that do.
    pub spirv: &'static [&'static str],
    /// How the words of an HLSL source that call for it start.
    pub words: &'static [&'static str],
}

macro_rules! flags {
    ($($flag:ident $name:literal 6 $minor:literal $wgpu:tt $spirv:tt $words:tt)*) => {
        /// In the order of their bits.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Flag { $($flag),* }

        impl Flag {
            pub const ALL: &[Self] = &[$(Self::$flag),*];

            pub fn facts(self) -> Facts {
                match self {$(
                    Self::$flag => Facts {
                        name: $name,
                        model: Version(6, $minor),
                        wgpu: &$wgpu,
                        spirv: &$spirv,
                        words: &$words,
                    },
                )*}
            }
        }
    };
}

flags! {
    Doubles "Doubles" 6 0 [Feature::ShaderF64] ["Float64"] ["double", "float64_t", "asdouble"]
    RawBuffers "ComputeShadersPlusRawAndStructuredBuffers" 6 0 [] [] []
    UavsAtEveryStage "UAVsAtEveryStage" 6 0 [Feature::VertexWritableStorage] [] ["RW"]
    ManyUavs "64UAVs" 6 0 [] [] ["RW"]
    MinimumPrecision "MinimumPrecision" 6 0 [] [] ["min10", "min12", "min16"]
    DoubleExtensions "DoubleExtensions11_1" 6 0 [Feature::ShaderF64] ["Float64"] ["double", "float64_t"]
    ShaderExtensions "ShaderExtensions11_1" 6 0 [] [] ["msad4"]
    Level9Comparison "Level9ComparisonFiltering" 6 0 [] [] []
    TiledResources "TiledResources" 6 0 [] ["SparseResidency", "MinLod"] ["CheckAccessFullyMapped"]
    StencilRef "StencilRef" 6 0 [] ["StencilExportEXT"] ["SV_StencilRef"]
    InnerCoverage "InnerCoverage" 6 0 [] ["FragmentFullyCoveredEXT"] ["SV_InnerCoverage"]
    TypedUavLoads "TypedUAVLoadAdditionalFormats" 6 0 [] [] ["RWTexture", "RWBuffer"]
    Rovs "ROVs" 6 0 [] ["FragmentShaderPixelInterlockEXT", "FragmentShaderSampleInterlockEXT"]
        ["RasterizerOrdered"]
    ViewportIndex "ViewportAndRTArrayIndexFromAnyShader" 6 0 [] ["ShaderViewportIndexLayerEXT"]
        ["SV_RenderTargetArrayIndex", "SV_ViewportArrayIndex"]
    WaveOps "WaveOps" 6 0 [Feature::Subgroup]
        ["GroupNonUniform", "GroupNonUniformVote", "GroupNonUniformArithmetic",
         "GroupNonUniformBallot", "GroupNonUniformShuffle", "GroupNonUniformShuffleRelative",
         "GroupNonUniformQuad"]
        ["WaveActive", "WaveGet", "WaveIs", "WaveMatch", "WaveMulti", "WavePrefix", "WaveRead",
         "QuadRead", "QuadAny", "QuadAll"]
    Int64Ops "Int64Ops" 6 0 [Feature::ShaderInt64] ["Int64"] ["int64_t", "uint64_t"]
    ViewId "ViewID" 6 1 [Feature::Multiview] ["MultiView"] ["SV_ViewID"]
    Barycentrics "Barycentrics" 6 1 [Feature::ShaderBarycentrics, Feature::ShaderPerVertex]
        ["FragmentBarycentricKHR"] ["SV_Barycentrics", "GetAttributeAtVertex"]
    NativeLowPrecision "NativeLowPrecision" 6 2 [Feature::ShaderF16, Feature::ShaderI16]
        ["Float16", "Int16", "StorageBuffer16BitAccess", "UniformAndStorageBuffer16BitAccess",
         "StoragePushConstant16", "StorageInputOutput16"]
        ["float16_t", "int16_t", "uint16_t", "asfloat16", "asint16", "asuint16", "half"]
    ShadingRate "ShadingRate" 6 4 [] ["FragmentShadingRateKHR"] ["SV_ShadingRate"]
    RayQueries "RaytracingTier1_1" 6 5 [Feature::ExperimentalRayQuery] ["RayQueryKHR"]
        ["RayQuery", "GeometryIndex"]
    SamplerFeedback "SamplerFeedback" 6 5 [] [] ["WriteSamplerFeedback"]
    Atomic64OnTextures "AtomicInt64OnTypedResource" 6 6 [Feature::TextureInt64Atomic] ["Int64ImageEXT"]
        ["Interlocked"]
    Atomic64OnWorkgroup "AtomicInt64OnGroupShared" 6 6 [Feature::ShaderInt64AtomicAllOps]
        ["Int64Atomics"] ["Interlocked"]
    MeshDerivatives "DerivativesInMeshAndAmpShaders" 6 6 [] [] ["ddx", "ddy", "fwidth"]
    ResourceHeap "ResourceDescriptorHeapIndexing" 6 6 [] [] ["ResourceDescriptorHeap"]
    SamplerHeap "SamplerDescriptorHeapIndexing" 6 6 [] [] ["SamplerDescriptorHeap"]
    Reserved "Reserved27" 6 0 [] [] []
    Atomic64OnHeap "AtomicInt64OnHeapResource" 6 6 [] [] ["Interlocked"]
    AdvancedTextureOps "AdvancedTextureOps" 6 7 [] []
        ["SampleCmpLevel(", "GatherRaw", "RWTexture2DMS", "Sample(", "SampleLevel(", "Load("]
    WriteableMsaa "WriteableMSAATextures" 6 7 [] ["StorageImageMultisample"] ["RWTexture2DMS"]
    SampleCmpGradientOrBias "SampleCmpGradientOrBias" 6 8 [] [] ["SampleCmpBias", "SampleCmpGrad"]
    ExtendedCommandInfo "ExtendedCommandInfo" 6 8 [] []
        ["SV_StartVertexLocation", "SV_StartInstanceLocation"]
}

impl Flag {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|flag| flag.facts().name == name)
    }

    /// The lowest shader model that has all the flags whose bits are set.
    pub fn lowest_model(bits: u64) -> Version {
        Self::of_bits(bits).map(|flag| flag.facts().model).fold(Version(6, 0), Version::max)
    }

    /// The flags whose bits are set.
    pub fn of_bits(bits: u64) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |flag| bits >> *flag as u32 & 1 != 0)
    }
}
