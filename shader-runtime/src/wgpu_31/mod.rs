//! Everything that names wgpu 31: typed textures, buffers, groups and pipelines.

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
/// The version of wgpu that this module is for.
pub use wgpu;

/// What only generated code names.
#[doc(hidden)]
pub mod glue {
    pub use super::group::{GroupWriter, group_layout};
    pub use super::pipeline::load::Sources;
    pub use super::pipeline::needs::{Gap, Immediates, SetsGroup, Uses};
    pub use super::pipeline::stages::{
        AnyOf, Center, Centroid, Either, Flat, Joins, Linear, Perspective, Reads, Sample, Writes,
    };
    pub use super::pipeline::used::{Unused, Used};
    pub use super::pipeline::variant::{ComputeStage, FragmentStage, VertexStage};
}
