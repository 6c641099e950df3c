//! The second half of a shader's build: each target of each distinct module, through the cache.

use std::collections::HashMap;

use shader_cache::Hash;
use shader_runtime::Target;

use super::browsers::Verdict;
use super::crowd;
use super::entries::{self, Summary};
use super::link::{self, Findings, Front, Linked, LinkedRun, Task};
use super::pool::guarded;
use super::resolved::Run;
use super::{keys, shapes};
use crate::back::{self, Job, Output, stages};
use crate::front;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::Hardware;
use crate::model::shapes::Shapes;
use crate::model::space::Space;
use crate::parallel;
use crate::reflect::targets::{renumber, renumber_slot};

/// From this many bytes of source, a shader's targets are worth a thread each.
const LARGE_SOURCE: usize = 16 << 10;

pub struct Compiled {
    pub interface: Interface,
    /// Those of single variants and runs that differ from it.
    pub interfaces: Vec<Interface>,
    pub shapes: Option<Shapes>,
    pub variants: Vec<CompiledVariant>,
    /// For each distinct module, the targets that were written.
    pub modules: Vec<Vec<Written>>,
}

pub struct CompiledVariant {
    /// Its index in `interfaces`.
    pub interface: Option<usize>,
    /// For each run, its index in `modules` and in `interfaces`.
    pub runs: Vec<(usize, Option<usize>)>,
}

pub struct Written {
    pub target: Target,
    pub outputs: Vec<Output>,
    pub cached: bool,
}

/// All the files of a shader, with their comments.
#[derive(Clone, Copy)]
struct Sources {
    size: usize,
    hash: Hash,
}

/// What a back end is handed for one target, and the key that covers that.
type KeyedJob<'a> = (Target, Job<'a>, Hash);

/// What one variant of a run declares, and what it declares in all runs. Where the variants have no
/// union, its slots are numbered by these.
type Numbering = Option<(Interface, Interface)>;

/// For each run, one for each variant.
fn numberings(Linked { runs, .. }: &Linked) -> Vec<Vec<Numbering>> {
    let has_union = runs.iter().all(|run| run.has_union);
    let numbering = |(variant, (summary, _)): (usize, &Front)| {
        let own = (!has_union).then(|| summary.interface.clone())?;
        let all = link::unite(runs, |it| &it.variants[variant].0.interface);
        Some((own.clone(), all.unwrap_or(own)))
    };
    runs.iter().map(|run| run.variants.iter().enumerate().map(numbering).collect()).collect()
}

fn numbered_by<'a>(
    numbering: &'a Numbering,
    run: &'a LinkedRun,
    all: &'a Interface,
) -> (&'a Interface, &'a Interface) {
    numbering.as_ref().map_or((&run.interface, all), |(own, all)| (own, all))
}

