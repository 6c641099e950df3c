//! What a game links: typed handles, shader interfaces as constant data, and hot reload.

mod artifact;
pub mod buffer;
pub mod data;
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
#[cfg(feature = "wgpu-31")]
pub mod wgpu_31;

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
/// With no argument nothing names wgpu, and groups hold the handles of any [`Engine`].
#[macro_export]
macro_rules! include_shaders {
    () => {
        $crate::__include_bindings!("shaders.rs");
    };
    (wgpu_31) => {
        $crate::__include_wgpu_31!();
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write `include_shaders!(wgpu_31)`, or `include_shaders!()` without wgpu"
        );
    };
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

#[cfg(feature = "wgpu-31")]
#[doc(hidden)]
#[macro_export]
macro_rules! __include_wgpu_31 {
    () => {
        $crate::__include_bindings!("shaders_wgpu_31.rs");
    };
}

#[cfg(not(feature = "wgpu-31"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __include_wgpu_31 {
    () => {
        ::core::compile_error!("turn on the feature `wgpu-31` of `shader-runtime`");
    };
}
