//! Building and editing naga's IR, and the passes that several targets share.

pub mod block_layout;
pub mod edit;
pub mod features;
pub mod marks;
pub mod naga_words;
pub mod passes;
pub mod stand_ins;

pub use edit::{Program, Refusal};

/// A module that naga has validated.
pub struct Ir {
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
    /// Capabilities that it is valid under. None of them is needless.
    pub capabilities: naga::valid::Capabilities,
}

/// A transformation of naga's IR, or a check that only refuses.
pub type Pass = fn(&mut Program) -> Result<(), Refusal>;
