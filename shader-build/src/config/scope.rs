//! Where a setting was written, which decides whether it applies and what it wins over.

use shader_runtime::Target;

use super::Selection;
use super::setting::Setting;
use crate::model::problem::Problem;

/// Who set something. Among rules for the same shaders, a later one wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    /// The workspace's table, which gives way to whatever the package says, in any scope.
    Workspace,
    #[default]
    Table,
    BuildScript,
    /// Also wins over rules for fewer shaders.
    Flag,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub authority: Authority,
    /// A name or a glob. With none, it is for every shader.
    pub shaders: Option<String>,
    pub target: Option<Target>,
    /// Higher for a profile than for the one that it inherits from, and 0 outside any.
    pub profile: usize,
    pub by_feature: bool,
    pub by_platform: bool,
    /// Whether it is for another profile, feature or platform than this build's.
    pub is_idle: bool,
}

impl Scope {
    /// Of two settings for a shader, the one with the higher rank wins.
    pub fn rank(&self, shader: &str) -> impl Ord + use<> {
        let reach = match &self.shaders {
            _ if self.authority == Authority::Flag => 3,
            Some(name) if name == shader => 2,
            Some(_) => 1,
            None => 0,
        };
        let conditions = (self.target.is_some(), self.profile, self.by_feature, self.by_platform);
        (self.authority != Authority::Workspace, reach, self.authority, conditions)
    }

    pub fn enter_target(&mut self, target: Target) -> Result<(), Problem> {
        match self.target.replace(target) {
            Some(outer) => Err(Problem::new(format!("this is for the target `{outer}` already"))),
            None => Ok(()),
        }
    }

    pub fn enter_profile(&mut self, name: &str, selection: &Selection) -> Result<(), Problem> {
        let depth = selection.profiles.iter().rev().position(|it| it == name);
        self.is_idle |= depth.is_none();
        self.profile = self.profile.max(depth.map_or(0, |depth| depth + 1));
        match &selection.known_profiles {
            Some(known) if depth.is_none() && known.iter().all(|it| it != name) => {
                let problem = Problem::new(format!("unknown profile `{name}`"));
                Err(problem.suggest(name, known.iter().map(String::as_str)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a setting that would mean nothing here.
    pub fn admit(&self, setting: &Setting) -> Result<(), Problem> {
        let Some(target) = self.target else { return Ok(()) };
        let (key, only_for) = match setting {
            Setting::Targets(_) => ("targets", None),
            Setting::Axis(..) => ("variants", None),
            Setting::SkipVariant(_) => ("skip-variants", None),
            Setting::OnlyVariants(_) => ("only-variants", None),
            Setting::RunTimeVariants(_) => ("run-time-variants", None),
            Setting::Browsers(_) => ("browsers", Some(Target::Wgsl)),
            Setting::FlipY(_) => ("flip-y", Some(Target::Spirv)),
            Setting::ArgumentBuffers(_) => ("argument-buffers", Some(Target::Msl)),
            _ => return Ok(()),
        };
        match only_for {
            None => Err(not_for_one_target(key)),
            Some(own) if own == target => Ok(()),
            Some(own) => Err(Problem::new(format!(
                "`{key}` is only for `{own}`, and does nothing to `{target}`"
            ))),
        }
    }
}

pub fn not_for_one_target(key: &str) -> Problem {
    Problem::new(format!("`{key}` cannot be set for one target"))
        .help("it is the same for all targets, so move it out of `target`")
}
