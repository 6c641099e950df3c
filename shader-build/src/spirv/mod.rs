//! SPIR-V that another compiler wrote.

pub mod lift;
pub mod reflect;
