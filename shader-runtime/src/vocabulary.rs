//! The words that the compiler, the manifest and generated code share.

use core::fmt;

/// Declares an enum whose variants have the names that settings, flags and JSON use.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum $name {
            $(
                $(#[$variant_doc])*
                #[doc = concat!("Written `", $text, "`.")]
                #[cfg_attr(feature = "serde", serde(rename = $text))]
                $variant,
            )*
        }

        impl $name {
            /// Every value that this release knows.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that settings, flags and JSON use.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The value with this [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == name)
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use named_enum;

named_enum! {
    /// A format that shaders are compiled to.
    Target {
        /// SPIR-V for Vulkan, with the declared sets and bindings.
        Spirv = "spirv",
        /// SPIR-V numbered as wgpu's Vulkan passthrough needs it.
        SpirvWgpu = "spirv-wgpu",
        /// Metal Shading Language.
        Msl = "msl",
        /// HLSL for DXC.
        Hlsl = "hlsl",
        /// Signed DXIL, one artifact an entry point.
        Dxil = "dxil",
        /// GLSL ES, one artifact an entry point.
        GlslEs = "glsl-es",
        /// WGSL with its imports linked in.
        Wgsl = "wgsl",
    }
}

named_enum! {
    /// The place of an entry point in a pipeline.
    Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
        Geometry = "geometry",
        TessellationControl = "tessellation-control",
        TessellationEvaluation = "tessellation-evaluation",
        Task = "task",
        Mesh = "mesh",
        RayGeneration = "ray-generation",
        Intersection = "intersection",
        AnyHit = "any-hit",
        ClosestHit = "closest-hit",
        Miss = "miss",
        Callable = "callable",
        /// A node of a Direct3D work graph.
        Node = "node",
    }
}

named_enum! {
    /// The type of one component.
    Scalar {
        Bool = "bool",
        I8 = "i8",
        U8 = "u8",
        I16 = "i16",
        U16 = "u16",
        I32 = "i32",
        U32 = "u32",
        I64 = "i64",
        U64 = "u64",
        F16 = "f16",
        F32 = "f32",
        F64 = "f64",
    }
}

impl Scalar {
    /// Its size in a buffer, in bytes. A `bool` takes four there.
    pub const fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

named_enum! {
    /// The shape of a texture, as a shader sees it.
    Dimension {
        D1 = "1d",
        D1Array = "1d-array",
        D2 = "2d",
        D2Array = "2d-array",
        D3 = "3d",
        Cube = "cube",
        CubeArray = "cube-array",
    }
}

named_enum! {
    /// What reading a texture gives.
    SampleKind {
        /// Floats that a filtering sampler may blend.
        Float = "float",
        /// Floats that are only loaded, or sampled without filtering.
        UnfilterableFloat = "unfilterable-float",
        Sint = "sint",
        Uint = "uint",
        Depth = "depth",
    }
}

named_enum! {
    /// What a sampler may do.
    SamplerKind {
        Filtering = "filtering",
        NonFiltering = "non-filtering",
        Comparison = "comparison",
    }
}

named_enum! {
    /// What a shader may do to a storage buffer or texture.
    Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read-write",
        /// Atomic operations on a storage texture.
        Atomic = "atomic",
    }
}

named_enum! {
    /// The texel format that a shader declares for a storage texture.
    StorageFormat {
        R8Unorm = "r8unorm",
        R8Snorm = "r8snorm",
        R8Uint = "r8uint",
        R8Sint = "r8sint",
        R16Unorm = "r16unorm",
        R16Snorm = "r16snorm",
        R16Uint = "r16uint",
        R16Sint = "r16sint",
        R16Float = "r16float",
        Rg8Unorm = "rg8unorm",
        Rg8Snorm = "rg8snorm",
        Rg8Uint = "rg8uint",
        Rg8Sint = "rg8sint",
        R32Uint = "r32uint",
        R32Sint = "r32sint",
        R32Float = "r32float",
        Rg16Unorm = "rg16unorm",
        Rg16Snorm = "rg16snorm",
        Rg16Uint = "rg16uint",
        Rg16Sint = "rg16sint",
        Rg16Float = "rg16float",
        Rgba8Unorm = "rgba8unorm",
        Rgba8Snorm = "rgba8snorm",
        Rgba8Uint = "rgba8uint",
        Rgba8Sint = "rgba8sint",
        Bgra8Unorm = "bgra8unorm",
        Rgb10a2Uint = "rgb10a2uint",
        Rgb10a2Unorm = "rgb10a2unorm",
        Rg11b10Ufloat = "rg11b10ufloat",
        R64Uint = "r64uint",
        R64Sint = "r64sint",
        Rg32Uint = "rg32uint",
        Rg32Sint = "rg32sint",
        Rg32Float = "rg32float",
        Rgba16Unorm = "rgba16unorm",
        Rgba16Snorm = "rgba16snorm",
        Rgba16Uint = "rgba16uint",
        Rgba16Sint = "rgba16sint",
        Rgba16Float = "rgba16float",
        Rgba32Uint = "rgba32uint",
        Rgba32Sint = "rgba32sint",
        Rgba32Float = "rgba32float",
    }
}