impl Task<'_> {
    /// Whether the cache has every target, after [`link`](Self::link) has found every run.
    pub fn has_targets(&self, linked: &Linked) -> bool {
        let each_run =
            parallel::map(linked.runs.iter().zip(numberings(linked)), |(run, numberings)| {
                let each = parallel::map(
                    run.variants.iter().zip(numberings),
                    |((summary, _), numbering)| {
                        let (own, all) = numbered_by(&numbering, run, &linked.interface);
                        let is_found = |key: Hash| self.get(&key).is_some();
                        let has_target = |job| self.target_key(summary, &job).is_ok_and(is_found);
                        !parallel::map(self.jobs(run.run, own, all), has_target).contains(&false)
                    },
                );
                !each.contains(&false)
            });
        !each_run.contains(&false) && linked.runs.len() == self.runs.len()
    }

    pub fn compile(&self, linked: Linked, findings: &mut Findings) -> Compiled {
        let (interfaces, mut variants) = self.distinct_interfaces(&linked);
        let shapes = self.shapes(&linked, &interfaces, &variants);
        let shapes = shapes.map_err(|it| findings.fail(&it, None, None)).unwrap_or_default();
        let numberings = numberings(&linked);
        let Linked { mut runs, interface } = linked;
        let mut modules = Vec::new();
        for (index, run) in runs.iter_mut().enumerate() {
            for &target in &run.run.targets {
                findings.warn(&stages::left_out(target, self.resolved.language, &run.interface));
            }
            let mut by_fingerprint = HashMap::new();
            for (variant, front) in std::mem::take(&mut run.variants).into_iter().enumerate() {
                let numbering = numberings[index][variant].as_ref().map(keys::encode);
                variants[variant].runs[index].0 =
                    *by_fingerprint.entry((front.0.fingerprint, numbering)).or_insert_with(|| {
                        modules.push((index, variant, front));
                        modules.len() - 1
                    });
            }
        }
        let size: usize = findings.probes.values().flatten().map(|it| it.bytes().len()).sum();
        let sources =
            findings.probes.iter().map(|(path, it)| (path, it.as_ref().map(|it| it.hash)));
        let sources = Sources { size, hash: keys::of("sources", &Vec::from_iter(sources)) };
        let mut verdict = Verdict::new(self.resolved);
        let results = crowd::map(modules, |(index, variant, front)| {
            let (own, all) = numbered_by(&numberings[index][variant], &runs[index], &interface);
            let (run, jobs) = (runs[index].run, self.jobs(runs[index].run, own, all));
            (index, variant, self.write_targets(run, variant, front, &jobs, sources))
        });
        let modules = results.into_iter().map(|(index, variant, results)| {
            let (LinkedRun { run, explored, .. }, mut written) =
                (&runs[index], Vec::<Written>::new());
            let (own, all) = numbered_by(&numberings[index][variant], &runs[index], &interface);
            for (target, result) in run.targets.iter().zip(results) {
                written
                    .extend(result.map_err(|it| findings.fail(&it, Some(variant), Some(*target))));
            }
            if let Some(explored) = explored
                && let Some(wgsl) = written.iter_mut().find(|it| it.target == Target::Wgsl)
            {
                (wgsl.outputs, wgsl.cached) = (vec![explored.output.clone()], false);
            }
            let own_variant = explored.is_none().then_some(variant);
            written.retain_mut(|it| {
                it.target != Target::Wgsl || verdict.admit(&mut it.outputs, own_variant)
            });
            if run.is_apart && runs.len() > 1 {
                let outputs = written.iter_mut().flat_map(|it| &mut it.outputs);
                let slots = outputs.flat_map(|output| &mut output.usage.slots);
                slots.for_each(|slot| renumber_slot(slot, own, all));
            }
            written
        });
        let modules = modules.collect();
        let (errors, warnings) = verdict.problems();
        findings.fail(&errors, None, None);
        findings.warn(&warnings);
        Compiled { interface, interfaces, shapes, variants, modules }
    }

    fn shapes(
        &self,
        linked: &Linked,
        interfaces: &[Interface],
        variants: &[CompiledVariant],
    ) -> Result<Option<Shapes>, Vec<Problem>> {
        let space = Space::new(&self.resolved.settings);
        let union = linked.runs.iter().all(|run| run.has_union).then_some(&linked.interface);
        let explored = linked.runs.iter().find_map(|run| run.explored.as_ref());
        let own =
            |it: &CompiledVariant| it.interface.map_or(&linked.interface, |it| &interfaces[it]);
        let built = self.resolved.variants.iter().map(|it| space.key(it));
        let each: Vec<_> = match explored {
            Some(explored) => explored.samples.iter().map(|(key, it)| (*key, it)).collect(),
            None if variants.len() == 1 => return Ok(None),
            None => built.zip(variants.iter().map(own)).collect(),
        };
        guarded(|| shapes::find(&space, &each, union, explored.map(|it| &it.learnt)))
    }

    /// The interface of each variant and of each of its runs, with those that are equal stored once.
    fn distinct_interfaces(&self, linked: &Linked) -> (Vec<Interface>, Vec<CompiledVariant>) {
        let (count, has_runs) = (self.resolved.variants.len(), linked.runs.len() > 1);
        if count == 1 && !has_runs && linked.runs[0].explored.is_none() {
            return (Vec::new(), vec![CompiledVariant { interface: None, runs: vec![(0, None)] }]);
        }
        let mut distinct = Vec::new();
        let mut by_hash = HashMap::from([(keys::of("interface", &linked.interface), None)]);
        // Even the union of one is made, so that it has the order of every other.
        let mut index_of = |runs: &[LinkedRun], variant: usize| {
            let mut own = link::unite(runs, |it| &it.variants[variant].0.interface).ok()?;
            if has_runs && runs.iter().any(|it| it.run.is_apart) {
                renumber(&mut own, &linked.interface);
            }
            *by_hash.entry(keys::of("interface", &own)).or_insert_with(|| {
                distinct.push(own);
                Some(distinct.len() - 1)
            })
        };
        let variants = (0..count).map(|variant| {
            let interface = index_of(&linked.runs, variant);
            let own = |run| (0, if has_runs { index_of(run, variant) } else { interface });
            CompiledVariant { interface, runs: linked.runs.chunks(1).map(own).collect() }
        });
        let variants = variants.collect();
        (distinct, variants)
    }

    /// wgpu's layouts come from the bindings, which hold `all`. So its targets are numbered by that.
    fn jobs<'a>(&'a self, run: &Run, own: &'a Interface, all: &'a Interface) -> Vec<KeyedJob<'a>> {
        let is_for_wgpu =
            run.targets.iter().any(|it| matches!(it, Target::Wgsl | Target::SpirvWgpu));
        let (language, interface) = (self.resolved.language, if is_for_wgpu { all } else { own });
        let jobs = run.targets.iter().map(|&target| {
            let options = &self.resolved.settings_for(target).options;
            let job = Job { language, interface, options, tools: self.tools };
            let key = keys::job(&job);
            (target, job, key)
        });
        jobs.collect()
    }

    fn target_key(
        &self,
        summary: &Summary,
        (target, job, key): &KeyedJob,
    ) -> Result<Hash, Problem> {
        let tool = self.version(back::tool(*target, job.language, job.options))?;
        Ok(keys::target(&summary.fingerprint, key, *target, tool.as_deref()))
    }

    /// A compiler's own SPIR-V has no lines. So only once it proves too much for the hardware is
    /// the source compiled again with them, to say where.
    fn with_lines(&self, run: &Run, variant: usize, job: &Job) -> Option<Problem> {
        let is_bare = run.targets == [Target::Spirv] && !job.options.debug_info;
        let has_limits = job.options.hardware != Hardware::default();
        front::tool(job.language).filter(|_| is_bare && has_limits)?;
        let mut run = Run { targets: run.targets.clone(), settings: run.settings.clone(), ..*run };
        run.settings.options.debug_info = true;
        let unit = self.front(&run, variant, &self.reader.fresh()).ok()?;
        guarded(|| back::write(Target::Spirv, &unit, job)).err()
    }

    fn write_targets(
        &self,
        run: &Run,
        variant: usize,
        (summary, unit): Front,
        jobs: &[KeyedJob],
        sources: Sources,
    ) -> Vec<Result<Written, Vec<Problem>>> {
        let lookups = jobs.iter().map(|job| {
            let key = self.target_key(&summary, job);
            let found = key
                .as_ref()
                .ok()
                .and_then(|key| entries::find_outputs(self.store, key, &sources.hash));
            (job, key, found)
        });
        let lookups: Vec<_> = lookups.collect();
        let has_miss = lookups.iter().any(|(_, key, found)| key.is_ok() && found.is_none());
        let front = || self.front(run, variant, &self.reader.fresh());
        let unit = match unit {
            Some(unit) => Ok(unit),
            None if has_miss => front(),
            None => Err(Vec::new()),
        };
        let write = |((target, job, _), key, found): (&KeyedJob, Result<Hash, Problem>, _)| {
            let (target, key) = (*target, key?);
            if let Some(outputs) = found {
                return Ok(Written { target, outputs, cached: true });
            }
            // The other targets share the unit, so one that goes without a stage gets its own.
            let is_narrower =
                !stages::left_out(target, job.language, &summary.interface).is_empty();
            let narrowed =
                is_narrower.then(|| front().map(|it| stages::narrow(it, target, job.language)));
            let unit = narrowed.as_ref().unwrap_or(&unit).as_ref().map_err(Clone::clone)?;
            let outputs = guarded(|| back::write(target, unit, job))
                .map_err(|problem| self.with_lines(run, variant, job).unwrap_or(problem))?;
            entries::store_outputs(self.store, &key, &sources.hash, &outputs);
            Ok(Written { target, outputs, cached: false })
        };
        if has_miss && (sources.size >= LARGE_SOURCE || run.targets.contains(&Target::Dxil)) {
            parallel::map(lookups, write)
        } else {
            lookups.into_iter().map(write).collect()
        }
    }
}
