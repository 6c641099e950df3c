//! Plain data: what a build says about each shader.
//!
//! A [`Shader`] has two halves. Its [`Interface`] is what the source declares (entry points,
//! resources, struct layouts) in words that belong to no language and no target. Each of its
//! [`Artifact`]s is one file for one target, and the artifact's [`Usage`] says where those
//! declarations ended up: the names of the entry points there, and the [`Slot`] of each resource.
//!
//! This is the only description of a shader. The Rust bindings, `manifest.json`, `cargo shader
//! reflect` and hot reload's check that an edit fits the running game are all made from it.
//!
//! Nothing here holds an absolute path or a time, so it can be cached and shared between machines.
//! A file is named by a [`SourcePath`], which starts at a folder that the settings name.

pub(crate) mod browser;
pub(crate) mod condition;
pub(crate) mod diagnostic;
pub(crate) mod interface;
pub(crate) mod meshes;
pub(crate) mod needs;
mod place;
pub(crate) mod problem;
pub(crate) mod settings;
pub(crate) mod shader;
pub(crate) mod shapes;
pub(crate) mod source;
pub(crate) mod space;
pub(crate) mod stamp;
mod value;
pub(crate) mod view;
pub(crate) mod words;

pub use interface::*;
pub use needs::{Feature, LaterWgpu};
pub use place::{Place, Root, SourcePath};
pub use settings::{Defines, Settings};
pub use shader::*;
pub use words::Kind;
