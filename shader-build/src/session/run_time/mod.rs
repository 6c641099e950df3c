//! One text for all the variants of a shader whose axes are chosen at run time.
//!
//! A game has no compiler, so it cannot link imports or restate WGSL for naga, and a million
//! combinations cannot be compiled ahead. So a few are, by the ordinary front end, and each result
//! is cut into pieces at the user's `@if`s. The condition of a piece is that of its `@if`s, which is
//! exact. Where linking or restating gives one piece several forms, the `survey` finds the axes
//! that decide between them. `gather` keeps the books, and `text` writes the artifact.
//!
//! The survey goes on until every pair of values and every branch of every declaration has been
//! compiled, and a round of random combinations has changed no condition. Where it could not learn
//! a piece's form, the artifact says so, and the game gets an error and not a guess.

mod gather;
mod survey;
mod text;

use std::collections::HashMap;

use shader_runtime::Target;

use self::gather::Gatherer;
use self::survey::Survey;
use super::pool::guarded;
use super::resolved::{Resolved, Run};
use super::shapes::Learnt;
use super::{browsers, variants};
use crate::back::{self, Job, Output};
use crate::front;
use crate::model::condition::Key;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::{Optimize, Options};
use crate::model::shader::{ShaderFile, Usage};
use crate::model::source::Reader;
use crate::model::space::Space;
use crate::parallel;
use crate::sort::Sort;
use crate::tools::Tools;
use crate::unit::{Input, Split};

/// The most combinations that are compiled for one shader.
const MAX_SAMPLES: usize = 8192;

pub struct Explored {
    /// The `wgsl` artifact of every variant.
    pub output: Output,
    /// The combinations that were compiled.
    pub samples: Vec<(Key, Interface)>,
    pub learnt: Learnt,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Copy)]
pub struct Explorer<'a> {
    pub files: &'a [ShaderFile],
    pub resolved: &'a Resolved,
    pub run: &'a Run,
    pub reader: &'a Reader<'a>,
    pub tools: &'a Tools,
}

/// One combination.
struct Compiled {
    interface: Interface,
    output: Output,
    splits: Vec<Split>,
    warnings: Vec<Problem>,
    needs_deferred_discards: bool,
}

