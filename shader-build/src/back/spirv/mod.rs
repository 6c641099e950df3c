//! SPIR-V for Vulkan: the reference compiler's own words where there are any, and else naga's.

pub mod wgpu;

use naga::back::spv::{self, Capability, WriterFlags, ZeroInitializeWorkgroupMemoryMode};
use naga::proc::BoundsCheckPolicy;
use naga::valid::Capabilities as C;
use naga::{ArraySize, Span, TypeInner};
use shader_runtime::Stage;

use super::lower::{self, Dialect};
use super::version::{self, Lowest};
use super::{Job, Output, slots};
use crate::passes::marks::{self, Mark};
use crate::passes::spirv_out::{self, instructions, op};
use crate::passes::{self, Refusal};
use crate::problem::Problem;
use crate::settings::Version;
use crate::shader::{ArtifactEntryPoint, Language, Slot, Usage};
use crate::unit::Part;

const PASSES: &[passes::Pass] = &[
    passes::bake_overrides,
    |program| marks::refuse(program.module(), "SPIR-V with split samplers", Mark::ALL),
    passes::fill_stand_ins,
    passes::declare_cooperative_types,
    passes::copy_pointer_arguments,
    passes::widen_half_decomposition,
];

const WORD_PASSES: &[spirv_out::Pass] = &[
    spirv_out::array_sample_mask,
    spirv_out::query_size_without_level,
    spirv_out::declare_descriptor_arrays,
    spirv_out::pass_images_by_pointer,
    spirv_out::order_subgroup_barriers,
    spirv_out::unlay_workgroup_types,
];

/// None is past 1.4, the last that lets a local variable have a laid-out type, as naga's do.
const VERSIONS: &[(C, Version)] = &[
    (C::SUBGROUP.union(C::SUBGROUP_BARRIER), Version(1, 3)),
    (C::RAY_QUERY, Version(1, 4)),
    (C::RAY_TRACING_PIPELINE, Version(1, 4)),
    (C::MESH_SHADER, Version(1, 4)),
];

/// A module, and the entry points in it.
struct Binary {
    words: Vec<u32>,
    entry_points: Vec<ArtifactEntryPoint>,
}

pub fn write(part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let binary = match part.spirv() {
        Some(words) => {
            let mut binary = native(part, words?, job)?;
            if job.options.flip_y {
                flip_native(part, &mut binary.words, job)?;
            }
            binary
        }
        None => from_ir(part, job, job.options.flip_y)?,
    };
    Ok(binary.finish(slots::declared(job.interface)))
}

fn native(part: &dyn Part, words: &[u32], job: &Job) -> Result<Binary, Problem> {
    let needed = version_of(words);
    if let Some(limit) = job.options.hardware.spirv.filter(|limit| *limit < needed) {
        let what = "the module as its compiler wrote it";
        return Err(lower::refuse(
            part,
            version::too_new("SPIR-V", needed, limit, what, Span::UNDEFINED),
        ));
    }
    let entry_points = part.entry_points().iter().map(|it| lower::entry_point(it, &it.name));
    Ok(Binary { words: words.to_vec(), entry_points: entry_points.collect() })
}

/// Only the last stage before the rasterizer flips, or two flips would cancel.
fn flip_native(part: &dyn Part, words: &mut Vec<u32>, job: &Job) -> Result<(), Problem> {
    if part.entry_points().iter().any(|entry| entry.stage == Stage::Mesh) {
        let refusal = Refusal::new("`flip-y` cannot flip a mesh shader", Span::UNDEFINED);
        return Err(lower::refuse(part, refusal.help("negate Y in it, or flip the viewport")));
    }
    let has = |stage: &Stage| job.interface.entry_points.iter().any(|entry| entry.stage == *stage);
    let last = [Stage::Geometry, Stage::TessellationEvaluation].into_iter().find(has);
    spirv_out::flip_y(words, last.unwrap_or(Stage::Vertex));
    Ok(())
}

fn from_ir(part: &dyn Part, job: &Job, flip_y: bool) -> Result<Binary, Problem> {
    let dialect =
        Dialect { name: "Vulkan", capabilities: spv::supported_capabilities(), passes: PASSES };
    let program = lower::lower(part, job, &dialect)?;
    let module = program.module();
    let mut lowest = Lowest::new(Version(1, 0));
    lowest.need_capabilities(part.ir(job.interface)?.capabilities, VERSIONS);
    lowest
        .need(Version(1, 3), "a cooperative matrix", || passes::find_cooperative_matrix(&program));
    let Version(major, minor) = lowest
        .within(job.options.hardware.spirv, "SPIR-V", module)
        .map_err(|refusal| lower::refuse(part, refusal))?;

    let mut flags = WriterFlags::FORCE_POINT_SIZE | WriterFlags::CLAMP_FRAG_DEPTH;
    flags.set(WriterFlags::ADJUST_COORDINATE_SPACE, flip_y);
    let mut bounds_check_policies = lower::bounds_checks(job);
    if job.options.bounds_checks {
        // Clamping an unsigned coordinate makes invalid SPIR-V.
        bounds_check_policies.image_load = BoundsCheckPolicy::ReadZeroSkipWrite;
    }
    let has_no_length =
        |ty: &_| matches!(ty, TypeInner::BindingArray { size: ArraySize::Dynamic, .. });
    if module.types.iter().any(|(_, ty)| has_no_length(&ty.inner)) {
        bounds_check_policies.binding_array = BoundsCheckPolicy::Unchecked;
    }
    let is_checked = job.options.bounds_checks;
    let options = spv::Options {
        lang_version: (major, minor),
        flags,
        // With an empty map, this gives each resource its declared set and binding.
        fake_missing_bindings: true,
        binding_map: spv::BindingMap::new(),
        capabilities: None,
        bounds_check_policies,
        zero_initialize_workgroup_memory: match job.options.zero_workgroup_memory {
            true => ZeroInitializeWorkgroupMemoryMode::Polyfill,
            false => ZeroInitializeWorkgroupMemoryMode::None,
        },
        force_loop_bounding: is_checked,
        ray_query_initialization_tracking: is_checked,
        trace_ray_argument_validation: is_checked,
        // Many desktop drivers lack it.
        use_storage_input_output_16: false,
        debug_info: None,
        task_dispatch_limits: None,
        mesh_shader_primitive_indices_clamp: is_checked,
        emit_int_div_checks: job.language == Language::Wgsl,
    };
    let mut words = spv::write_vec(module, program.info(), &options, None)
        .map_err(|error| lower::writer_error(part, error))?;
    for pass in WORD_PASSES {
        pass(&mut words).map_err(|reason| lower::writer_error(part, reason))?;
    }
    Ok(Binary { words, entry_points: lower::entry_points(part, module) })
}

fn version_of(words: &[u32]) -> Version {
    let [_, major, minor, _] = words[1].to_be_bytes();
    Version(major, minor)
}

impl Binary {
    fn finish(self, slots: Vec<Slot>) -> Output {
        let declared = instructions(&self.words).take_while(|it| it.op == op::CAPABILITY);
        let mut features: Vec<_> = declared
            .flat_map(|it| it.operands)
            .map(|&number| match Capability::from_u32(number) {
                Some(known) => format!("{known:?}"),
                None => number.to_string(),
            })
            .collect();
        features.sort();
        features.dedup();
        let version = Some(version_of(&self.words).to_string());
        let usage = Usage { entry_points: self.entry_points, features, version, slots };
        Output { usage, bytes: bytes_of(&self.words) }
    }
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}
