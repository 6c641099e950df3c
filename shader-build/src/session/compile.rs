//! One shader through the cache: its variants' front ends, their union, then each target.

use std::collections::HashMap;

use rayon::prelude::*;
use shader_cache::{Hash, Store};
use shader_runtime::Target;

use super::entries::{self, Summary};
use super::pool::guarded;
use super::{keys, variants};
use crate::back::{self, Job, Output};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Settings};
use crate::model::shader::{Language, ShaderFile};
use crate::model::source::{Probes, Reader};
use crate::tools::{Tool, Tools};
use crate::unit::{Input, Unit};
use crate::{front, reflect};

/// From this many bytes of source, a shader's targets are worth a thread each.
const LARGE_SOURCE: usize = 16 << 10;

pub struct Task<'a> {
    pub language: Language,
    pub files: &'a [ShaderFile],
    pub settings: &'a Settings,
    pub variants: &'a [Defines],
    pub reader: &'a Reader<'a>,
    pub store: &'a Store,
    pub tools: &'a Tools,
}

/// A problem, with the first variant and the target that have it.
pub struct Failure {
    pub problem: Problem,
    pub variant: Option<usize>,
    pub target: Option<Target>,
}

#[derive(Default)]
pub struct Compiled {
    /// None when a front end failed.
    pub interface: Option<Interface>,
    /// Those of single variants that differ from it.
    pub interfaces: Vec<Interface>,
    /// For each variant, its index in `modules` and in `interfaces`.
    pub variants: Vec<(usize, Option<usize>)>,
    /// For each distinct module, the targets that were written.
    pub modules: Vec<Vec<Written>>,
    pub errors: Vec<Failure>,
    pub warnings: Vec<Problem>,
    pub probes: Probes,
}

pub struct Written {
    pub target: Target,
    pub outputs: Vec<Output>,
    pub cached: bool,
}

/// A variant after its front end. On a hit there is no unit until a target misses.
struct Linked {
    summary: Summary,
    unit: Option<Unit>,
}

