//! From entry points to wgpu's shader modules: our SPIR-V where the device takes it, else WGSL.

use std::borrow::Cow;

use super::super::reload::{Code, Version};
use super::super::{compat, wgpu};
use super::layout::Description;
use super::stages::{GroupsOf, Loadable};
use crate::artifact::ArtifactList;
use crate::{Artifact, Artifacts, Entry, EntryPoint, EntryPointInfo, Interface, Target, pieces};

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
            modules.push(Module { raw, entry_point, constants });
            used |= groups;
        }
        Ok((modules, used))
    }
}

pub(super) struct Module {
    pub raw: wgpu::ShaderModule,
    pub entry_point: &'static str,
    pub constants: Vec<(&'static str, f64)>,
}

fn compile(device: &wgpu::Device, stage: &Stage, bytes: &[u8]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(String::from_utf8_lossy(bytes));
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

/// Whether `wgsl` has `override key`, or `@id(key)` for a key that is a number.
fn declares_override(wgsl: &str, key: &str) -> bool {
    let is_id = key.parse::<u32>().is_ok();
    let code = without_comments(wgsl);
    let is_separator = |c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '_');
    let words = || code.split(is_separator).filter(|word| !word.is_empty());
    if is_id {
        // An id may be any constant expression, which counts as a match.
        let ids = code.split('@').filter_map(|after| after.trim_start().strip_prefix("id"));
        let mut ids = ids.filter_map(|id| id.trim_start().strip_prefix('(')?.split(')').next());
        ids.any(|id| id.trim() == key || id.trim().parse::<u32>().is_err())
    } else {
        words().zip(words().skip(1)).any(|pair| pair == ("override", key))
    }
}

fn without_comments(wgsl: &str) -> String {
    let (mut code, mut rest, mut depth) = (String::new(), wgsl, 0_usize);
    while let Some(c) = rest.chars().next() {
        let (skipped, kept) = match rest.as_bytes() {
            [b'/', b'/', ..] if depth == 0 => (rest.find('\n').unwrap_or(rest.len()), ' '),
            [b'/', b'*', ..] => {
                depth += 1;
                (2, ' ')
            }
            [b'*', b'/', ..] if depth > 0 => {
                depth -= 1;
                (2, ' ')
            }
            _ => (c.len_utf8(), if depth > 0 { ' ' } else { c }),
        };
        code.push(kept);
        rest = &rest[skipped..];
    }
    code
}

/// An entry point as wgpu's own objects, for a pipeline that is put together by hand, such as one
/// with a mesh shader. Such a pipeline does not follow hot reload.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedEntry {
    /// For a stage's `module`.
    pub module: wgpu::ShaderModule,
    /// For a stage's `entry_point`.
    pub entry_point: &'static str,
    /// For a stage's `compilation_options`.
    pub constants: Vec<(&'static str, f64)>,
    /// The groups and immediates of its shader.
    pub layout: wgpu::PipelineLayout,
}

impl LoadedEntry {
    /// Loads `entry` on `device`.
    ///
    /// # Panics
    /// If its variant leaves it out, or it is built only for `spirv-wgpu` and the device cannot take
    /// that.
    #[track_caller]
    pub fn new<E: Loadable>(device: &wgpu::Device, entry: Entry<E>) -> Self {
        let stage = Stage::new(&entry);
        let declared = Description::of::<(GroupsOf<E>, E::Immediates)>();
        let (layout, _) = declared.layout(device, &stage.label(), u8::MAX);
        let program = Program::new(device, vec![stage]);
        let loaded = program.and_then(|it| it.load(device, &[it.code()[0].version]));
        let Module { raw, entry_point, constants } = match loaded {
            Ok((mut modules, _)) => modules.remove(0),
            Err(reason) => panic!("cannot use {}: {reason}", entry.describe()),
        };
        Self { module: raw, entry_point, constants, layout }
    }
}

#[cfg(test)]
mod tests {
    use super::declares_override;

    #[test]
    fn overrides_are_found_by_name_or_id_and_not_in_comments() {
        let wgsl = "override gain: f32;\n@id( 7 ) override b = 1;\n\
                    // override line\n/* /* */ override block @id(8) */ const gains = 2;";
        let found = |key| declares_override(wgsl, key);
        assert_eq!(["gain", "7"].map(found), [true; 2]);
        assert_eq!(["gains", "line", "block", "8"].map(found), [false; 4]);
    }
}
