//! Rust types with a shader's exact layout.
//!
//! A field is a plain Rust type wherever one has the right layout, and a type of
//! `shader_runtime::data` elsewhere. Gaps between fields become fields of their own, so that the
//! struct is `Pod`; the runtime's macros keep them out of the user's way.

mod derives;
mod layout;
mod signature;
mod structs;
mod unwritable;

pub use layout::{Types, min_binding_size, scalar_name};
pub use signature::signature;
pub use unwritable::without_unwritable_structs;

/// Where the generated code finds the runtime's types.
const DATA: &str = "::shader_runtime::data";