/// A set of [`Stage`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Vec<Stage>", into = "Vec<Stage>"))]
pub struct Stages(u32);

impl Stages {
    /// The set that holds `stages`.
    pub const fn of(mut stages: &[Stage]) -> Self {
        let mut bits = 0;
        while let [stage, rest @ ..] = stages {
            bits |= 1 << *stage as u32;
            stages = rest;
        }
        Self(bits)
    }

    /// Whether `stage` is in the set.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u32) != 0
    }

    /// The stages that are in either set.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The stages in the set.
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |stage| self.contains(*stage))
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl FromIterator<Stage> for Stages {
    fn from_iter<I: IntoIterator<Item = Stage>>(stages: I) -> Self {
        stages.into_iter().fold(Self::default(), |set, stage| set.union(Self::of(&[stage])))
    }
}

impl From<Vec<Stage>> for Stages {
    fn from(stages: Vec<Stage>) -> Self {
        Self::of(&stages)
    }
}

impl From<Stages> for Vec<Stage> {
    fn from(stages: Stages) -> Self {
        stages.iter().collect()
    }
}

/// What a binding holds: all that a layout needs to know about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum ResourceKind {
    /// A uniform or constant buffer.
    UniformBuffer,
    /// A storage, structured or byte-address buffer.
    StorageBuffer(Access),
    /// A texture that is sampled or loaded.
    Texture(TextureType),
    /// A texture that is bound for storage.
    StorageTexture(StorageTextureType),
    /// WGSL's `texture_external`.
    ExternalTexture,
    /// A sampler.
    Sampler(SamplerKind),
    /// A texture and its sampler in one binding, as GLSL's `sampler2D`.
    CombinedSampler(TextureType, SamplerKind),
    /// A read-only buffer of texels, as `textureBuffer` or `Buffer<T>`.
    TexelBuffer(SampleKind),
    /// A writable buffer of texels, as `imageBuffer` or `RWBuffer<T>`. Its dimension is 1D.
    StorageTexelBuffer(StorageTextureType),
    /// A Vulkan subpass input, with its attachment index.
    InputAttachment(TextureType, u32),
    /// A ray tracing acceleration structure.
    AccelerationStructure {
        /// Whether hits give the positions of their vertices.
        vertex_return: bool,
    },
}

/// A sampled texture, as a shader declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TextureType {
    /// Its shape.
    pub dimension: Dimension,
    /// What reading it gives.
    pub sample: SampleKind,
    /// Whether it has several samples a texel.
    pub multisampled: bool,
}

impl TextureType {
    #[doc(hidden)]
    pub const fn new(dimension: Dimension, sample: SampleKind, multisampled: bool) -> Self {
        Self { dimension, sample, multisampled }
    }
}

/// A storage texture, as a shader declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct StorageTextureType {
    /// Its shape.
    pub dimension: Dimension,
    /// `Float`, `Sint` or `Uint`.
    pub sample: SampleKind,
    /// Whether it has several samples a texel.
    pub multisampled: bool,
    /// Its format, which GLSL and HLSL may leave open.
    pub format: Option<StorageFormat>,
    /// What the shader may do to it.
    pub access: Access,
}

impl StorageTextureType {
    #[doc(hidden)]
    pub const fn new(
        dimension: Dimension,
        sample: SampleKind,
        multisampled: bool,
        format: Option<StorageFormat>,
        access: Access,
    ) -> Self {
        Self { dimension, sample, multisampled, format, access }
    }
}

/// How many resources one binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Count {
    /// One, and no array.
    One,
    /// A binding array of this length.
    Array(u32),
    /// A binding array whose length the shader leaves open.
    Unsized,
}
