//! From entry points to wgpu's shader modules: our SPIR-V where the device takes it, else WGSL.

use std::borrow::Cow;

use super::super::reload::{Code, Version};
use super::super::{compat, wgpu};
use super::overrides::declares_override;
use super::stages::Loadable;
use crate::artifact::ArtifactList;
use crate::{
    Artifact, Artifacts, Entry, EntryPoint, EntryPointInfo, Interface, Target, directives, pieces,
};

/// The artifacts of a shader that wgpu can take.
#[derive(Clone, Copy, Debug)]
pub struct Sources {
    wgsl: Option<ArtifactList>,
    spirv: Option<ArtifactList>,
}

#[doc(hidden)]
impl Sources {
    pub const fn new<S>(wgsl: Option<&Artifacts<S>>, spirv: Option<&Artifacts<S>>) -> Self {
        const fn list<S>(artifacts: Option<&Artifacts<S>>) -> Option<ArtifactList> {
            match artifacts {
                Some(artifacts) => Some(artifacts.list()),
                None => None,
            }
        }
        Self { wgsl: list(wgsl), spirv: list(spirv) }
    }

    pub(super) fn without_spirv(self) -> Self {
        Self { spirv: None, ..self }
    }
}

/// An [`Entry`] that has forgotten its type.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    interface: &'static Interface,
    index: usize,
    sources: Sources,
    variant: usize,
    key: u128,
    /// The entry point and its variant, for errors.
    description: String,
    constants: Vec<(&'static str, f64)>,
    pub workgroup_size: [u32; 3],
}

impl Stage {
    pub fn new<E: Loadable>(entry: &Entry<E>) -> Self {
        Self::from_sources(entry, E::SOURCES)
    }

    pub fn from_sources<E: EntryPoint>(entry: &Entry<E>, sources: Sources) -> Self {
        Self {
            interface: E::INTERFACE,
            index: E::INDEX,
            sources: if entry.is_built_ahead() { sources } else { sources.without_spirv() },
            key: entry.key(),
            description: entry.describe(),
            variant: entry.variant,
            constants: entry.overrides.iter().map(|(info, value)| (info.key, *value)).collect(),
            workgroup_size: entry.workgroup_size(),
        }
    }

    pub fn info(&self) -> &'static EntryPointInfo {
        &self.interface.entry_points[self.index]
    }

    pub fn label(&self) -> String {
        format!("{}::{}", self.interface.name, self.info().name)
    }

    /// Names the entry points of `stages`, and their variants.
    pub fn describe(stages: &[Self]) -> String {
        stages.iter().map(|it| it.description.as_str()).collect::<Vec<_>>().join(" and ")
    }

    fn artifacts(&self, target: Target) -> Option<ArtifactList> {
        match target {
            Target::Wgsl => self.sources.wgsl,
            // Its overrides are baked in at their defaults.
            _ => self.sources.spirv.filter(|_| self.constants.is_empty()),
        }
    }
}

/// The stages of one pipeline, each with the artifact that serves it on one device.
pub(super) struct Program {
    pub target: Target,
    stages: Vec<(Stage, &'static Artifact, &'static str)>,
}

impl Program {
    pub fn new(device: &wgpu::Device, stages: Vec<Stage>) -> Result<Self, String> {
        let passes_through = device.features().contains(wgpu::Features::PASSTHROUGH_SHADERS)
            && device.adapter_info().backend == wgpu::Backend::Vulkan;
        let lacking = |target| stages.iter().find(|stage| stage.artifacts(target).is_none());
        let target = match (lacking(Target::SpirvWgpu), lacking(Target::Wgsl)) {
            (None, _) if passes_through => Target::SpirvWgpu,
            (_, None) => Target::Wgsl,
            (_, Some(stage)) => {
                return Err(format!(
                    "`{}` is built only for `spirv-wgpu`, which needs Vulkan, \
                 `Features::PASSTHROUGH_SHADERS`, and a pipeline whose other stage has that target \
                 and no overrides; add \"wgsl\" to its `targets`",
                    stage.interface.name
                ));
            }
        };
        let with_artifact = |stage: Stage| {
            let found =
                stage.artifacts(target).and_then(|all| all.find(stage.variant, stage.index));
            let Some((artifact, symbol)) = found else {
                return Err(format!("`{}` is left out of this variant", stage.label()));
            };
            Ok((stage, artifact, symbol.name.to_str().expect("names are UTF-8")))
        };
        Ok(Self {
            target,
            stages: stages.into_iter().map(with_artifact).collect::<Result<_, _>>()?,
        })
    }