impl Task<'_> {
    pub fn run(&self) -> Compiled {
        let mut compiled = Compiled::default();
        let mut linked = Vec::new();
        let results: Vec<_> =
            (0..self.variants.len()).into_par_iter().map(|variant| self.link(variant)).collect();
        for (variant, (result, probes)) in results.into_iter().enumerate() {
            compiled.probes.extend(probes);
            match result {
                Ok(found) => linked.push(found),
                Err(problems) => compiled.add_errors(problems, Some(variant), None),
            }
        }
        for warning in linked.iter().flat_map(|linked| &linked.summary.warnings) {
            if !compiled.warnings.contains(warning) {
                compiled.warnings.push(warning.clone());
            }
        }
        if compiled.errors.is_empty() {
            match self.union(linked.iter().map(|linked| &linked.summary)) {
                Ok(interface) => self.write_modules(linked, interface, &mut compiled),
                Err(problems) => compiled.add_errors(problems, None, None),
            }
        }
        compiled
    }

    /// Only looks its entries up, which brings them from a remote cache into the local one.
    /// Gives nothing if one is missing.
    pub fn prefetch(&self) -> Option<()> {
        let summaries = (0..self.variants.len()).into_par_iter().map(|variant| {
            let (defines, reader) = (self.defines(variant), self.reader.fresh());
            let key = self.source_key(&self.input(&defines, &reader)).ok()?;
            entries::find_summary(self.store, Store::fetch, &key, &reader)
        });
        let summaries: Vec<_> = summaries.collect::<Option<_>>()?;
        let job = keys::job(&self.job(&self.union(summaries.iter()).ok()?));
        let is_found = |summary, target: &Target| {
            self.target_key(summary, &job, *target)
                .is_ok_and(|key| self.store.fetch(&key).is_some())
        };
        let missing = summaries.par_iter().flat_map(|summary| {
            self.settings.targets.par_iter().filter(move |target| !is_found(summary, target))
        });
        (missing.count() == 0).then_some(())
    }

    fn defines(&self, variant: usize) -> Defines {
        let mut defines = self.settings.defines.clone();
        defines.extend(self.variants[variant].clone());
        defines
    }

    fn input<'a>(&'a self, defines: &'a Defines, reader: &'a Reader) -> Input<'a> {
        Input { file: &self.files[0], defines, settings: self.settings, reader, tools: self.tools }
    }

    fn job<'a>(&'a self, interface: &'a Interface) -> Job<'a> {
        Job {
            language: self.language,
            interface,
            options: &self.settings.options,
            tools: self.tools,
        }
    }

    fn version(&self, tool: Option<Tool>) -> Result<Option<String>, Problem> {
        tool.map(|tool| self.tools.version(tool)).transpose()
    }

    fn source_key(&self, input: &Input) -> Result<Hash, Problem> {
        let mut files = Vec::new();
        for file in self.files {
            let gone = || Problem::new(format!("{} is gone", input.reader.display(&file.path)));
            files.push((file, input.reader.bytes(&file.path)?.ok_or_else(gone)?.hash));
        }
        let tool = self.version(front::tool(self.language))?;
        Ok(keys::source(self.language, &files, input, tool.as_deref()))
    }

    fn target_key(&self, summary: &Summary, job: &Hash, target: Target) -> Result<Hash, Problem> {
        let tool = self.version(back::tool(target, self.language))?;
        Ok(keys::target(&summary.fingerprint, job, target, tool.as_deref()))
    }

    fn front(&self, input: &Input) -> Result<Unit, Vec<Problem>> {
        guarded(|| front::compile(self.language, self.files, input))
    }

    fn link(&self, variant: usize) -> (Result<Linked, Vec<Problem>>, Probes) {
        let (defines, reader) = (self.defines(variant), self.reader.fresh());
        let input = self.input(&defines, &reader);
        let linked = self.source_key(&input).map_err(Vec::from).and_then(|key| {
            if let Some(summary) =
                entries::find_summary(self.store, Store::get_local, &key, &reader)
            {
                return Ok(Linked { summary, unit: None });
            }
            let unit = self.front(&input)?;
            let (interface, warnings) = (unit.interface.clone(), unit.warnings.clone());
            let summary = Summary { interface, fingerprint: unit.fingerprint, warnings };
            entries::store_summary(self.store, &key, &summary, self.files, &reader);
            Ok(Linked { summary, unit: Some(unit) })
        });
        (linked, reader.probes())
    }

    fn union<'a>(
        &self,
        summaries: impl Iterator<Item = &'a Summary>,
    ) -> Result<Interface, Vec<Problem>> {
        let variants: Vec<_> =
            self.variants.iter().zip(summaries.map(|it| &it.interface)).collect();
        guarded(|| reflect::union(&variants))
    }

    fn write_modules(&self, linked: Vec<Linked>, interface: Interface, compiled: &mut Compiled) {
        let (mut by_fingerprint, mut modules) = (HashMap::new(), Vec::new());
        let mut by_hash = HashMap::from([(keys::of("interface", &interface), None)]);
        for (variant, linked) in linked.into_iter().enumerate() {
            // The union of one puts its structs and resources in the order that all unions have.
            let own = (self.variants.len() > 1).then(|| self.union([&linked.summary].into_iter()));
            let own = own.and_then(Result::ok).and_then(|own| {
                *by_hash.entry(keys::of("interface", &own)).or_insert_with(|| {
                    compiled.interfaces.push(own);
                    Some(compiled.interfaces.len() - 1)
                })
            });
            let index = *by_fingerprint.entry(linked.summary.fingerprint).or_insert_with(|| {
                modules.push((variant, linked));
                modules.len() - 1
            });
            compiled.variants.push((index, own));
        }
        let size: usize =
            compiled.probes.values().flatten().map(|source| source.bytes().len()).sum();
        let is_slow = size >= LARGE_SOURCE || self.settings.targets.contains(&Target::Dxil);
        let job = self.job(&interface);
        let job_key = keys::job(&job);
        let results: Vec<_> = modules
            .into_par_iter()
            .map(|(variant, linked)| {
                (variant, self.write_targets(variant, linked, (&job, &job_key), is_slow))
            })
            .collect();
        for (variant, results) in results {
            let mut written = Vec::new();
            for (target, result) in self.settings.targets.iter().zip(results) {
                match result {
                    Ok(found) => written.push(found),
                    Err(problems) => compiled.add_errors(problems, Some(variant), Some(*target)),
                }
            }
            compiled.modules.push(written);
        }
        compiled.interface = Some(interface);
    }

    fn write_targets(
        &self,
        variant: usize,
        Linked { summary, unit }: Linked,
        (job, job_key): (&Job, &Hash),
        is_slow: bool,
    ) -> Vec<Result<Written, Vec<Problem>>> {
        let look_up = |target: &Target| {
            let key = self.target_key(&summary, job_key, *target);
            let found = key.as_ref().ok().and_then(|key| entries::find_outputs(self.store, key));
            (*target, key, found)
        };
        let lookups: Vec<_> = self.settings.targets.iter().map(look_up).collect();
        let has_miss = lookups.iter().any(|(_, key, found)| key.is_ok() && found.is_none());
        let unit = match unit {
            Some(unit) => Ok(unit),
            None if has_miss => {
                self.front(&self.input(&self.defines(variant), &self.reader.fresh()))
            }
            None => Err(Vec::new()),
        };
        let write = |(target, key, found): (Target, Result<Hash, Problem>, Option<Vec<Output>>)| {
            let key = key?;
            if let Some(outputs) = found {
                return Ok(Written { target, outputs, cached: true });
            }
            let unit = unit.as_ref().map_err(Clone::clone)?;
            let outputs = guarded(|| back::write(target, unit, job))?;
            entries::store_outputs(self.store, &key, &outputs);
            Ok(Written { target, outputs, cached: false })
        };
        if is_slow && has_miss {
            lookups.into_par_iter().map(write).collect()
        } else {
            lookups.into_iter().map(write).collect()
        }
    }
}

impl Compiled {
    fn add_errors(
        &mut self,
        problems: Vec<Problem>,
        variant: Option<usize>,
        target: Option<Target>,
    ) {
        for problem in problems {
            if !self.errors.iter().any(|known| known.problem == problem && known.target == target) {
                self.errors.push(Failure { problem, variant, target });
            }
        }
    }
}

impl Failure {
    /// The problem as the user reads it, with the shader, the variant and the way out.
    pub fn in_context(&self, shader: &str, task: &Task) -> Problem {
        let mut problem = self.problem.clone();
        if let Some(values) =
            self.variant.map(|index| &task.variants[index]).filter(|values| !values.is_empty())
        {
            problem = problem.note(format!("in the variant {}", variants::describe(values)));
        }
        let Some(target) = self.target else { return problem };
        problem.message = format!("`{shader}` cannot be built for {target}: {}", problem.message);
        let table = crate::config::table_of(shader);
        problem
            .help(format!("leave `{target}` out of `targets` under {table}, or out of `--targets`"))
    }
}
