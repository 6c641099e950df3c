//! Compiles a game's shaders from `build.rs`, and generates typed Rust bindings for them.
//!
//! ```no_run
//! // build.rs
//! shader_build::compile();
//! ```
//!
//! Every WGSL, WESL, GLSL, HLSL or SPIR-V file with an entry point under `shaders/` is built in
//! parallel, through a cache, for the targets that `[package.metadata.shaders]` names.
//! `shader_runtime::include_shaders!` brings the result into the game. [`Config`] offers the same
//! settings as a builder.

mod back;
mod bindings;
mod build_script;
#[allow(missing_docs, reason = "reached from outside only through `driver`")]
mod config;
#[doc(hidden)]
pub mod driver;
mod front;
mod ir;
mod model;
mod reflect;
mod spirv;
mod tools;
mod unit;

pub use build_script::Compiled;
pub use config::{Config, ShaderConfig};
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
