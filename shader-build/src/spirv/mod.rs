//! SPIR-V, whoever wrote it: glslang, DXC, naga, or the unknown maker of a user's `.spv` file.
//!
//! All of it is held in one type, [`module::Module`]: the instructions in their order, with rspirv's
//! enums for opcodes and the operands left as plain words. Splitting words into a module judges
//! nothing and loses nothing, so what is not edited is written back byte for byte. rspirv's own
//! data structures promise neither, and its parser is too slow to run on all that naga writes.
//!
//! A module from outside first goes through `check`, which does run that parser. Later code may
//! then index an instruction's operands as the grammar has them, and follow types by recursion.
//! `reflect` reads such a module for its interface, and `lift` turns it into naga's IR for the
//! targets that its own compiler cannot write. Those two build on `module`, and never the reverse.

#[cfg(feature = "spirv-in")]
pub mod check;
pub mod debug_info;
#[cfg(feature = "spirv-in")]
mod evaluate;
#[cfg(feature = "spirv-in")]
pub mod lift;
pub mod module;
#[cfg(feature = "spirv-in")]
pub mod reflect;
#[cfg(test)]
pub mod testing;
