//! The properties of textures and samplers, as types. Formats have a module of their own.

use super::marker_types;
use super::sealed::Sealed;
use crate::{Access, SampleKind, SamplerKind};

marker_types! {
    /// A row of texels.
    D1,
    /// Layers of rows.
    D1Array,
    /// An image.
    D2,
    /// Layers of images.
    D2Array,
    /// A volume.
    D3,
    /// Six square faces: +X, -X, +Y, -Y, +Z, -Z.
    Cube,
    /// Layers of cubes.
    CubeArray,
    /// An image with several samples a texel.
    D2Multisampled,
    /// Layers of images with several samples a texel.
    D2ArrayMultisampled,
    /// A buffer that is read or written as texels, as `textureBuffer` or `RWBuffer<T>`.
    TexelBuffer,
    /// A Vulkan input attachment.
    Subpass,
    /// A Vulkan input attachment with several samples a texel.
    SubpassMultisampled,

    /// An acceleration structure that does not give the vertices of what a ray hits.
    HitsOnly,
    /// An acceleration structure that gives the vertices of what a ray hits.
    VertexReturn,
}

/// Declares one marker for each value of an enum, and the trait that leads back to the value.
macro_rules! markers_of {
    ($(#[$doc:meta])* $trait:ident: $enum:ident { $($(#[$marker_doc:meta])* $name:ident,)* }) => {
        $(#[$doc])*
        pub trait $trait: Sealed {
            /// The value that this marker stands for.
            const VALUE: $enum;
        }

        marker_types! { $($(#[$marker_doc])* $name,)* }

        $(impl $trait for $name {
            const VALUE: $enum = $enum::$name;
        })*
    };
}

markers_of! {
    /// A marker for what reading a texture gives.
    SampleMarker: SampleKind {
        /// Floats that a filtering sampler may blend.
        Float,
        /// Floats that are only loaded, or sampled without filtering.
        UnfilterableFloat,
        /// Signed integers.
        Sint,
        /// Unsigned integers, which a stencil also gives.
        Uint,
        /// Depths, which a comparison sampler may compare.
        Depth,
    }
}

markers_of! {
    /// A marker for what a sampler does.
    SamplerMarker: SamplerKind {
        /// A sampler that may blend texels.
        Filtering,
        /// A sampler that takes the nearest texel of the nearest mip.
        NonFiltering,
        /// A sampler that compares depths.
        Comparison,
    }
}

markers_of! {
    /// A marker for what a shader may do to a storage texture.
    AccessMarker: Access {
        /// Loads.
        Read,
        /// Stores.
        Write,
        /// Loads and stores.
        ReadWrite,
        /// Loads, stores and atomic operations.
        Atomic,
    }
}