impl Explorer<'_> {
    /// None unless this run has axes to leave to the game.
    pub fn explore(&self) -> Result<Option<Explored>, Vec<Problem>> {
        let space = Space::new(&self.resolved.settings);
        if space.run_time == 0 || !self.run.targets.contains(&Target::Wgsl) {
            return Ok(None);
        }
        // Putting discards off changes pieces all over, so all variants do it if any must.
        match self.attempt(&space, false)? {
            None => self.attempt(&space, true),
            explored => Ok(explored),
        }
    }

    fn compile(&self, space: &Space, key: Key, defers: bool) -> Result<Compiled, Vec<Problem>> {
        let (Self { files, resolved, reader, tools, .. }, language) =
            (*self, self.resolved.language);
        let (Run { settings, targets, .. }, defines) =
            (self.run, &self.run.defines(&space.values(key)));
        let input = Input { file: &files[0], defines, settings, targets, reader, tools };
        let unit = front::compile(language, files, &input)?;
        let options =
            &Options { optimize: None, ..resolved.settings_for(Target::Wgsl).options.clone() };
        let job = Job { language, interface: &unit.interface, options, tools };
        let [part] = &unit.parts[..] else {
            return Err(Problem::new("a shader with `run-time-variants` must be one file").into());
        };
        let output = back::write(Target::Wgsl, &unit, &job)?.remove(0);
        let needs_deferred_discards = !defers && back::defers_discards(&**part, &job)?;
        let splits = part.wgsl().map(|it| it.declarations(defers)).transpose()?.unwrap_or_default();
        let (interface, warnings) = (unit.interface, unit.warnings);
        Ok(Compiled { interface, output, splits, warnings, needs_deferred_discards })
    }

    /// None if a combination needs its discards put off, and `defers` is not set.
    fn attempt(&self, space: &Space, defers: bool) -> Result<Option<Explored>, Vec<Problem>> {
        let built = Vec::from_iter(self.resolved.variants.iter().map(|it| space.key(it)));
        let mut gatherer =
            Gatherer::new(Survey::new(space, &built), self.reader, &self.run.settings.defines);
        let (mut samples, mut warnings, mut usage) = (Vec::new(), Vec::new(), Usage::default());
        let (mut settled, mut sizes) = (None, HashMap::new());
        let (mut objections, mut known) = (Vec::new(), Vec::new());
        let verdicts = loop {
            let keys = gatherer.survey.next_round().map_err(|it| gatherer.too_entangled(it))?;
            if keys.is_empty() {
                let verdicts = gatherer.verdicts()?;
                if settled.as_ref() == Some(&verdicts) {
                    break verdicts;
                }
                gatherer.aim_at_every_shape(&verdicts);
                gatherer.survey.ask_at_random();
                settled = Some(verdicts);
            } else if samples.len() + keys.len() > MAX_SAMPLES {
                let message =
                    format!("checking its run-time axes takes over {MAX_SAMPLES} combinations");
                return Err(Problem::new(message).help("fix some axes under `defines`").into());
            }
            // A few at a time, so that a failure is met early and few texts are held.
            for keys in keys.chunks(2 * parallel::threads()) {
                let each = parallel::map(keys, |key| guarded(|| self.compile(space, *key, defers)));
                for (&key, compiled) in keys.iter().zip(each) {
                    let compiled =
                        compiled.map_err(|problems| in_combination(problems, space, key))?;
                    if compiled.needs_deferred_discards {
                        return Ok(None);
                    }
                    check_workgroups(&compiled.interface, key & !space.run_time, &mut sizes)?;
                    gatherer.add(key, &compiled.interface, &compiled.splits)?;
                    let Output { usage: own, objections: found, .. } = compiled.output;
                    browsers::gather(&mut objections, &mut known, &found, &space.values(key));
                    merge_usage(&mut usage, own);
                    add_new(&mut warnings, compiled.warnings);
                    samples.push((key, compiled.interface));
                }
            }
        };
        let (declarations, learnt) = gatherer.finish(verdicts);
        // A combination that was not compiled may use a group that none of its likes here does.
        for entry in &usage.entry_points {
            let groups = text::reachable_groups(&declarations, &entry.name);
            for (_, interface) in &mut samples {
                let used = interface.used_groups.get_mut(&(entry.stage, entry.source_name.clone()));
                used.into_iter().for_each(|used| *used |= groups);
            }
        }
        let settings = self.resolved.settings_for(Target::Wgsl);
        let is_small = settings.options.optimize == Some(Optimize::Size);
        let enables_subgroups = settings.audience.is_for_web && back::uses_subgroups(&usage);
        let bytes = text::write(&declarations, is_small, enables_subgroups).into();
        Ok(Some(Explored {
            output: Output { usage, objections, bytes },
            samples,
            learnt,
            warnings,
        }))
    }
}

fn in_combination(problems: Vec<Problem>, space: &Space, key: Key) -> Vec<Problem> {
    let explain = |problem: Problem| {
        problem
            .note(format!("in the variant {}", variants::describe(&space.values(key))))
            .help("if the game never chooses such values together, list them under `skip-variants`")
    };
    problems.into_iter().map(explain).collect()
}

/// The bindings hold one size for each variant that is built ahead, whose key has the bits `ahead`.
fn check_workgroups(
    interface: &Interface,
    ahead: Key,
    sizes: &mut HashMap<(Key, String), [u32; 3]>,
) -> Result<(), Problem> {
    for entry in &interface.entry_points {
        let (name, size) = (&entry.declaration.name, entry.workgroup_size);
        if *sizes.entry((ahead, name.clone())).or_insert(size) != size {
            let message = format!("the workgroup size of `{name}` depends on a run-time axis");
            let problem = Problem::new(message).at(entry.declaration.place.clone());
            return Err(
                problem.help("take that axis out of `run-time-variants`, or use an override")
            );
        }
    }
    Ok(())
}

fn merge_usage(all: &mut Usage, mut own: Usage) {
    own.entry_points.retain(|new| all.entry_points.iter().all(|it| it.name != new.name));
    all.entry_points.extend(own.entry_points);
    add_new(&mut all.slots, own.slots);
    add_new(&mut all.features, own.features);
    all.features.order();
    all.later_wgpu = all.later_wgpu.take().max(own.later_wgpu);
}

fn add_new<T: PartialEq>(all: &mut Vec<T>, mut more: Vec<T>) {
    more.retain(|it| !all.contains(it));
    all.extend(more);
}
