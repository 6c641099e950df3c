//! Pipelines whose entry points the compiler has checked against each other.
//!
//! Bindings describe each entry point in types (`stages`). Joining two gives a list of what the
//! pipeline needs (`needs`), which makes its layout and checks what `bind` is given. The checks are
//! trait bounds, so `cargo check` shows them, and each trait carries the words for its own mistake.

mod compute;
mod layout;
mod list;
pub(super) mod load;
mod loaded;
mod mesh;
pub(super) mod needs;
mod overrides;
mod render;
mod render_builder;
mod render_state;
pub(super) mod stages;
mod targets;
pub(super) mod used;
pub(super) mod variant;
mod vertex_input;

pub use compute::{ComputePipeline, ComputePipelineBuilder};
pub use load::adapt_wgsl;
pub use loaded::LoadedEntry;
pub use mesh::{MeshPipeline, Meshes};
pub use needs::{Arguments, PerInstance, PerVertex};
pub use render::RenderPipeline;
pub use render_builder::RenderPipelineBuilder;
pub use stages::{
    ComputeShader, Follows, FragmentShader, Loadable, MeshShader, TaskShader, VertexShader,
};
pub use targets::{ColorTargets, DepthFormat};
pub use variant::Runnable;
pub use vertex_input::{Fed, VertexBuffers};

/// Stands for the entry points of a pipeline that has forgotten them.
#[derive(Clone, Copy, Debug)]
pub enum Untyped {}
