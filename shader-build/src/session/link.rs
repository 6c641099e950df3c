//! The first half of a shader's build: its front end for each run and variant, through the cache,
//! and the interface that they all share.

use std::collections::BTreeSet;
use std::sync::Mutex;

use shader_cache::{Hash, Store};
use shader_runtime::Target;

use super::entries::{self, Summary};
use super::pool::guarded;
use super::resolved::{Resolved, Run};
use super::run_time::{Explored, Explorer};
use super::{crowd, keys};
use crate::front;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;
use crate::model::source::{Probes, Reader};
use crate::model::space::Space;
use crate::model::words;
use crate::parallel;
use crate::reflect::{self, targets::Reading};
use crate::tools::{Tool, Tools};
use crate::unit::{Input, Unit};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub files: &'a [ShaderFile],
    pub resolved: &'a Resolved,
    pub runs: &'a [Run],
    pub reader: &'a Reader<'a>,
    pub store: &'a Store,
    pub tools: &'a Tools,
    /// With this it compiles nothing, and only lists the keys of the entries that it finds.
    pub found: Option<&'a Mutex<BTreeSet<Hash>>>,
}

/// A problem, with the first variant and the target that have it.
pub struct Failure {
    pub problem: Problem,
    pub variant: Option<usize>,
    pub target: Option<Target>,
}

/// All that a task has to say beside its artifacts.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Failure>,
    pub warnings: Vec<Problem>,
    pub probes: Probes,
}

/// One variant after its front end. On a hit there is no unit until a target misses.
pub type Front = (Summary, Option<Unit>);

/// A shader after its front end.
pub struct Linked<'a> {
    /// Those that succeeded.
    pub runs: Vec<LinkedRun<'a>>,
    /// The union over them.
    pub interface: Interface,
}

pub struct LinkedRun<'a> {
    pub run: &'a Run,
    pub variants: Vec<Front>,
    /// Set if it leaves axes for the game to choose.
    pub explored: Option<Explored>,
    /// The union over all its variants.
    pub interface: Interface,
    /// Whether that serves every one of them.
    pub has_union: bool,
}

