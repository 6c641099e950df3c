//! The outside compilers, glslang, DXC, slangc and spirv-opt.
//!
//! They run as programs, so that no user compiles or links them. One run is an `Invocation`: a
//! program, its arguments, the contents of every file that it may read, and the files that it is to
//! write. That is plain data and names no path of this machine, and neither does its `Outcome`. So a
//! run can be cached under the hash of its invocation, or made on another machine. [`Tools::run`] is
//! the only place that starts a compiler, and it never starts two equal runs.
//!
//! A run ends in one of three ways: the compiler accepts the shader, refuses it, or crashes. Only
//! the first is cached, and only the second says anything about the shader. `verdict` tells them
//! apart, and a crash is always the outer error of an [`Answer`].
//!
//! Each compiler has a file that knows its options and reads its log. Callers get [`Message`]s with
//! positions, and a [`Refusal`] that says whether a newer version of the target could help. They
//! never look at a log's words. [`lowest`] is the one search for the oldest version that will do.

mod answer;
mod arguments;
mod cores;
pub mod dxc;
pub mod farm;
mod find;
mod flights;
#[cfg(feature = "spirv-in")]
pub mod glslang;
mod invocation;
mod process;
mod runner;
mod scripts;
#[cfg(feature = "spirv-in")]
pub mod slangc;
pub mod spirv_opt;
mod temporary;
mod tool;
mod verdict;
mod version;
mod vulkan;

pub use self::answer::{Message, Position, Refusal, lowest};
pub use self::arguments::Arguments;
pub use self::cores::Cores;
pub use self::invocation::Invocation;
pub use self::runner::Tools;
pub use self::tool::Tool;
pub use self::vulkan::Environment;
