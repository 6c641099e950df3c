//! GLSL ES, one artifact an entry point.
//!
//! This is the poorest target: it has no separate samplers, no explicit layouts, and in its first
//! version no storage. So it has the most [`passes`] over the IR, and [`limits`] refuses the most.
//!
//! An artifact states the oldest version that holds it, and its [`needs`]: extensions, and more of
//! something than that version [`guarantees`]. The stages of a program must have one version, and
//! they share their texture units and binding points. So every entry point is lowered before any is
//! written, and [`slots`] numbers the resources of them all.

mod guarantees;
mod limits;
mod needs;
mod passes;
mod slots;

use std::collections::BTreeSet;

use naga::back::glsl::{self, WriterFlags};
use naga::proc::BoundsCheckPolicies;
use naga::{AddressSpace, ImageClass, TypeInner};
use shader_runtime::{SlotClass, SlotRole};

use self::passes::pair_textures::Pairs;
use super::job::{Job, Output};
use super::lower;
use super::slots::plan;
use crate::ir::{Program, Refusal};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::{ArtifactEntryPoint, Slot, Usage};
use crate::unit::{Part, Unit};

/// One entry point, ready for the writer.
struct Stage<'a> {
    part: &'a dyn Part,
    program: Program<'a>,
    /// Its index in `program`.
    index: usize,
    entry_point: ArtifactEntryPoint,
    version: Version,
}

pub fn write(unit: &Unit, job: &Job) -> Result<Vec<Output>, Problem> {
    let parts = unit.parts.iter().map(Box::as_ref);
    let lowered = parts.map(|part| Ok((part, passes::lower(part, job)?)));
    let lowered = lowered.collect::<Result<Vec<_>, Problem>>()?;
    let mut stages = Vec::new();
    for (part, program) in &lowered {
        stages.extend(split(*part, program, job).map_err(|refusal| lower::refuse(*part, refusal))?);
    }
    let (mut pairs, mut used) = (Pairs::default(), BTreeSet::new());
    for stage in &stages {
        pairs.collect(&stage.program);
        used.extend(plan::used(&stage.program));
    }
    let plan = slots::Plan::new(job, &pairs, &used)?;
    let is_drawn = |stage: &Stage| stage.entry_point.stage != shader_runtime::Stage::Compute;
    let drawn_version = stages.iter().filter(|it| is_drawn(it)).map(|it| it.version).max();
    let outputs = stages.into_iter().map(|mut stage| {
        stage.version = drawn_version.filter(|_| is_drawn(&stage)).unwrap_or(stage.version);
        passes::for_a_stage(&mut stage.program, &pairs)
            .map_err(|it| lower::refuse(stage.part, it))?;
        stage.write(&plan, job)
    });
    outputs.collect()
}

/// naga's writer judges a version by the whole module, and writes functions that are never called.
/// So unless all of the module fits the first version, each entry point gets a module of its own.
fn split<'a>(part: &'a dyn Part, whole: &'a Program, job: &Job) -> Result<Vec<Stage<'a>>, Refusal> {
    let mut shared = whole.fork();
    let is_plain = limits::lowest_version(whole).version() == limits::ES_300
        && shared.run(passes::FOR_AN_ENTRY_POINT).is_ok();
    let entry_points = lower::entry_points(part, whole.module()).into_iter().enumerate();
    let stages = entry_points.map(|(index, entry_point)| {
        if is_plain {
            return Ok(Stage {
                part,
                program: shared.clone(),
                index,
                entry_point,
                version: limits::ES_300,
            });
        }
        let mut program = whole.alone(index)?;
        program.run(passes::FOR_AN_ENTRY_POINT)?;
        let lowest = limits::lowest_version(&program);
        let version = lowest.within(job.options.hardware.glsl_es, "GLSL ES", program.module())?;
        Ok(Stage { part, program, index: 0, entry_point, version })
    });
    stages.collect()
}

impl Stage<'_> {
    fn write(self, plan: &slots::Plan, job: &Job) -> Result<Output, Problem> {
        let (module, info) = (self.program.module(), self.program.info());
        let entry = &module.entry_points[self.index];
        let is_used = |(handle, _): &(naga::Handle<naga::GlobalVariable>, _)| {
            !info.get_entry_point(self.index)[*handle].is_empty()
        };
        let globals: Vec<_> = module.global_variables.iter().filter(is_used).collect();
        let classed = |global: &naga::GlobalVariable| {
            let class = match (global.space, &module.types[global.ty].inner) {
                (AddressSpace::Uniform, _) => SlotClass::ConstantBuffer,
                (AddressSpace::Storage { .. }, _) => SlotClass::Buffer,
                (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => SlotClass::Image,
                (_, TypeInner::Image { .. }) => SlotClass::Texture,
                _ => return None,
            };
            Some((global.binding?, class))
        };
        let classes = globals.iter().filter_map(|(_, global)| classed(global));
        let options = glsl::Options {
            version: glsl::Version::new_gles(
                u16::from(self.version.0) * 100 + u16::from(self.version.1) * 10,
            ),
            writer_flags: WriterFlags::ADJUST_COORDINATE_SPACE | WriterFlags::FORCE_POINT_SIZE,
            binding_map: plan.for_naga(&classes.collect()),
            zero_initialize_workgroup_memory: job.options.zero_workgroup_memory,
        };
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let mut text = String::new();
        let reflection = glsl::Writer::new(
            &mut text,
            module,
            info,
            &options,
            &pipeline,
            BoundsCheckPolicies::default(),
        )
        .and_then(|mut writer| writer.write())
        .map_err(|error| lower::writer_error(self.part, error))?;

        let textures = reflection.texture_mapping.into_iter().map(|(name, it)| (it.texture, name));
        let named: Vec<_> = textures.chain(reflection.uniforms).collect();
        let refuse = |refusal| lower::refuse(self.part, refusal);
        let text = passes::mend(text, &self.program, &entry.function, &named).map_err(refuse)?;
        let symbols = named
            .into_iter()
            .filter_map(|(it, name)| Some((module.global_variables[it].binding?, name)));

        let immediates = reflection
            .immediates_items
            .first()
            .and_then(|it| it.access_path.split(['.', '[']).next());
        let mut slots = plan.slots(&symbols.collect(), immediates.map(str::to_owned));
        for [name, symbol] in passes::declare_draw_parameters::uniforms(module, &entry.function) {
            let slot = super::slots::added(name, SlotRole::SpecialConstants, SlotClass::Uniform, 0);
            slots.push(Slot { symbol: Some(symbol.to_owned()), ..slot });
        }
        let slot = |global| {
            let (binding, class) = classed(global)?;
            Some((class, u32::from(*options.binding_map.get(&binding)?)))
        };
        let written = needs::Written {
            program: &self.program,
            index: self.index,
            extensions: passes::trim_extensions::extensions(&text).map_err(refuse)?,
            version: self.version,
            globals: globals.iter().map(|&(handle, global)| (handle, slot(global))).collect(),
            checks_bounds: job.options.bounds_checks,
        };
        let features = written.features(&job.options.hardware).map_err(refuse)?;
        let entry_points = vec![ArtifactEntryPoint { name: "main".to_owned(), ..self.entry_point }];
        let usage = Usage {
            entry_points,
            features,
            version: Some(self.version.to_string()),
            slots,
            later_wgpu: None,
        };
        Ok(Output::new(usage, text.into()))
    }
}
