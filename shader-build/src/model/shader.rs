//! A built shader: all that bindings, manifests and hot reload are made from.

use serde::{Deserialize, Serialize};
use shader_runtime::{SlotClass, SlotRole, Stage, Target};

use super::interface::Interface;
use super::settings::{Defines, Settings};
use super::source::SourcePath;

/// It says nothing of the artifacts' bytes, so most edits to a body leave it as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shader {
    /// Its path under `dir`, with `/`, less extensions.
    pub name: String,
    pub language: Language,
    /// Its own files: one, or one a stage.
    pub files: Vec<ShaderFile>,
    pub settings: Settings,
    /// The union over its stages and variants.
    pub interface: Interface,
    /// A shader with no axes has one, with no values.
    pub variants: Vec<Variant>,
    pub artifacts: Vec<Artifact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// WGSL and WESL.
    Wgsl,
    Glsl,
    Hlsl,
    Spirv,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShaderFile {
    pub path: SourcePath,
    /// The stage that its extension names.
    pub stage: Option<Stage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub values: Defines,
    /// Indices into [`Shader::artifacts`]. Variants that come out the same share them.
    pub artifacts: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Artifact {
    pub target: Target,
    /// Under the output folder, with `/`.
    pub path: String,
    pub usage: Usage,
}

/// How an artifact is called.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub entry_points: Vec<ArtifactEntryPoint>,
    /// What it needs, in the target's own names, sorted.
    pub features: Vec<String>,
    /// The lowest version of the target's language that holds it, such as `2.1`.
    pub version: Option<String>,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArtifactEntryPoint {
    /// Its name in the artifact.
    pub name: String,
    /// Its name in the [`Interface`].
    pub source_name: String,
    pub stage: Stage,
    /// For `hlsl` and `dxil`, such as `cs_6_2`.
    pub profile: Option<String>,
    /// In this variant. Zeros outside the stages that have workgroups.
    pub workgroup_size: [u32; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The user's name for the resource, or ours for what the compiler added.
    pub name: String,
    pub role: SlotRole,
    /// The declared group and binding that it serves.
    pub resource: Option<(u32, u32)>,
    pub class: SlotClass,
    /// The set, group or register space. For a member of an argument buffer, that buffer's index.
    pub space: u32,
    /// The binding, register, index or unit. For a member of an argument buffer, its id.
    pub index: u32,
    /// Its name in the artifact, where a driver binds by name.
    pub symbol: Option<String>,
}
