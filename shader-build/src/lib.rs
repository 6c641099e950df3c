//! Compiles a game's shaders from `build.rs`, and generates typed Rust bindings for them.
//!
//! ```no_run
//! // build.rs
//! shader_build::compile();
//! ```
//!
//! Every WGSL, WESL, GLSL, HLSL, Slang or SPIR-V file with an entry point under `shaders/` is built in
//! parallel, through a cache, for the targets that `[package.metadata.shaders]` names.
//! `shader_runtime::include_shaders!` brings the result into the game. [`Config`] offers the same
//! settings as a builder.
//!
//! For a program of your own, such as an asset pipeline, [`session`] builds any tree of shaders, and
//! [`model`] describes what came out.
#![cfg_attr(
    not(all(
        feature = "spirv-in",
        feature = "spirv-out",
        feature = "msl-out",
        feature = "hlsl-out",
        feature = "glsl-out"
    )),
    allow(unused, reason = "the languages and targets that are off leave shared code unused")
)]

// The crate is a compiler in layers, and each module uses only those listed before it.
//
// A front end turns one variant of a shader into a `Unit`: its interface, and its code in each form
// that its language can give (its own text, SPIR-V, naga's IR). A back end takes the form that is
// nearest to its target. So where glslang or DXC writes the target itself, that output is the
// artifact, and naga translates only for the rest. Front ends and back ends are pure functions of
// what they are handed, which is what lets `session` cache them.

mod sort;

#[doc(hidden)]
pub mod parallel;

pub mod model;

mod tools;

mod ir;

mod unit;

mod reflect;

#[cfg(any(feature = "spirv-in", feature = "spirv-out"))]
mod spirv;

mod front;

mod back;

mod bindings;

mod config;

pub mod session;

mod build_script;

pub use build_script::Compiled;
pub use config::{Config, FileConfig, ShaderConfig};
pub use model::browser::Browser;
pub use model::diagnostic::{Diagnostic, Error, Level};
pub use model::settings::{Optimize, Value};
pub use shader_runtime::{Stage, Target};

/// Compiles the package's shaders from its build script, with the settings in its `Cargo.toml`.
///
/// Every broken shader is reported, and the build fails. Cargo is told to run the script again
/// when a shader, a file that one reads, the set of shaders or a setting changes.
pub fn compile() {
    Config::new().compile();
}

/// Tells cargo to run the build script again when any file of the package changes.
///
/// That is what cargo does for a script that prints no `rerun-if` line, and [`compile`] prints some.
/// So a script with other work, whose inputs it does not name, calls this too. A new file directly
/// beside `Cargo.toml` may go unseen: cargo watches a folder only whole, with its `target` and `.git`.
pub fn rerun_if_package_changes() {
    build_script::rerun_if_package_changes();
}
