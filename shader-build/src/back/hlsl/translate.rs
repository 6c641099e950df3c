//! HLSL from naga's IR.

use naga::back::hlsl::{self, ShaderModel};
use naga::compact::{KeepUnused, compact};
use naga::valid::Capabilities;
use naga::{Binding, BuiltIn, Module, Span};

use super::passes::{Listing, TextPass};
use super::registers::{IMMEDIATES, Registers, SPECIAL_CONSTANTS};
use super::{Entry, passes};
use crate::back::Job;
use crate::back::lower::{self, Lowering};
use crate::ir::features::{Flag, direct3d_needs, for_each_binding};
use crate::ir::marks::Mark;
use crate::ir::{Pass, Program, passes as shared};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::unit::Part;

const PASSES: &[Pass] = &[
    shared::bake_overrides,
    shared::polyfill_inverse,
    shared::drop_unit_point_size,
    // Before any pass replaces the operation that the user wrote.
    passes::check_limits,
    shared::spill_into_continuing,
    shared::widen_half_decomposition,
    passes::trunc_by_sign,
    shared::repack_bitcasts,
    // Repacking adds shifts.
    passes::exact_results,
    passes::vector_logic,
    passes::wide_atomics,
    passes::unsigned_wave_bits,
    passes::signed_formats,
    passes::load_raw_uniforms,
    passes::flatten_inputs,
    // Flattening turns members into arguments, whose names can clash.
    passes::reserved_names,
    shared::keep_types_visible,
];

const TEXT_PASSES: &[TextPass] = &[
    // These two find a buffer by its rank among the declarations, so neither may remove one before
    // the other has run.
    passes::index_buffer_arrays,
    passes::declare_raw_uniforms,
    passes::plain_samplers,
    // Arrays of buffers and of samplers have their brackets by now.
    passes::unsized_spaces,
    passes::whole_matrices,
    passes::layered_textures,
    passes::mend_helpers,
    passes::pad_payloads,
    passes::link_varyings,
    passes::select_calls,
    passes::float_suffixes,
    passes::one_orientation,
];

/// What the passes add to the abilities of naga's writer.
const ADDED: Capabilities = Capabilities::CLIP_DISTANCES
    .union(Capabilities::CULL_DISTANCE)
    .union(Capabilities::STORAGE_BUFFER_BINDING_ARRAY)
    .union(Capabilities::SUBGROUP_VERTEX_STAGE)
    .union(Capabilities::SUBGROUP_BARRIER);

const NARROW: Capabilities = Capabilities::SHADER_FLOAT16.union(Capabilities::SHADER_INT16);

/// Without the option `half` means `float`, and a load of one reads four bytes.
const NEEDS_16_BIT_TYPES: &str =
    "#if !__HLSL_ENABLE_16_BIT\n#error compile this with -enable-16bit-types\n#endif\n\n";

pub struct Translation {
    pub text: String,
    pub entries: Vec<Entry>,
    pub has_16_bit_types: bool,
    pub has_special_constants: bool,
}

pub fn lower<'a>(part: &'a dyn Part, job: &Job) -> Result<Program<'a>, Problem> {
    let capabilities = hlsl::supported_capabilities() | ADDED;
    let mut program = lower::lower(
        part,
        job,
        &Lowering {
            name: "HLSL",
            language: "HLSL",
            marks: Mark::ALL,
            capabilities,
            passes: PASSES,
        },
    )?;
    if job.options.bounds_checks {
        shared::clamp_binding_indices(&mut program).map_err(|it| lower::refuse(part, it))?;
    }
    for index in 0..program.module().entry_points.len() {
        passes::check_entry_point(&program, index).map_err(|refusal| {
            if refusal.span.is_defined() {
                return lower::refuse(part, refusal);
            }
            let entry = lower::entry_points(part, program.module()).swap_remove(index);
            Problem::new(refusal.reason).at(super::dxc::entry_place(part, &entry))
        })?;
    }
    // A function that nothing calls could not be compiled without the option for 16-bit types.

    if part.ir(job.interface)?.capabilities.intersects(NARROW) {
        let pruned = program.edit(|module, _| compact(module, KeepUnused::No));
        pruned.map_err(|refusal| lower::refuse(part, refusal))?;
    }
    Ok(program)
}

/// One entry point and what it reaches.
pub fn write_alone(
    part: &dyn Part,
    program: &Program,
    index: usize,
    registers: &Registers,
    job: &Job,
) -> Result<Translation, Problem> {
    let mut alone = program.fork();
    let pruned = alone.edit(|module, _| {
        module.entry_points = vec![module.entry_points.swap_remove(index)];
        compact(module, KeepUnused::No);
    });
    pruned.map_err(|refusal| lower::refuse(part, refusal))?;
    write(part, &alone, registers, job)
}

