//! Metal Shading Language, one artifact for all entry points.
//!
//! MSL is C++, which leaves much undefined that a shader may rely on, such as the overflow of a
//! signed number. Most of the [`passes`] over the IR keep a shader clear of that.
//!
//! Metal has no groups, only flat tables of buffers, textures and samplers, and an entry point takes
//! its resources as parameters. [`slots`] numbers them for the whole shader, so that its stages and
//! variants agree. The edits of the text then fit each entry point's parameters to that plan.
//!
//! An artifact states the oldest version of Metal that holds it, which is found here.

mod passes;
mod slots;

use naga::back::msl::{self, EntryPointResources};
use naga::proc::BoundsCheckPolicies;
use naga::valid::Capabilities as C;
use naga::{Barrier, BuiltIn, Statement, TypeInner};

use super::job::{Job, Output};
use super::lower;
use super::slots::plan;
use super::version::Lowest;
use crate::ir::marks::Mark;
use crate::ir::{Program, derives_after_discard, passes as shared};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::{Language, Usage};
use crate::unit::Part;

/// Where macOS and iOS differ, it is the later of the two.
const VERSIONS: &[(C, Version)] = &[
    (C::CUBE_ARRAY_TEXTURES, Version(2, 0)),
    (C::TEXTURE_AND_SAMPLER_BINDING_ARRAY, Version(2, 0)),
    (C::PRIMITIVE_INDEX, Version(2, 3)),
    (C::MULTIVIEW, Version(2, 3)),
    (C::SHADER_BARYCENTRICS, Version(2, 3)),
    (C::SHADER_INT64, Version(2, 3)),
    (C::SUBGROUP.union(C::SUBGROUP_BARRIER), Version(2, 3)),
    (C::RAY_QUERY, Version(2, 4)),
    (C::SHADER_INT64_ATOMIC_MIN_MAX, Version(2, 4)),
    (C::STORAGE_TEXTURE_BINDING_ARRAY, Version(3, 0)),
    (C::STORAGE_BUFFER_BINDING_ARRAY, Version(3, 0)),
    (C::SHADER_FLOAT32_ATOMIC, Version(3, 0)),
    (C::MESH_SHADER, Version(3, 0)),
    (C::TEXTURE_ATOMIC.union(C::TEXTURE_INT64_ATOMIC), Version(3, 1)),
    (C::MEMORY_DECORATION_COHERENT, Version(3, 2)),
    (C::DEBUG_PRINTF, Version(3, 2)),
    (C::PER_VERTEX, Version(4, 0)),
];

pub fn write(part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let program = passes::lower(part, job)?;
    let mut bounds_check_policies = lower::bounds_checks(job);
    if passes::clamp_beside_binding_arrays::applies(&program) {
        bounds_check_policies = BoundsCheckPolicies {
            image_load: bounds_check_policies.image_load,
            ..BoundsCheckPolicies::default()
        };
    }
    let module = program.module();
    let version = lowest_version(&program, part.ir(job.interface)?.capabilities, job)
        .within(job.options.hardware.metal, "Metal", module)
        .map_err(|refusal| lower::refuse(part, refusal))?;
    let plan = slots::Plan::new(job, &plan::used(&program))?;

    let resources = plan.for_naga();
    let entry_points = module.entry_points.iter().enumerate();
    let is_checked = job.options.bounds_checks;
    let options = msl::Options {
        lang_version: (version.0, version.1),
        per_entry_point_map: entry_points
            .map(|(index, entry)| {
                (entry.name.clone(), for_entry_point(&resources, &program, index))
            })
            .collect(),
        inline_samplers: Vec::new(),
        spirv_cross_compatibility: false,
        fake_missing_bindings: false,
        bounds_check_policies,
        zero_initialize_workgroup_memory: job.options.zero_workgroup_memory,
        // Metal's compiler takes a loop to end, and may drop a bounds check on that ground.
        force_loop_bounding: is_checked,
        task_dispatch_limits: None,
        mesh_shader_primitive_indices_clamp: is_checked,
        emit_int_div_checks: job.language == Language::Wgsl,
        ray_query_initialization_tracking: is_checked,
    };
    let pipeline = msl::PipelineOptions {
        entry_point: None,
        // Metal refuses a point size in a pipeline that draws triangles.
        allow_and_force_point_size: program.find_built_in(|it| it == BuiltIn::PointSize).is_some(),
        vertex_pulling_transform: false,
        vertex_buffer_mappings: Vec::new(),
        binding_array_length_map: Default::default(),
    };
    let (text, written) = msl::write_string(module, program.info(), &options, &pipeline)
        .map_err(|error| lower::writer_error(part, error))?;
    let mut entry_points = lower::entry_points(part, module);
    for (entry, name) in entry_points.iter_mut().zip(written.entry_point_names) {
        entry.name = name.map_err(|error| lower::writer_error(part, error))?;
    }
    let text =
        passes::mend(text, &program, &plan, version).map_err(|it| lower::refuse(part, it))?;
    let version = Some(version.to_string());
    let usage = Usage {
        entry_points,
        features: Vec::new(),
        version,
        slots: plan.slots(),
        later_wgpu: None,
    };
    Ok(Output::new(usage, text.into()))
}