impl<'a> Task<'a> {
    /// Gives nothing if no run succeeds, or if they disagree.
    pub fn link(&self, findings: &mut Findings) -> Option<Linked<'a>> {
        let each_run = parallel::map(self.runs.iter(), |run| {
            let variants = Vec::from_iter(0..self.resolved.variants.len());
            crowd::map(variants, |variant| self.link_variant(run, variant))
        });
        let (mut runs, mut failed) = (Vec::new(), Vec::new());
        for (run, results) in self.runs.iter().zip(each_run) {
            let (mut variants, known) = (Vec::new(), failed.len());
            for (variant, (result, probes)) in results.into_iter().enumerate() {
                findings.probes.extend(probes);
                match result {
                    Ok(found) => variants.push(found),
                    Err(problems) => failed.push((run, Some(variant), problems)),
                }
            }
            variants.iter().for_each(|(summary, _)| findings.warn(&summary.warnings));
            if failed.len() == known {
                match self.finish_run(run, variants, findings) {
                    Ok(linked) => runs.push(linked),
                    Err(problems) => failed.push((run, None, problems)),
                }
            }
        }
        // What only some targets meet is theirs, and the other targets are still built.
        for (run, variant, problems) in failed {
            for &target in &run.targets {
                findings.fail(&problems, variant, (!runs.is_empty()).then_some(target));
            }
        }
        let interface = match &runs[..] {
            [] => return None,
            [only] => Ok(only.interface.clone()),
            all => unite(all, |it| &it.interface),
        };
        let interface = interface.map_err(|problems| findings.fail(&problems, None, None)).ok()?;
        Some(Linked { runs, interface })
    }

    pub fn get(&self, key: &Hash) -> Option<Vec<u8>> {
        let value = self.store.get_local(key)?;
        self.found.inspect(|found| _ = found.lock().unwrap().insert(*key));
        Some(value)
    }

    pub fn with_input<T>(
        &self,
        run: &Run,
        variant: usize,
        reader: &Reader,
        work: impl FnOnce(&Input) -> T,
    ) -> T {
        let (file, defines) = (&self.files[0], &run.defines(&self.resolved.variants[variant]));
        let Run { settings, targets, .. } = run;
        work(&Input { file, defines, settings, targets, reader, tools: self.tools })
    }

    pub fn version(&self, tool: Option<Tool>) -> Result<Option<String>, Problem> {
        tool.map(|tool| self.tools.version(tool)).transpose()
    }

    pub fn source_key(&self, input: &Input) -> Result<Hash, Problem> {
        let mut files = Vec::new();
        for file in self.files {
            let gone = || Problem::new(format!("{} is gone", input.reader.display(&file.path)));
            files.push((file, input.reader.bytes(&file.path)?.ok_or_else(gone)?.hash));
        }
        let tool = self.version(front::tool(self.resolved.language))?;
        Ok(keys::source(self.resolved.language, &files, input, tool.as_deref()))
    }

    pub fn front(&self, run: &Run, variant: usize, reader: &Reader) -> Result<Unit, Vec<Problem>> {
        let compile = |input: &Input| front::compile(self.resolved.language, self.files, input);
        guarded(|| self.with_input(run, variant, reader, compile))
    }

    fn link_variant(&self, run: &Run, variant: usize) -> (Result<Front, Vec<Problem>>, Probes) {
        let reader = self.reader.fresh();
        let key = self.with_input(run, variant, &reader, |input| self.source_key(input));
        let linked = key.map_err(Vec::from).and_then(|key| {
            if let Some(summary) = entries::find_summary(&|key| self.get(key), &key, &reader) {
                return Ok((summary, None));
            } else if self.found.is_some() {
                return Err(Vec::new());
            }
            let unit = self.front(run, variant, &reader)?;
            let (interface, warnings) = (unit.interface.clone(), unit.warnings.clone());
            let summary = Summary { interface, fingerprint: unit.fingerprint, warnings };
            entries::store_summary(self.store, &key, &summary, self.files, &reader);
            Ok((summary, Some(unit)))
        });
        (linked, reader.probes())
    }

    fn finish_run(
        &self,
        run: &'a Run,
        variants: Vec<Front>,
        findings: &mut Findings,
    ) -> Result<LinkedRun<'a>, Vec<Problem>> {
        let (Self { files, resolved, tools, .. }, reader) = (*self, &self.reader.fresh());
        let explorer = Explorer { files, resolved, run, reader, tools };
        let explored = if self.found.is_some() { Ok(None) } else { explorer.explore() };
        findings.probes.extend(reader.probes());
        let (explored, space) = (explored?, Space::new(&resolved.settings));
        explored.iter().for_each(|it| findings.warn(&it.warnings));

        let built = resolved.variants.iter().map(words::defines);
        let built = built.zip(variants.iter().map(|(summary, _)| &summary.interface));
        let samples = explored.iter().flat_map(|it| &it.samples);
        let samples = samples.map(|(key, it)| (words::defines(&space.values(*key)), it));
        let named: Vec<_> = built.chain(samples).collect();
        let named = Vec::from_iter(named.iter().map(|(name, it)| (name.as_str(), *it)));
        let (interface, has_union) = guarded(|| reflect::union_of_variants(&named))?;
        Ok(LinkedRun { run, variants, explored, interface, has_union })
    }
}

/// The union of one interface of each run.
pub fn unite<'a>(
    runs: impl IntoIterator<Item = &'a LinkedRun<'a>>,
    pick: impl Fn(&'a LinkedRun) -> &'a Interface,
) -> Result<Interface, Vec<Problem>> {
    let read = |it: &'a LinkedRun| Reading {
        target: it.run.targets[0],
        is_nominal: it.run.is_apart,
        interface: pick(it),
    };
    let readings: Vec<_> = runs.into_iter().map(read).collect();
    guarded(|| reflect::targets::unite(&readings))
}

impl Findings {
    pub fn warn(&mut self, warnings: &[Problem]) {
        for warning in warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
    }

    pub fn fail(&mut self, problems: &[Problem], variant: Option<usize>, target: Option<Target>) {
        for problem in problems {
            if !self.errors.iter().any(|known| known.problem == *problem && known.target == target)
            {
                self.errors.push(Failure { problem: problem.clone(), variant, target });
            }
        }
    }
}
