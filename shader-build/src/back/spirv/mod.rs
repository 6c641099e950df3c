//! SPIR-V for Vulkan: the reference compiler's own words where there are any, and else naga's.

mod layout_rules;
mod passes;
pub mod wgpu;

use naga::back::spv::{self, Capability, WriterFlags, ZeroInitializeWorkgroupMemoryMode};
use naga::compact::{KeepUnused, compact};
use naga::proc::BoundsCheckPolicy;
use naga::valid::Capabilities as C;
use naga::{ArraySize, Span, TypeInner};
use shader_runtime::Stage;

use self::passes::{instructions, op};
use super::lower::{self, Dialect};
use super::version::{self, Lowest};
use super::{Job, Output, slots};
use crate::ir::features::vulkan;
use crate::ir::marks::Mark;
use crate::ir::{Refusal, marks, passes as shared};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::{ArtifactEntryPoint, Language, Slot, Usage};
use crate::model::source::Place;
use crate::unit::Part;

const PASSES: &[crate::ir::Pass] = &[
    shared::bake_overrides,
    |program| marks::refuse(program.module(), "SPIR-V with split samplers", Mark::ALL),
    shared::fill_stand_ins,
    shared::declare_cooperative_types,
    shared::copy_pointer_arguments,
    shared::widen_half_decomposition,
    shared::flatten_tight_uniforms,
    shared::demote_discards,
];

const WORD_PASSES: &[passes::Pass] = &[
    passes::array_sample_mask,
    passes::query_size_without_level,
    passes::declare_descriptor_arrays,
    passes::pass_images_by_pointer,
    passes::order_subgroup_barriers,
    passes::unlay_workgroup_types,
    // It tells the kinds of buffer by their storage class, which the next pass changes.
    passes::declare_needs,
    passes::use_buffer_blocks,
];

/// What naga may declare. For 8-bit integers and dot products it has plain arithmetic instead.
#[rustfmt::skip]
const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        AtomicFloat32AddEXT, ClipDistance, CooperativeMatrixKHR, CullDistance, DerivativeControl,
        DrawParameters, Float16, Float64, FragmentBarycentricKHR, Geometry, GroupNonUniform,
        GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformQuad,
        GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformVote, Image1D,
        ImageCubeArray, ImageQuery, Int16, Int64, Int64Atomics, Int64ImageEXT, MeshShadingEXT,
        MultiView, RayQueryKHR, RayQueryPositionFetchKHR, RayTracingKHR, SampleRateShading,
        Sampled1D, SampledCubeArray, Shader, ShaderInvocationReorderEXT, ShaderNonUniform,
        StorageImageExtendedFormats, StorageImageWriteWithoutFormat, VulkanMemoryModel,
    ]
};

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
        None => from_ir(part, job, &[], job.options.flip_y)?,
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
    passes::flip_y(words, last.unwrap_or(Stage::Vertex));
    Ok(())
}

/// `more_passes` run after those that all SPIR-V needs.
fn from_ir(
    part: &dyn Part,
    job: &Job,
    more_passes: &[crate::ir::Pass],
    flip_y: bool,
) -> Result<Binary, Problem> {
    let dialect =
        Dialect { name: "Vulkan", capabilities: spv::supported_capabilities(), passes: PASSES };
    let mut program = lower::lower(part, job, &dialect)?;
    let has_no_length =
        |ty: &_| matches!(ty, TypeInner::BindingArray { size: ArraySize::Dynamic, .. });
    // naga checks either every binding array or none, and cannot check one with no length.
    let has_open_array = program.find_type(has_no_length).is_some();
    let is_checked = job.options.bounds_checks;
    let capabilities = part.ir(job.interface)?.capabilities;
    let mut finish = || {
        program.run(more_passes)?;
        if job.language == Language::Wgsl {
            shared::mask_shifts(&mut program)?;
        }
        if is_checked && has_open_array {
            shared::clamp_binding_indices(&mut program)?;
        }
        // What no entry point reaches must not ask anything of the device, nor keep a discard that
        // no pass has looked at.
        let discard = program.find_statement(|_, it| matches!(it, naga::Statement::Kill));
        if !capabilities.is_empty() || discard.is_some() {
            program.edit(|module, _| compact(module, KeepUnused::No))?;
        }
        Ok(())
    };
    finish().map_err(|refusal| lower::refuse(part, refusal))?;
    let module = program.module();
    let mut lowest = Lowest::new(Version(1, 0));
    lowest.need_capabilities(capabilities, VERSIONS);
    lowest
        .need(Version(1, 3), "a cooperative matrix", || shared::find_cooperative_matrix(&program));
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
    if has_open_array {
        bounds_check_policies.binding_array = BoundsCheckPolicy::Unchecked;
    }
    let options = spv::Options {
        lang_version: (major, minor),
        flags,
        // With an empty map, this gives each resource its declared set and binding.
        fake_missing_bindings: true,
        binding_map: spv::BindingMap::new(),
        capabilities: Some(CAPABILITIES.iter().copied().collect()),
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
    let (major, minor) = passes::version(words);
    Version(major, minor)
}

impl Binary {
    /// The capabilities, extensions and layout rules that it needs of a device, sorted.
    fn needs(&self) -> Vec<String> {
        let declared = instructions(&self.words).map_while(|it| match (it.op, it.operands) {
            (op::CAPABILITY, &[number]) => Some(match Capability::from_u32(number) {
                Some(known) => format!("{known:?}"),
                None => number.to_string(),
            }),
            (op::EXTENSION, name) => {
                Some(String::from_utf8_lossy(&bytes_of(name)).trim_end_matches('\0').to_owned())
            }
            _ => None,
        });
        let rules = layout_rules::relaxations(&self.words).into_iter().map(|it| it.name);
        // A device that takes SPIR-V 1.3 has Vulkan 1.1.
        let is_implied = |rule: &&str| {
            version_of(&self.words) >= Version(1, 3) && vulkan::is_in_vulkan_1_1(rule)
        };
        let rules = rules.filter(|rule| !is_implied(rule)).map(String::from);
        let mut needs: Vec<_> = declared.chain(rules).collect();
        needs.sort();
        needs.dedup();
        needs
    }

    fn finish(self, slots: Vec<Slot>) -> Output {
        let (features, version) = (self.needs(), Some(version_of(&self.words).to_string()));
        let usage = Usage { entry_points: self.entry_points, features, version, slots };
        Output { usage, bytes: bytes_of(&self.words) }
    }
}

/// Where the source first calls for something that `words`, which are of `part`, need.
pub fn place_of_need(part: &dyn Part, job: &Job, words: &[u32], need: &str) -> Option<Place> {
    let Some(found) = layout_rules::relaxations(words).into_iter().find(|it| it.name == need)
    else {
        return part.locate_capability(need);
    };
    let mut resources = job.interface.resources.iter();
    let resource = resources.find(|it| found.binding == Some((it.group, it.binding)));
    let immediates = job.interface.immediates.first().map(|it| &it.declaration);
    Some(resource.map(|it| &it.declaration).or(immediates)?.place.clone())
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}
