//! The programs, by name.

use serde::{Deserialize, Serialize};

/// An outside compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named as the program is")]
pub enum Tool {
    Glslang,
    Dxc,
    SpirvOpt,
    Slangc,
}

impl Tool {
    /// How many there are.
    pub const COUNT: usize = 4;

    /// The environment variable that names it.
    pub fn variable(self) -> &'static str {
        match self {
            Self::Glslang => "SHADER_GLSLANG",
            Self::Dxc => "SHADER_DXC",
            Self::SpirvOpt => "SHADER_SPIRV_OPT",
            Self::Slangc => "SHADER_SLANGC",
        }
    }

    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Glslang => "glslang",
            Self::Dxc => "DXC",
            Self::SpirvOpt => "spirv-opt",
            Self::Slangc => "slangc",
        }
    }
}
