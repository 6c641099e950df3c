//! One shader's settings, its variants, and how often its front end must run.

use shader_runtime::Target;

use super::discover::Candidate;
use super::variants;
use crate::config::Project;
use crate::front;
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Options, Settings};
use crate::model::shader::Language;

pub struct Resolved {
    pub language: Language,
    /// Before any `target` scope.
    pub settings: Settings,
    /// Those of each target whose scopes change them.
    pub target_settings: Vec<(Target, Settings)>,
    pub variants: Vec<Defines>,
}

/// Targets that read the source alike, so that one run of the front end a variant serves them all.
pub struct Run {
    pub targets: Vec<Target>,
    /// Without what only back ends read.
    pub settings: Settings,
    /// As [`front::reads_apart`] says.
    pub is_apart: bool,
}

impl Resolved {
    pub fn new(
        project: &Project,
        candidate: &Candidate,
        language: Language,
    ) -> Result<Self, Problem> {
        let name = candidate.parted_from.as_ref().unwrap_or(&candidate.name);
        let settings = project.rules.resolve(name, language, None)?;
        let mut target_settings = Vec::new();
        for &target in
            project.rules.scoped_targets.iter().filter(|it| settings.targets.contains(it))
        {
            let own = project.rules.resolve(name, language, Some(target))?;
            target_settings.extend((own != settings).then_some((target, own)));
        }
        Ok(Self {
            language,
            variants: variants::list(name, language, &settings)?,
            settings,
            target_settings,
        })
    }

    pub fn settings_for(&self, target: Target) -> &Settings {
        let own = self.target_settings.iter().find(|(it, _)| *it == target);
        own.map_or(&self.settings, |(_, settings)| settings)
    }

    pub fn runs(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for &target in &self.settings.targets {
            let settings = for_front_end(self.settings_for(target).clone(), self.language);
            let is_apart = front::reads_apart(self.language, target);
            match runs.iter_mut().find(|run| run.is_apart == is_apart && run.settings == settings) {
                Some(run) => run.targets.push(target),
                None => runs.push(Run { targets: vec![target], settings, is_apart }),
            }
        }
        runs
    }
}

impl Run {
    /// A define in a target's scope takes the place of the axis of that name.
    pub fn defines(&self, variant: &Defines) -> Defines {
        let mut defines = variant.clone();
        defines.extend(self.settings.defines.clone());
        defines
    }
}

/// Resets what the front end of `language` does not read, so that it parts no two targets.
fn for_front_end(mut settings: Settings, language: Language) -> Settings {
    settings.audience = Default::default();
    let options = &mut settings.options;
    (options.bounds_checks, options.zero_workgroup_memory) = (false, false);
    (options.flip_y, options.argument_buffers) = (false, false);
    match language {
        Language::Wgsl => {
            *options = Options { debug_info: options.debug_info, ..Options::default() }
        }
        Language::Glsl | Language::Spirv | Language::Slang => options.compilers.dxc_args.clear(),
        Language::Hlsl => options.compilers.glslang_args.clear(),
    }
    settings
}
