//! Which setting wins.

use std::collections::{BTreeSet, HashMap};

use glob::{MatchOptions, Pattern};
use shader_runtime::Target;

use super::scope::{Authority, Scope};
use super::setting::Setting;
use super::values;
use crate::model::browser::Audience;
use crate::model::problem::Problem;
use crate::model::settings::{Options, Settings};
use crate::model::shader::Language;
use crate::sort::Sort;

/// `*` stays within a folder, and `**` does not.
pub const GLOBS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

#[derive(Clone, Debug)]
pub struct Rule {
    pub scope: Scope,
    /// How errors name it.
    pub title: String,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, Default)]
pub struct Rules {
    broad: Vec<(Option<Pattern>, Rule)>,
    exact: HashMap<String, Vec<Rule>>,
    /// The table that holds them all, as in `package.metadata.shaders.`.
    prefix: &'static str,
    /// The targets that have rules of their own.
    pub scoped_targets: BTreeSet<Target>,
    /// Before the setting `browsers`.
    pub audience: Audience,
}

impl Rules {
    pub fn new(rules: Vec<Rule>, prefix: &'static str) -> Result<Self, Problem> {
        let mut sorted = Self { prefix, ..Self::default() };
        for rule in rules {
            rule.settings.iter().try_for_each(values::check)?;
            sorted.scoped_targets.extend(rule.scope.target);
            match rule.scope.shaders.clone() {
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
        unused.retain(|rule| rule.scope.authority != Authority::Workspace);
        unused.order_by_key(|rule| &rule.title);
        unused.dedup_by_key(|rule| &rule.scope.shaders);
        unused
    }

    /// The header of the table that holds one shader's own settings.
    pub fn table_of(&self, shader: &str) -> String {
        format!("[{}shader.{shader:?}]", self.prefix)
    }

    /// A shader's settings for one target or, with none, those that no `target` scope has changed.
    pub fn resolve(
        &self,
        shader: &str,
        language: Language,
        target: Option<Target>,
    ) -> Result<Settings, Problem> {
        let broad = self.broad.iter().filter(|entry| covers(entry, shader)).map(|(_, rule)| rule);
        let mut rules: Vec<_> = broad.chain(self.exact.get(shader).into_iter().flatten()).collect();
        rules.retain(|rule| rule.scope.target.is_none_or(|own| Some(own) == target));
        rules.order_by_key(|rule| std::cmp::Reverse(rule.scope.rank(shader)));

        let is_wgsl = language == Language::Wgsl;
        let mut settings = Settings {
            targets: vec![if is_wgsl { Target::Wgsl } else { Target::Spirv }],
            options: Options {
                bounds_checks: is_wgsl,
                zero_workgroup_memory: is_wgsl,
                ..Options::default()
            },
            audience: self.audience.clone(),
            ..Settings::default()
        };
        let mut decided: HashMap<_, (&Rule, &Setting)> = HashMap::new();
        for rule in rules {
            // Within one rule, as in a chain of builder calls, the last word counts.
            for setting in rule.settings.iter().rev() {
                if let (Setting::Note(name, _), true) =
                    (setting, rule.scope.shaders.as_deref() == Some(shader))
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
                if winner.scope.rank(shader) != rule.scope.rank(shader)
                    || winner.title == rule.title
                    || *chosen == setting
                {
                    continue;
                }
                match setting {
                    // Cargo features only add, so two of them add their targets up.
                    Setting::Targets(more) if winner.scope.shaders == rule.scope.shaders => {
                        settings.targets.extend(more)
                    }
                    _ => {
                        let (kind, name) = subject.unwrap_or_default();
                        let (first, second) = (&winner.title, &rule.title);
                        let message = format!(
                            "{first} and {second} disagree about {kind}{name} for `{shader}`"
                        );
                        let help = format!("settle it under {}", self.table_of(shader));
                        return Err(Problem::new(message).help(help));
                    }
                }
            }
        }
        settings.targets.order();
        settings.targets.dedup();
        Ok(settings)
    }
}

fn covers((pattern, rule): &(Option<Pattern>, Rule), shader: &str) -> bool {
    rule.scope.shaders.as_deref() == Some(shader)
        || pattern.as_ref().is_none_or(|pattern| pattern.matches_with(shader, GLOBS))
}