/// Two declarations of one binding may differ in class, and naga's writer takes the first it finds.
fn for_entry_point(
    all: &EntryPointResources,
    program: &Program,
    index: usize,
) -> EntryPointResources {
    let (module, mut own) = (program.module(), all.clone());
    for (handle, global) in module.global_variables.iter() {
        let Some(target) = global.binding.and_then(|it| own.resources.get_mut(&it)) else {
            continue;
        };
        match module.types[global.ty].inner {
            _ if program.info().get_entry_point(index)[handle].is_empty() => {}
            TypeInner::Image { .. } => target.buffer = None,
            TypeInner::Sampler { .. } => (target.buffer, target.texture) = (None, None),
            _ => {}
        }
    }
    own
}

fn lowest_version(program: &Program, capabilities: C, job: &Job) -> Lowest {
    let mut lowest = Lowest::new(Version(1, 2));
    lowest.need_capabilities(capabilities, VERSIONS);
    lowest.need(Version(2, 3), "a comparison at a chosen level", || {
        program.marks.samples(program.module()).find(|it| it.compares).map(|it| it.span)
    });
    lowest.need(Version(2, 3), "asking for a sample's level", || {
        program.marks.samples(program.module()).find(|it| it.level.is_query()).map(|it| it.span)
    });
    // Before, a discarded invocation need not go on as a helper.
    lowest.need(Version(2, 3), "a derivative or a sample after `discard`", || {
        let discard = || program.find_statement(|_, it| matches!(it, Statement::Kill));
        derives_after_discard(program).then(discard)?
    });
    lowest.need(Version(3, 2), "`precise`", || program.find_mark(Mark::Precise));
    lowest.need(Version(2, 1), "a texel buffer", || program.find_mark(Mark::TexelBuffer));
    lowest.need(Version(2, 3), "a cooperative matrix", || shared::find_cooperative_matrix(program));
    lowest.need(Version(2, 0), "argument buffers", || {
        job.options.argument_buffers.then_some(naga::Span::UNDEFINED)
    });
    lowest.need(Version(2, 0), "a texture barrier", || {
        program.find_statement(|_, it| {
            matches!(it, Statement::ControlBarrier(it) | Statement::MemoryBarrier(it) if it.contains(Barrier::TEXTURE))
        })
    });
    lowest.need(Version(2, 1), "an invariant position", || {
        program.find_built_in(|it| it == BuiltIn::Position { invariant: true })
    });
    lowest.need(Version(2, 1), "a multisampled array texture", || {
        program.find_type(|ty| matches!(ty, TypeInner::Image { arrayed: true, class, .. } if class.is_multisampled()))
    });
    lowest
}
