//! The key `files`: what a file is, where its name does not say.

use glob::Pattern;
use serde::{Deserialize, Serialize};
use shader_runtime::Stage;

use super::rules::GLOBS;
use super::scope::Scope;
use super::values;
use crate::model::problem::Problem;
use crate::model::shader::Language;
use crate::sort::Sort;

/// What the files that [`Config::files`](crate::Config::files) names are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileConfig {
    pub(crate) language: Option<Language>,
    pub(crate) stage: Option<Stage>,
    pub(crate) entry_point: Option<String>,
}

impl FileConfig {
    /// Their language, whatever their extension.
    pub fn language(&mut self, language: Language) -> &mut Self {
        self.language = Some(language);
        self
    }

    /// Their stage, as if their names had an extension such as `.frag`.
    pub fn stage(&mut self, stage: Stage) -> &mut Self {
        self.stage = Some(stage);
        self
    }

    /// The function of an HLSL file that has that stage, in place of `main`.
    pub fn entry_point(&mut self, name: &str) -> &mut Self {
        self.entry_point = Some(name.to_owned());
        self
    }
}

#[derive(Clone, Debug)]
pub struct FileRule {
    glob: Pattern,
    scope: Scope,
    config: FileConfig,
}

impl FileRule {
    pub fn new(glob: &str, scope: Scope, config: FileConfig) -> Result<Self, Problem> {
        config.entry_point.as_deref().map(values::check_function).transpose()?;
        Ok(Self { glob: values::glob(glob)?, scope, config })
    }

    /// A glob with no `/` is for the file's own name, in any folder.
    fn covers(&self, path: &str) -> bool {
        match self.glob.as_str() {
            glob if glob.starts_with("./") => self.glob.matches_with(&format!("./{path}"), GLOBS),
            glob if glob.contains('/') => self.glob.matches_with(path, GLOBS),
            _ => self.glob.matches_with(path.rsplit('/').next().unwrap_or(path), GLOBS),
        }
    }

    /// Whether it makes a source of some file with this name, in whichever folder.
    pub fn may_add(&self, file_name: &str) -> bool {
        let last = self.glob.as_str().rsplit('/').next().map(Pattern::new);
        self.config.language.is_some()
            && last.is_some_and(|it| it.is_ok_and(|it| it.matches(file_name)))
    }

    /// Within a scope, `*_vs.hlsl` wins over `*.hlsl`, since it spells more out.
    fn rank(&self) -> impl Ord {
        let letters = self.glob.as_str().chars().filter(|it| !matches!(it, '*' | '?'));
        (self.scope.rank(""), letters.count())
    }
}

/// What `rules` say about the file at `path` under the folder of shaders. Each field is settled apart.
pub fn describe(rules: &[FileRule], path: &str) -> Result<FileConfig, Problem> {
    fn settle<T: PartialEq>(
        rules: &[&FileRule],
        (what, path): (&str, &str),
        field: fn(&FileConfig) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let mut said = rules.iter().rev().filter_map(|rule| Some((rule, field(&rule.config)?)));
        let Some((winner, value)) = said.next() else { return Ok(None) };
        match said.find(|(rule, other)| rule.rank() == winner.rank() && *other != value) {
            None => Ok(Some(value)),
            Some((rule, _)) => Err(Problem::new(format!(
                "in `files`, \"{}\" and \"{}\" disagree about the {what} of {path}",
                rule.glob, winner.glob
            ))
            .help("settle it with an entry for that file's own path")),
        }
    }
    let mut rules: Vec<_> = rules.iter().filter(|rule| rule.covers(path)).collect();
    rules.order_by_key(|rule| rule.rank());
    Ok(FileConfig {
        language: settle(&rules, ("language", path), |it| it.language)?,
        stage: settle(&rules, ("stage", path), |it| it.stage)?,
        entry_point: settle(&rules, ("entry point", path), |it| it.entry_point.clone())?,
    })
}