pub fn write(
    part: &dyn Part,
    program: &Program,
    registers: &Registers,
    job: &Job,
) -> Result<Translation, Problem> {
    let mut needs = direct3d_needs(program);
    let bounds_loops = job.options.bounds_checks || passes::may_loop_for_ever(program);
    let mut program = program.fork();
    passes::disguise_buffer_arrays(&mut program).map_err(|refusal| lower::refuse(part, refusal))?;
    let module = program.module();

    let options =
        hlsl::Options { force_loop_bounding: bounds_loops, ..options(module, registers, job) };
    let pipeline = hlsl::PipelineOptions { entry_point: None, multisampled: false };
    let mut text = String::new();
    let reflection = hlsl::Writer::new(&mut text, &options, &pipeline)
        .write(module, program.info(), None)
        .map_err(|error| lower::writer_error(part, error))?;
    let ir = part.ir(job.interface)?;
    let mut listing = Listing { text, module, source: &ir.module, registers: &registers.bindings };
    TEXT_PASSES.iter().for_each(|pass| pass(&mut listing));
    listing.text = crate::back::patch::run(listing.text, &program, &[&passes::write_marks])
        .map_err(|it| lower::refuse(part, it))?;

    let has_16_bit_types = needs.iter().any(|it| it.flags.contains_key(&Flag::NativeLowPrecision));
    if has_16_bit_types {
        // The option is given for a whole file.
        needs.iter_mut().for_each(|it| it.add(Flag::NativeLowPrecision, Span::UNDEFINED));
        listing.text.insert_str(0, NEEDS_16_BIT_TYPES);
    } else if ir.capabilities.intersects(NARROW) {
        passes::widen_unused_shorts(&mut listing);
    }
    let text = listing.text;
    if options.shader_model >= ShaderModel::V6_4 && text.contains("dot4add_") {
        needs.iter_mut().for_each(|it| it.add_model(Version(6, 4), Span::UNDEFINED));
    }
    let points = lower::entry_points(part, module);
    let entries = points.into_iter().zip(reflection.entry_point_names).zip(needs);
    let entries = entries.map(|((mut point, name), needs)| {
        point.name = name.map_err(|error| lower::writer_error(part, error))?;
        Ok(Entry { point, model: needs.model().0, flags: needs.flags.into_keys().collect() })
    });
    let entries = entries.collect::<Result<_, Problem>>()?;
    let has_special_constants = options.special_constants_binding.is_some();
    Ok(Translation { text, entries, has_16_bit_types, has_special_constants })
}

fn options(module: &Module, registers: &Registers, job: &Job) -> hlsl::Options {
    let mut has_special_constants = false;
    for entry in &module.entry_points {
        for_each_binding(module, &entry.function, |binding, _, _| {
            has_special_constants |= matches!(
                binding,
                Binding::BuiltIn(
                    BuiltIn::VertexIndex | BuiltIn::InstanceIndex | BuiltIn::NumWorkGroups
                )
            );
        });
    }
    let groups = registers.bindings.keys().map(|binding| binding.group);
    let is_checked = job.options.bounds_checks;
    hlsl::Options {
        // From 6.4 naga would use intrinsics where plain arithmetic does.
        shader_model: if module.uses_mesh_shaders() {
            ShaderModel::V6_5
        } else {
            ShaderModel::V6_3
        },
        binding_map: registers.bindings.clone(),
        external_texture_binding_map: registers.external_textures.clone(),
        fake_missing_bindings: false,
        special_constants_binding: has_special_constants.then_some(SPECIAL_CONSTANTS),
        immediates_target: Some(IMMEDIATES),
        // A text pass removes the heaps and their buffers of indices.
        sampler_heap_target: hlsl::SamplerHeapBindTargets::default(),
        sampler_buffer_binding_map: groups
            .map(|group| (hlsl::SamplerIndexBufferKey { group }, hlsl::BindTarget::default()))
            .collect(),
        dynamic_storage_buffer_offsets_targets: hlsl::DynamicStorageBufferOffsetsTargets::new(),
        zero_initialize_workgroup_memory: job.options.zero_workgroup_memory,
        restrict_indexing: is_checked,
        force_loop_bounding: is_checked,
        task_dispatch_limits: None,
        mesh_shader_primitive_indices_clamp: is_checked,
        ray_query_initialization_tracking: is_checked,
    }
}
