//! What a game links: typed handles, shader interfaces as constant data, and hot reload.

#![allow(clippy::duplicate_mod, reason = "one source serves each version of wgpu and of glam")]

mod artifact;
pub mod buffer;
pub mod data;
#[doc(hidden)]
pub mod directives;
mod engine;
mod entry;
mod interface;
#[doc(hidden)]
pub mod pieces;
pub mod reload;
mod slot;
pub mod texture;
#[doc(hidden)]
pub mod variants;
mod vertex;
mod vocabulary;

/// Typed textures, buffers, groups and pipelines for wgpu 29.
#[cfg(feature = "wgpu-29")]
#[path = "wgpu"]
pub mod wgpu_29 {
    #[path = "compat/v29.rs"]
    mod compat;
    #[path = "mod.rs"]
    mod typed;
    pub use typed::*;
}

/// Typed textures, buffers, groups and pipelines for wgpu 30.
#[cfg(feature = "wgpu-30")]
#[path = "wgpu"]
pub mod wgpu_30 {
    #[path = "compat/v30.rs"]
    mod compat;
    #[path = "mod.rs"]
    mod typed;
    pub use typed::*;
}

/// Typed textures, buffers, groups and pipelines for wgpu 31.
#[cfg(feature = "wgpu-31")]
#[path = "wgpu"]
pub mod wgpu_31 {
    #[path = "compat/v31.rs"]
    mod compat;
    #[path = "mod.rs"]
    mod typed;
    pub use typed::*;
}

#[doc(hidden)]
pub use artifact::Aligned;
pub use artifact::{Artifact, Artifacts};
#[doc(hidden)]
pub use engine::GroupWriter;
pub use engine::{Binding, Engine, Handle};
pub use entry::{Entry, EntryPoint, OverridesOf};
#[doc(hidden)]
pub use interface::InterfaceParts;
pub use interface::{
    EntryPointInfo, GroupLayout, ImmediatesInfo, Interface, OverrideInfo, Resource, Slot, Symbol,
    UNSIZED_ARRAY_LENGTH, Usage, Varying,
};
pub use slot::{SlotClass, SlotRole};
pub use variants::VariantError;
#[doc(hidden)]
pub use vertex::field_attribute;
pub use vertex::{Attribute, AttributeType, Vertex, VertexFormat};
pub use vocabulary::{
    Access, Count, Dimension, ResourceKind, SampleKind, SamplerKind, Scalar, Stage, Stages,
    StorageFormat, StorageTextureType, Target, TextureType,
};

/// Includes the bindings that `shader_build::compile()` wrote: one module for each shader.
///
/// Write it inside a module, as `mod shaders { shader_runtime::include_shaders!(wgpu_31); }`.
/// The argument is the game's version of wgpu: `wgpu_29`, `wgpu_30` or `wgpu_31`.
/// With no argument nothing names wgpu, and groups hold the handles of any [`Engine`].
#[macro_export]
macro_rules! include_shaders {
    () => {
        $crate::__include_bindings!("shaders.rs");
    };
    (wgpu_29) => {
        $crate::__include_wgpu_29!();
    };
    (wgpu_30) => {
        $crate::__include_wgpu_30!();
    };
    (wgpu_31) => {
        $crate::__include_wgpu_31!();
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "give `include_shaders!` one of `wgpu_29`, `wgpu_30` and `wgpu_31`, or nothing without wgpu"
        );
    };
}

/// With [`__no`], how a library's bindings tell another crate's which engine they are for.
#[doc(hidden)]
#[macro_export]
macro_rules! __yes {
    (then { $($first:tt)* } else { $($second:tt)* }) => { $($first)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __no {
    (then { $($first:tt)* } else { $($second:tt)* }) => { $($second)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __include_bindings {
    ($file:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "add a build.rs that calls `shader_build::compile()`"),
            "/shader-build/",
            $file
        ));
    };
}

/// Declares a macro that includes the bindings for one version of wgpu, or asks for its feature.
macro_rules! includers {
    ($($name:ident $feature:literal $file:literal,)*) => {$(
        #[cfg(feature = $feature)]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
            () => {
                $crate::__include_bindings!($file);
            };
        }

        #[cfg(not(feature = $feature))]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
            () => {
                ::core::compile_error!(::core::concat!(
                    "turn on the feature `", $feature, "` of `shader-runtime`"
                ));
            };
        }
    )*};
}
includers! {
    __include_wgpu_29 "wgpu-29" "shaders_wgpu_29.rs",
    __include_wgpu_30 "wgpu-30" "shaders_wgpu_30.rs",
    __include_wgpu_31 "wgpu-31" "shaders_wgpu_31.rs",
}
