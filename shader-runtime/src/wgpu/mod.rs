//! Everything that names wgpu: typed textures, buffers, groups and pipelines.
//!
//! This folder is compiled once for each version of wgpu that is turned on. So nothing in it names
//! a version or starts a path into it with `crate`: `wgpu` and `compat` come from the module that
//! mounts it, and `compat/` has a file for each version with all that differs.

mod buffer;
mod errors;
mod group;
mod indirect;
mod pass;
mod pipeline;
mod reload;
mod requirements;
mod texture;
mod vertex;

pub use buffer::*;
pub use group::{Group, GroupAt, GroupOptions, VariantGroup};
pub use indirect::{Command, Dispatch, Draw, DrawIndexed, Indirect};
pub use pass::{DrawPass, Pass};
pub use pipeline::*;
pub use reload::reload;
pub use requirements::Requirements;
pub use texture::*;
pub use vertex::{IndexType, Indices, Vertices};

use super::compat;
/// The version of wgpu that this module is for.
pub use super::compat::wgpu;

/// What only generated code names.
#[doc(hidden)]
pub mod glue {
    pub use super::compat::IMPLIED_EXTENSIONS;
    pub use super::group::{GroupWriter, group_layout};
    pub use super::pipeline::load::Sources;
    pub use super::pipeline::needs::{Gap, Immediates, SetsGroup, Uses};
    pub use super::pipeline::stages::{
        AnyOf, Center, Centroid, Either, Flat, Joins, Linear, Perspective, Reads, Sample, Writes,
    };
    pub use super::pipeline::used::{Unused, Used};
    pub use super::pipeline::variant::{ComputeStage, FragmentStage, VertexStage};
}
