//! The compiles of one entry point, which all start from the same options.

use crate::front::compiled::{needed, problems};
use crate::front::hlsl::entry_points::Entry;
use crate::front::hlsl::file::File;
use crate::front::preprocess::Snapshot;
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::source::Place;
use crate::spirv::check::is_whole;
use crate::tools::dxc::{Request, highest_model, is_in_library};
use crate::tools::{self, Environment, Tools};

/// The outer error means that DXC did not run. The inner ones are what it said.
pub type Outcome = Result<Result<Vec<u8>, Vec<Problem>>, Problem>;

pub struct Compiler<'a> {
    tools: &'a Tools,
    pub entry: &'a Entry,
    /// Where the entry point is. DXC's validator names no place for what it refuses.
    place: Option<Place>,
    pub options: Vec<String>,
    /// What is still to be tried. Once one has served, the lower ones are gone.
    models: Vec<Version>,
    environments: Vec<Environment>,
    guess: Environment,
    pub warnings: Vec<Problem>,
}

impl<'a> Compiler<'a> {
    pub fn new(file: &File<'a>, entry: &'a Entry, options: Vec<String>) -> Result<Self, Problem> {
        let (tools, flat) = (file.input.tools, file.source().flat);
        let settings = &file.input.settings.options.compilers;
        // A high shader model costs SPIR-V nothing, but from 6.7 on a payload must be annotated.
        let is_plain = is_in_library(entry.stage) && !flat.has_token(|it| it == "raypayload");
        let highest = if is_plain { Version(6, 6) } else { highest_model(tools)? };
        let request = Request::new("", entry.stage, &entry.name, options.clone());
        let mut models = vec![request.models(settings.shader_model.unwrap_or(highest))[0]];
        models.extend(Some(highest).filter(|it| *it > models[0]));
        let is_subgroup = |name: &str| {
            ["Wave", "Quad"].iter().any(|it| name.starts_with(it))
                && ["Active", "Lane", "Prefix", "Across"].iter().any(|it| name.contains(it))
        };
        let source = file.source();
        let is_reached = || {
            source.reached_from(&[&entry.name]).into_iter().any(|at| is_subgroup(source.text(at)))
        };
        let has_subgroups = flat.has_token(is_subgroup) && is_reached();
        let guess = if has_subgroups { Environment::SUBGROUPS } else { Environment::OLDEST };
        let environments = Environment::all_for(entry.stage, settings.vulkan_version);
        let place = source.function(&entry.name).map(|it| source.place(it.result.name));
        Ok(Self { tools, entry, place, options, models, environments, guess, warnings: Vec::new() })
    }

    /// The module for the lowest environment that holds it.
    pub fn spirv(&mut self, source: &Snapshot, more_options: &[&str]) -> Outcome {
        let options =
            self.options.iter().cloned().chain(more_options.iter().map(|it| it.to_string()));
        let request = Request::new(
            source.for_compiler(),
            self.entry.stage,
            &self.entry.name,
            options.collect(),
        );
        let mut errors = Vec::new();
        for &model in &self.models.clone() {
            let attempt = |environment| request.spirv(model, environment, self.tools, is_whole);
            match tools::lowest(&self.environments, self.guess, attempt, |it| needed(&it.bytes))? {
                Ok((environment, compiled)) => {
                    self.environments.retain(|it| *it >= environment);
                    (self.models, self.guess) = (vec![model], environment);
                    self.warnings.extend(problems(&compiled.warnings, source));
                    return Ok(Ok(compiled.bytes));
                }
                Err(refusal) => errors = problems(&refusal.errors, source),
            }
        }
        let placed =
            |it: Problem| if it.labels.is_empty() { it.at(self.place.clone()) } else { it };
        Ok(Err(errors.into_iter().map(placed).collect()))
    }

    /// Takes out the first such option, which is ours. The user may have given it too.
    pub fn remove_option(&mut self, name: &str) {
        if let Some(at) = self.options.iter().position(|it| it == name) {
            self.options.remove(at);
        }
    }
}
