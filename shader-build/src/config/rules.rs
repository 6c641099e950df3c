//! Which setting wins.

use std::collections::HashMap;

use glob::{MatchOptions, Pattern};
use shader_runtime::{Stage, Target};

use super::values;
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Optimize, Options, Settings, Value, Version};
use crate::model::shader::Language;

/// `*` stays within a folder, and `**` does not.
pub const GLOBS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Targets(Vec<Target>),
    Define(String, Value),
    Axis(String, Vec<Value>),
    SkipVariant(Defines),
    EntryPoint(String, Stage),
    Note(String, String),
    BoundsChecks(bool),
    ZeroWorkgroupMemory(bool),
    FlipY(bool),
    ArgumentBuffers(bool),
    ShaderModel(Version),
    Metal(Version),
    GlslEs(Version),
    Spirv(Version),
    Features(Vec<String>),
    DebugInfo(bool),
    Optimize(Optimize),
    DxcArgs(Vec<String>),
    GlslangArgs(Vec<String>),
    SlangcArgs(Vec<String>),
    RegisterShifts([u32; 4]),
    LowestShaderModel(Version),
    VulkanVersion(Version),
    HlslVersion(u32),
    Enable16BitTypes(bool),
}

impl Setting {
    /// What it decides, unless it only adds to a list.
    fn subject(&self) -> Option<(&'static str, &str)> {
        Some(match self {
            Self::Targets(_) => ("targets", ""),
            Self::Define(name, _) | Self::Axis(name, _) => ("the define ", name),
            Self::EntryPoint(name, _) => ("the entry point ", name),
            Self::SkipVariant(_) | Self::Note(..) => return None,
            Self::BoundsChecks(_) => ("bounds-checks", ""),
            Self::ZeroWorkgroupMemory(_) => ("zero-workgroup-memory", ""),
            Self::FlipY(_) => ("flip-y", ""),
            Self::ArgumentBuffers(_) => ("argument-buffers", ""),
            Self::ShaderModel(_) => ("hardware.shader-model", ""),
            Self::Metal(_) => ("hardware.metal", ""),
            Self::GlslEs(_) => ("hardware.glsl-es", ""),
            Self::Spirv(_) => ("hardware.spirv", ""),
            Self::Features(_) => ("hardware.features", ""),
            Self::DebugInfo(_) => ("debug-info", ""),
            Self::Optimize(_) => ("optimize", ""),
            Self::DxcArgs(_) | Self::GlslangArgs(_) | Self::SlangcArgs(_) => return None,
            Self::RegisterShifts(_) => ("register-shifts", ""),
            Self::LowestShaderModel(_) => ("shader-model", ""),
            Self::VulkanVersion(_) => ("vulkan-version", ""),
            Self::HlslVersion(_) => ("hlsl-version", ""),
            Self::Enable16BitTypes(_) => ("enable-16bit-types", ""),
        })
    }

    fn apply(self, settings: &mut Settings) {
        let options = &mut settings.options;
        match self {
            Self::Targets(targets) => settings.targets = targets,
            Self::Define(name, value) => {
                settings.variants.remove(&name);
                settings.defines.insert(name, value);
            }
            Self::Axis(name, values) => {
                settings.defines.remove(&name);
                settings.variants.insert(name, values);
            }
            Self::SkipVariant(values) => settings.skip_variants.push(values),
            Self::EntryPoint(name, stage) => drop(settings.entry_points.insert(name, stage)),
            Self::Note(name, note) => settings.notes.entry(name).or_default().push(note),
            Self::BoundsChecks(on) => options.bounds_checks = on,
            Self::ZeroWorkgroupMemory(on) => options.zero_workgroup_memory = on,
            Self::FlipY(on) => options.flip_y = on,
            Self::ArgumentBuffers(on) => options.argument_buffers = on,
            Self::ShaderModel(version) => options.hardware.shader_model = Some(version),
            Self::Metal(version) => options.hardware.metal = Some(version),
            Self::GlslEs(version) => options.hardware.glsl_es = Some(version),
            Self::Spirv(version) => options.hardware.spirv = Some(version),
            Self::Features(names) => options.hardware.features = Some(names),
            Self::DebugInfo(on) => options.debug_info = on,
            Self::Optimize(goal) => options.optimize = Some(goal),
            // Narrower scopes are applied first, and a compiler heeds the last of two options.
            Self::DxcArgs(words) => drop(options.compilers.dxc_args.splice(..0, words)),
            Self::GlslangArgs(words) => drop(options.compilers.glslang_args.splice(..0, words)),
            Self::SlangcArgs(words) => drop(options.compilers.slangc_args.splice(..0, words)),
            Self::RegisterShifts(shifts) => options.compilers.register_shifts = Some(shifts),
            Self::LowestShaderModel(version) => options.compilers.shader_model = Some(version),
            Self::VulkanVersion(version) => options.compilers.vulkan_version = Some(version),
            Self::HlslVersion(year) => options.compilers.hlsl_version = Some(year),
            Self::Enable16BitTypes(on) => options.compilers.enable_16bit_types = Some(on),
        }
    }
}