    /// What was built into the game, for hot reload to follow.
    pub fn code(&self) -> Vec<Code> {
        let code = |(stage, artifact, _): &(Stage, &Artifact, _)| Code {
            origin: stage.interface.origin,
            variant: stage.variant,
            target: self.target,
            stage: stage.info().stage,
            entry_point: stage.info().name,
            version: Version {
                bytes: artifact.bytes(),
                groups: match stage.info().used_groups {
                    [all] => *all,
                    each => each[stage.variant],
                },
            },
        };
        self.stages.iter().map(code).collect()
    }

    /// One module for each stage, from that stage's `code`, and a bit for each group that they use.
    pub fn load(
        &self,
        device: &wgpu::Device,
        code: &[Version],
    ) -> Result<(Vec<Module>, u8), String> {
        let (mut modules, mut used) = (Vec::<Module>::new(), 0);
        for ((stage, artifact, entry_point), version) in self.stages.iter().zip(code) {
            let (mut bytes, mut groups) = (Cow::from(version.bytes), version.groups);
            let mut earlier = modules.iter().zip(code).find(|(_, it)| it.bytes == version.bytes);
            if bytes.starts_with(pieces::HEADER.as_bytes()) {
                let chosen =
                    pieces::select(&String::from_utf8_lossy(&bytes), stage.key, entry_point)?;
                (bytes, groups, earlier) = (chosen.wgsl.into_bytes().into(), chosen.groups, None);
            }
            let raw = match earlier {
                Some((module, _)) => module.raw.clone(),
                None if self.target == Target::Wgsl => compile(device, stage, &bytes),
                None => pass_through(device, stage, artifact, &bytes),
            };
            // wgpu refuses a value for an override that this variant leaves out.
            let mut constants = stage.constants.clone();
            constants.retain(|(key, _)| declares_override(&String::from_utf8_lossy(&bytes), key));
            modules.push(Module { raw, stage: stage.info().stage, entry_point, constants });
            used |= groups;
        }
        Ok((modules, used))
    }
}

pub(super) struct Module {
    pub raw: wgpu::ShaderModule,
    pub stage: crate::Stage,
    pub entry_point: &'static str,
    pub constants: Vec<(&'static str, f64)>,
}

impl Module {
    pub fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

/// The text of a `wgsl` artifact as this version of wgpu takes it.
///
/// An older wgpu refuses some `enable` directives that a later one asks for, and this takes them
/// out. The artifacts in the bindings are in that form already, so it is for those read from files.
pub fn adapt_wgsl(artifact: &[u8]) -> String {
    let mut bytes = artifact.to_vec();
    directives::remove(&mut bytes, compat::IMPLIED_EXTENSIONS);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn compile(device: &wgpu::Device, stage: &Stage, bytes: &[u8]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(adapt_wgsl(bytes).into());
    let label = Some(stage.interface.name);
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
}

fn pass_through(
    device: &wgpu::Device,
    stage: &Stage,
    artifact: &Artifact,
    bytes: &[u8],
) -> wgpu::ShaderModule {
    let (words, _) = bytes.as_chunks();
    let names = artifact.usage().entry_points.iter().map(|symbol| symbol.name.to_string_lossy());
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        label: Some(stage.interface.name),
        spirv: Some(Cow::Owned(words.iter().map(|word| u32::from_le_bytes(*word)).collect())),
        ..compat::passthrough(names, stage.workgroup_size.into())
    };
    // SAFETY: shader-build wrote this SPIR-V for the layout that the same bindings describe, and
    // the game chose to trust it when it asked its device for `PASSTHROUGH_SHADERS`.
    unsafe { device.create_shader_module_passthrough(descriptor) }
}
