//! How the variants of a shader differ in what they declare.

use serde::{Deserialize, Serialize};
use shader_runtime::Stage;

use super::condition::{Condition, Key};
use super::interface::{Interface, Varying};

/// A shader has this only if its variants do differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shapes {
    /// Whether the shader's own interface serves every variant. If not, it has only the first form
    /// of each declaration.
    pub has_union: bool,
    /// Every form of every resource, block of immediates and struct. It has no entry points.
    pub all: Interface,
    /// Each form of each declaration.
    pub forms: Vec<Form>,
    /// The sets of variants that declare exactly the same. Empty if they are too many to name.
    pub named: Vec<Shape>,
}

/// One way in which something is declared, and the variants that declare it so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// Says all that Rust assumes about it.
    pub words: String,
    pub when: Condition,
    pub what: Declared,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Declared {
    /// Its index in [`Shapes::all`], and the binding of its sampler if it is a combined one.
    Resource(usize, Option<u32>),
    /// Its index in [`Shapes::all`].
    Immediates(usize),
    /// Its signature.
    Struct(String),
    /// `buffer` is equal for those that are declared together.
    Input { entry_point: (Stage, String), buffer: usize, per_instance: bool, varying: Box<Varying> },
    /// An entry point, an output or a feature.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub when: Condition,
    /// Those of its variants that the build has compiled.
    pub keys: Vec<Key>,
    pub interface: Interface,
}