/// Who set something. Among rules for the same shaders, a later one wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    #[default]
    Table,
    Platform,
    Feature,
    PlatformAndFeature,
    BuildScript,
    /// Also wins over rules for fewer shaders.
    Flag,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// A name or a glob. With none, the rule is for every shader.
    pub shaders: Option<String>,
    pub authority: Authority,
    /// It is the workspace's, and gives way to whatever the package says.
    pub is_default: bool,
    /// How errors name it.
    pub title: String,
    pub settings: Vec<Setting>,
}

impl Rule {
    fn rank(&self, shader: &str) -> (bool, u8, Authority) {
        let reach = match &self.shaders {
            _ if self.authority == Authority::Flag => 3,
            Some(name) if name == shader => 2,
            Some(_) => 1,
            None => 0,
        };
        (!self.is_default, reach, self.authority)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Rules {
    broad: Vec<(Option<Pattern>, Rule)>,
    exact: HashMap<String, Vec<Rule>>,
}

impl Rules {
    pub fn new(rules: Vec<Rule>) -> Result<Self, Problem> {
        let mut sorted = Self::default();
        for rule in rules {
            rule.settings.iter().try_for_each(values::check)?;
            match rule.shaders.clone() {
                None => sorted.broad.push((None, rule)),
                Some(glob) if glob.contains(['*', '?', '[']) => {
                    sorted.broad.push((Some(values::glob(&glob)?), rule));
                }
                Some(name) => sorted.exact.entry(name).or_default().push(rule),
            }
        }
        Ok(sorted)
    }

    /// The rules that are for none of `shaders`, which is sorted.
    pub fn unused(&self, shaders: &[&str]) -> Vec<&Rule> {
        let exact =
            self.exact.iter().filter(|(name, _)| shaders.binary_search(&name.as_str()).is_err());
        let broad = self
            .broad
            .iter()
            .filter(|entry| entry.0.is_some() && !shaders.iter().any(|name| covers(entry, name)));
        let mut unused: Vec<_> =
            exact.flat_map(|(_, rules)| rules).chain(broad.map(|(_, rule)| rule)).collect();
        // The workspace's rules may be for another member's shaders.
        unused.retain(|rule| !rule.is_default);
        unused.sort_by_key(|rule| &rule.title);
        unused.dedup_by_key(|rule| &rule.shaders);
        unused
    }

    pub fn resolve(&self, shader: &str, language: Language) -> Result<Settings, Problem> {
        let broad = self.broad.iter().filter(|entry| covers(entry, shader)).map(|(_, rule)| rule);
        let mut rules: Vec<_> = broad.chain(self.exact.get(shader).into_iter().flatten()).collect();
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.rank(shader)));

        let is_wgsl = language == Language::Wgsl;
        let mut settings = Settings {
            targets: vec![if is_wgsl { Target::Wgsl } else { Target::Spirv }],
            options: Options {
                bounds_checks: is_wgsl,
                zero_workgroup_memory: is_wgsl,
                ..Options::default()
            },
            ..Settings::default()
        };
        let mut decided: HashMap<_, (&Rule, &Setting)> = HashMap::new();
        for rule in rules {
            // Within one rule, as in a chain of builder calls, the last word counts.
            for setting in rule.settings.iter().rev() {
                if let (Setting::Note(name, _), true) =
                    (setting, rule.shaders.as_deref() == Some(shader))
                {
                    settings.required_notes.insert(name.clone());
                }
                let subject = setting.subject();
                let Some((winner, chosen)) = subject.and_then(|subject| decided.get(&subject))
                else {
                    decided.extend(subject.map(|subject| (subject, (rule, setting))));
                    setting.clone().apply(&mut settings);
                    continue;
                };
                if winner.rank(shader) != rule.rank(shader)
                    || winner.title == rule.title
                    || *chosen == setting
                {
                    continue;
                }
                match setting {
                    // Cargo features only add, so two of them add their targets up.
                    Setting::Targets(more) if winner.shaders == rule.shaders => {
                        settings.targets.extend(more)
                    }
                    _ => return Err(conflict(shader, subject.unwrap_or_default(), winner, rule)),
                }
            }
        }
        settings.targets.sort();
        settings.targets.dedup();
        Ok(settings)
    }
}

fn covers((pattern, rule): &(Option<Pattern>, Rule), shader: &str) -> bool {
    rule.shaders.as_deref() == Some(shader)
        || pattern.as_ref().is_none_or(|pattern| pattern.matches_with(shader, GLOBS))
}

fn conflict(shader: &str, (kind, name): (&str, &str), first: &Rule, second: &Rule) -> Problem {
    let (first, second) = (&first.title, &second.title);
    Problem::new(format!("{first} and {second} disagree about {kind}{name} for `{shader}`"))
        .help(format!("settle it under {}", table_of(shader)))
}

/// The header of the table that holds one shader's own settings.
pub fn table_of(shader: &str) -> String {
    format!("[package.metadata.shaders.shader.{shader:?}]")
}
