//! A built shader: all that bindings, manifests and hot reload are made from.

use serde::{Deserialize, Serialize};
use shader_runtime::{SlotClass, SlotRole, Stage, Target};

use super::interface::Interface;
use super::needs::LaterWgpu;
use super::settings::{Defines, Settings, Value};
use super::shapes::Shapes;
use super::source::SourcePath;

/// A built shader. It says nothing of the artifacts' bytes, so most edits to a body leave it as it
/// was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shader {
    /// Its path under `dir`, with `/`, less extensions.
    pub name: String,
    /// What it is written in.
    pub language: Language,
    /// Its own files: one, or one a stage.
    pub files: Vec<ShaderFile>,
    /// What it was built with, before any `target` scope.
    pub settings: Settings,
    /// Those of each target whose scopes change them.
    pub(crate) target_settings: Vec<(Target, Settings)>,
    /// All that any of its stages declares, in any variant and for any target. Where variants
    /// declare one thing in different ways, it has the first of them.
    pub interface: Interface,
    /// The interfaces of single variants and artifacts that differ from that, each stored once.
    pub interfaces: Vec<Interface>,
    pub(crate) shapes: Option<Shapes>,
    /// Those that were built ahead. A shader with no axes has one, with no values.
    pub variants: Vec<Variant>,
    /// Those of every variant and target.
    pub artifacts: Vec<Artifact>,
}

impl Shader {
    /// What it was built with for `target`.
    pub fn settings_for(&self, target: Target) -> &Settings {
        let own = self.target_settings.iter().find(|(it, _)| *it == target);
        own.map_or(&self.settings, |(_, settings)| settings)
    }

    /// Whether [`interface`](Self::interface) serves every variant. If not, use each one's own.
    pub fn has_common_interface(&self) -> bool {
        self.shapes.as_ref().is_none_or(|shapes| shapes.has_union)
    }

    /// Each declaration that only some variants have, in words, with the values that those have.
    pub fn variant_declarations(&self) -> Vec<[String; 2]> {
        let space = super::space::Space::new(&self.settings);
        let forms = self.shapes.iter().flat_map(|shapes| &shapes.forms);
        let partial = forms.filter(|form| form.when.mask() != 0);
        partial.map(|form| [form.words.clone(), space.describe(&form.when)]).collect()
    }

    /// Keeps the file of each declaration, but not where it stands there, which any edit moves.
    pub(crate) fn forget_spans(&mut self) {
        self.all_interfaces().for_each(Interface::forget_spans);
    }

    /// Leaves each constant with no components, and gives those that they had.
    pub(crate) fn take_constant_values(&mut self) -> Vec<Vec<Value>> {
        let constants = self.all_interfaces().flat_map(|interface| &mut interface.constants);
        constants.map(|constant| std::mem::take(&mut constant.components)).collect()
    }

    fn all_interfaces(&mut self) -> impl Iterator<Item = &mut Interface> {
        let of_shapes = self.shapes.iter_mut().flat_map(|shapes| {
            shapes.named.iter_mut().map(|shape| &mut shape.interface).chain([&mut shapes.all])
        });
        of_shapes.chain(&mut self.interfaces).chain([&mut self.interface])
    }

    /// One of [`interfaces`](Self::interfaces) or, with no index, [`interface`](Self::interface).
    pub fn interface_at(&self, index: Option<usize>) -> &Interface {
        index.map_or(&self.interface, |index| &self.interfaces[index])
    }
}

/// What a shader is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// WGSL and WESL.
    Wgsl,
    /// GLSL for Vulkan.
    Glsl,
    /// HLSL, as DXC reads it.
    Hlsl,
    /// A compiled module.
    Spirv,
    /// Slang, as slangc reads it.
    Slang,
}

impl Language {
    pub(crate) const ALL: &[Self] = &[Self::Wgsl, Self::Glsl, Self::Hlsl, Self::Spirv, Self::Slang];

    /// Its name in the settings and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Glsl => "glsl",
            Self::Hlsl => "hlsl",
            Self::Spirv => "spirv",
            Self::Slang => "slang",
        }
    }
}

/// A source file that holds entry points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShaderFile {
    /// Which file.
    pub path: SourcePath,
    /// The stage that `files`, its extension or its `#pragma shader_stage` gives it.
    pub stage: Option<Stage>,
    /// The function that has that stage, where `files` names another than `main`.
    pub entry_point: Option<String>,
}

/// One combination of the values of the axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variant {
    /// The value of each axis.
    pub values: Defines,
    /// What this variant alone declares, for [`Shader::interface_at`].
    pub interface: Option<usize>,
    /// Indices into [`Shader::artifacts`]. Variants that come out the same share them.
    pub artifacts: Vec<usize>,
}

/// One file that a build wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Artifact {
    /// Its format.
    pub target: Target,
    /// Under the output folder, with `/`.
    pub path: String,
    /// What the source declares for this target, in the first variant that has this artifact. It
    /// is for [`Shader::interface_at`].
    pub interface: Option<usize>,
    /// How it is called.
    pub usage: Usage,
}

/// How an artifact is called.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Those that it holds.
    pub entry_points: Vec<ArtifactEntryPoint>,
    /// What it needs, in the target's own names, sorted.
    pub features: Vec<String>,
    /// The lowest version of the target's language that holds it, such as `2.1`.
    pub version: Option<String>,
    /// Where it expects each resource.
    pub slots: Vec<Slot>,
    /// For `wgsl` that the oldest wgpu with bindings cannot be given.
    pub later_wgpu: Option<LaterWgpu>,
}

/// An entry point as an artifact has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArtifactEntryPoint {
    /// Its name in the artifact.
    pub name: String,
    /// Its name in the [`Interface`].
    pub source_name: String,
    /// Its stage.
    pub stage: Stage,
    /// For `hlsl` and `dxil`, such as `cs_6_2`.
    pub profile: Option<String>,
    /// In this variant. Zeros outside the stages that have workgroups.
    pub workgroup_size: [u32; 3],
}

/// A place where an artifact expects the host to bind something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slot {
    /// The user's name for the resource, or ours for what the compiler added.
    pub name: String,
    /// What is bound there.
    pub role: SlotRole,
    /// The declared group and binding that it serves.
    pub resource: Option<(u32, u32)>,
    /// The table or kind of register that `index` counts in.
    pub class: SlotClass,
    /// The set, group or register space. For a member of an argument buffer, that buffer's index.
    pub space: u32,
    /// The binding, register, index or unit. For a member of an argument buffer, its id.
    pub index: u32,
    /// Its name in the artifact, where a driver binds by name.
    pub symbol: Option<String>,
}
