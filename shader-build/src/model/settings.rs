//! The settings of one shader, after every table and flag has had its say.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use shader_runtime::{Stage, Target};

use super::browser::Audience;
pub use super::value::Value;

/// One shader's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// Sorted.
    pub targets: Vec<Target>,
    /// Those that are the same in every variant.
    pub defines: Defines,
    /// The values that each axis takes.
    pub variants: BTreeMap<String, Vec<Value>>,
    /// A combination that agrees with all of one of these is not built.
    pub(crate) skip_variants: Vec<Defines>,
    /// If there are any, these are the combinations that are built ahead.
    pub(crate) only_variants: Vec<Defines>,
    /// The axes that the `wgsl` target leaves for the game to choose.
    pub run_time_variants: BTreeSet<String>,
    /// The entry points of a plain `.hlsl` file.
    pub(crate) entry_points: BTreeMap<String, Stage>,
    /// Notes by `name` or `Struct.member`, each as it would follow `// shader-build:`.
    pub(crate) notes: BTreeMap<String, Vec<String>>,
    /// The keys of `notes` that were set for this shader by name, and so must match something.
    pub(crate) required_notes: BTreeSet<String>,
    pub(crate) options: Options,
    pub(crate) audience: Audience,
}

/// Values by the names of their defines.
pub type Defines = BTreeMap<String, Value>;

/// What the back ends read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub bounds_checks: bool,
    pub zero_workgroup_memory: bool,
    /// Negate the clip-space Y in `spirv`.
    pub flip_y: bool,
    /// In `msl`, make each group one argument buffer.
    pub argument_buffers: bool,
    pub hardware: Hardware,
    /// Put the user's files and lines into SPIR-V and DXIL.
    pub debug_info: bool,
    /// Without it, each compiler does what it does by default.
    pub optimize: Option<Optimize>,
    /// What glslang, DXC and slangc are told.
    pub compilers: Compilers,
}

/// What SPIR-V and DXIL are optimized for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Optimize {
    /// The code stays as near to its source as it can.
    None,
    /// The time that it takes to run.
    Speed,
    /// The size of the artifact, which also loses its names.
    Size,
}

impl Optimize {
    pub(crate) const ALL: &[Self] = &[Self::None, Self::Speed, Self::Size];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Speed => "speed",
            Self::Size => "size",
        }
    }
}

/// The settings of the outside compilers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compilers {
    /// The broadest scope's come first. A folder after `-I` is the name of a package.
    pub dxc_args: Vec<String>,
    /// As `dxc_args`.
    pub glslang_args: Vec<String>,
    /// As `dxc_args`.
    pub slangc_args: Vec<String>,
    /// What is added to the numbers of `b`, `t`, `s` and `u` registers to give their bindings.
    pub register_shifts: Option<[u32; 4]>,
    /// The lowest shader model that is tried.
    pub shader_model: Option<Version>,
    /// The lowest version of Vulkan that is tried.
    pub vulkan_version: Option<Version>,
    /// The year that names a version of HLSL.
    pub hlsl_version: Option<u32>,
    /// Without it, they are on where the code names one.
    pub enable_16bit_types: Option<bool>,
}

/// The most that the user's hardware has. What is not stated has no limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hardware {
    pub shader_model: Option<Version>,
    pub metal: Option<Version>,
    /// 3.0, 3.1 or 3.2.
    pub glsl_es: Option<Version>,
    pub spirv: Option<Version>,
    /// Names of DXIL flags, wgpu features and SPIR-V capabilities.
    pub features: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(pub u8, pub u8);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
