//! What a target is given, and what it gives.

use crate::model::browser::Objection;
use crate::model::interface::Interface;
use crate::model::settings::Options;
use crate::model::shader::{Language, Usage};
use crate::tools::Tools;

/// All that a back end may read beside the unit. The cache key covers `language`, `options`, the
/// version of the outside compiler, and the resources and immediates of `interface` less their places and docs.
pub struct Job<'a> {
    pub language: Language,
    /// The union over the shader's variants, so that all of them get the same slots. Where they
    /// have none, it is this variant's own.
    pub interface: &'a Interface,
    pub options: &'a Options,
    pub tools: &'a Tools,
}

/// One artifact.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Output {
    pub usage: Usage,
    /// Only `wgsl` has any.
    pub objections: Vec<Objection>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn new(usage: Usage, bytes: Vec<u8>) -> Self {
        Self { usage, objections: Vec::new(), bytes }
    }
}
