//! Which setting wins.

use std::collections::HashMap;

use glob::{MatchOptions, Pattern};
use shader_runtime::Target;

use super::setting::Setting;
use super::values;
use crate::model::problem::Problem;
use crate::model::settings::{Options, Settings};
use crate::model::shader::Language;

/// `*` stays within a folder, and `**` does not.
pub const GLOBS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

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
