//! GLSL ES, one artifact an entry point.
//!
//! The stages of a program share their units and must have one version, so every entry point is
//! lowered before any is written.

mod guarantees;
mod limits;
mod needs;
mod passes;
mod slots;

use std::collections::{BTreeMap, BTreeSet};

use naga::back::glsl::{self, WriterFlags};
use naga::proc::BoundsCheckPolicies;
use naga::{AddressSpace, ImageClass, ShaderStage, TypeInner};
use shader_runtime::{SlotClass, SlotRole};

use self::passes::Pairs;
use super::lower::{self, Lowering};
use super::slots::plan;
use super::{Job, Output};
use crate::ir::marks::Mark::*;
use crate::ir::{Pass, Program, Refusal, passes as shared};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::{ArtifactEntryPoint, Language, Slot, Usage};
use crate::unit::{Part, Unit};

const GLSL_ES: Lowering = Lowering {
    language: "GLSL ES",
    marks: &[Sample, Precise, Coherent, Cube, Returned, Exchanged, Compared],
    name: "GLSL ES",
    capabilities: limits::CAPABILITIES,
    passes: &[
        shared::bake_overrides,
        shared::fill_samples,
        passes::specialize_handle_arguments,
        passes::rephrase_builtins,
        passes::keep_full_precision,
        shared::demote_discards,
        passes::continue_after_switches,
        passes::avoid_reserved_names,
    ],
};

/// Run on each entry point, after the checks that the settings ask for.
const ENTRY_POINT_PASSES: &[Pass] = &[
    shared::refuse_layered_atomics,
    passes::narrow_image_access,
    // A uniform buffer cannot hold a padded struct, so it stops using such types first.
    shared::flatten_uniforms,
    // Padding is about to become members, which a store of the whole would write.
    shared::store_around_gaps,
    passes::pad_structs,
    passes::name_repeated_operands,
    // Last, as it must see every value that the others add.
    shared::spill_into_continuing,
    limits::check,
];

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
    let mut lowered = Vec::new();
    for part in unit.parts.iter().map(Box::as_ref) {
        let mut program = lower::lower(part, job, &GLSL_ES)?;
        lower::require_formats(&program, job, GLSL_ES.name)?;
        let checks = [
            (job.options.bounds_checks, shared::clamp_indices as Pass),
            (job.language == Language::Wgsl, passes::guard_division),
            (job.language == Language::Wgsl, shared::mask_shifts),
            (job.language == Language::Wgsl, passes::saturate_conversions),
        ];
        for (_, pass) in checks.into_iter().filter(|(is_wanted, _)| *is_wanted) {
            pass(&mut program).map_err(|refusal| lower::refuse(part, refusal))?;
        }
        lowered.push((part, program));
    }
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
        passes::pair_textures(&mut stage.program, &pairs)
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
        && shared.run(ENTRY_POINT_PASSES).is_ok();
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
        program.run(ENTRY_POINT_PASSES)?;
        let lowest = limits::lowest_version(&program);
        let version =
            lowest.within(job.options.hardware.glsl_es, GLSL_ES.name, program.module())?;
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
        // The writer's own checks need functions that GLSL ES lacks.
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
        let mut text =
            super::patch::run(text, &self.program, &[&|it| passes::write_marks(it, &named)])
                .map_err(|it| lower::refuse(self.part, it))?;
        let mut symbols = BTreeMap::new();
        for (handle, symbol) in named {
            let global = &module.global_variables[handle];
            if let TypeInner::Image { arrayed: true, .. } = module.types[global.ty].inner {
                passes::mend_layer_queries(&mut text, &symbol);
            }
            symbols.extend(global.binding.map(|binding| (binding, symbol)));
        }
        passes::declare_draw_parameters(&mut text);
        passes::mend_gathers(&mut text);
        passes::mend_sample_variables(&mut text);
        passes::mend_subgroups(&mut text);
        passes::trim_extensions(&mut text);

        let immediates = reflection
            .immediates_items
            .first()
            .and_then(|it| it.access_path.split(['.', '[']).next());
        let mut slots = plan.slots(&symbols, immediates.map(str::to_owned));
        for [name, symbol, _] in passes::DRAW_PARAMETERS {
            if entry.stage == ShaderStage::Vertex && text.contains(&format!(" {symbol};")) {
                let slot =
                    super::slots::added(name, SlotRole::SpecialConstants, SlotClass::Uniform, 0);
                slots.push(Slot { symbol: Some(symbol.to_owned()), ..slot });
            }
        }
        let slot = |global| {
            let (binding, class) = classed(global)?;
            Some((class, u32::from(*options.binding_map.get(&binding)?)))
        };
        let written = needs::Written {
            program: &self.program,
            index: self.index,
            text: &text,
            version: self.version,
            globals: globals.iter().map(|&(handle, global)| (handle, slot(global))).collect(),
            checks_bounds: job.options.bounds_checks,
        };
        let features =
            written.features(&job.options.hardware).map_err(|it| lower::refuse(self.part, it))?;
        let entry_points = vec![ArtifactEntryPoint { name: "main".to_owned(), ..self.entry_point }];
        let usage =
            Usage { entry_points, features, version: Some(self.version.to_string()), slots };
        Ok(Output { usage, bytes: text.into() })
    }
}
