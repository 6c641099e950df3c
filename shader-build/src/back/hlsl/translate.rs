//! HLSL from naga's IR.
//!
//! naga writes HLSL for wgpu, which reaches samplers through a heap, compiles each pair of stages
//! together, and may use the older compiler. An artifact must instead suit any engine and DXC. So
//! the [`passes`] give each resource a plain register, lay the stages out so that any two link, and
//! steer round what DXC gets wrong.

use naga::BuiltIn::{InstanceIndex, NumWorkGroups, VertexIndex};
use naga::MathFunction::{Dot4I8Packed, Dot4U8Packed};
use naga::back::hlsl::{self, ShaderModel};
use naga::{Binding, Expression, Module, Span};

use super::passes;
pub use super::passes::lower;
use super::registers::{IMMEDIATES, Registers, SPECIAL_CONSTANTS};
use crate::back::job::Job;
use crate::back::lower;
use crate::ir::Program;
use crate::ir::edit::bindings;
use crate::ir::features::{Flag, direct3d_needs};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::ArtifactEntryPoint;
use crate::unit::Part;

/// An entry point with what it was found to need.
pub struct Entry {
    pub point: ArtifactEntryPoint,
    pub model: Version,
    pub flags: Vec<Flag>,
}

pub struct Translation {
    pub text: String,
    pub entries: Vec<Entry>,
    pub has_16_bit_types: bool,
    pub has_special_constants: bool,
}

/// One entry point and what it reaches.
pub fn write_alone(
    part: &dyn Part,
    program: &Program,
    index: usize,
    registers: &Registers,
    job: &Job,
) -> Result<Translation, Problem> {
    let alone = program.alone(index).map_err(|refusal| lower::refuse(part, refusal))?;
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
    program.run(passes::FOR_THE_WRITER).map_err(|refusal| lower::refuse(part, refusal))?;
    let module = program.module();

    let mut options =
        hlsl::Options { force_loop_bounding: bounds_loops, ..options(module, registers, job) };
    options.special_constants_binding.take_if(|_| part.counts_only_from_zero());
    let pipeline = hlsl::PipelineOptions { entry_point: None, multisampled: false };
    let mut text = String::new();
    let reflection = hlsl::Writer::new(&mut text, &options, &pipeline)
        .write(module, program.info(), None)
        .map_err(|error| lower::writer_error(part, error))?;
    let has_16_bit_types = needs.iter().any(|it| it.flags.contains_key(&Flag::NativeLowPrecision));
    if has_16_bit_types {
        // The option is given for a whole file.
        needs.iter_mut().for_each(|it| it.add(Flag::NativeLowPrecision, Span::UNDEFINED));
    }
    let is_packed_dot =
        |it: &_| matches!(it, &Expression::Math { fun: Dot4I8Packed | Dot4U8Packed, .. });
    if options.shader_model >= ShaderModel::V6_4
        && program.find_expression(|_, it| is_packed_dot(it)).is_some()
    {
        needs.iter_mut().for_each(|it| it.add_model(Version(6, 4), Span::UNDEFINED));
    }
    let points = lower::entry_points(part, module);
    let entries = points.into_iter().zip(reflection.entry_point_names).zip(needs);
    let entries = entries.map(|((mut point, name), needs)| {
        point.name = name.map_err(|error| lower::writer_error(part, error))?;
        Ok(Entry { point, model: needs.model().0, flags: needs.flags.into_keys().collect() })
    });
    let entries = entries.collect::<Result<_, Problem>>()?;
    let text = passes::mend(
        text,
        &program,
        part.ir(job.interface)?,
        &registers.bindings,
        has_16_bit_types,
    );
    let text = text.map_err(|refusal| lower::refuse(part, refusal))?;
    let has_special_constants = options.special_constants_binding.is_some();
    Ok(Translation { text, entries, has_16_bit_types, has_special_constants })
}

fn options(module: &Module, registers: &Registers, job: &Job) -> hlsl::Options {
    let mut inputs = module.entry_points.iter().flat_map(|it| bindings(module, &it.function));
    let has_special_constants = inputs
        .any(|it| matches!(it.0, Binding::BuiltIn(VertexIndex | InstanceIndex | NumWorkGroups)));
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
