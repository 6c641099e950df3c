//! A finished module, from the reference compiler's words or from naga's IR.

use naga::back::spv::{self, Capability, WriterFlags, ZeroInitializeWorkgroupMemoryMode};
use naga::proc::BoundsCheckPolicy;
use naga::valid::Capabilities as C;
use naga::{ArraySize, Span, Statement, TypeInner};
use rspirv::spirv::Op;

use super::case::Case;
use super::{finishing, layout_rules, passes};
use crate::back::lower::{self, Lowering};
use crate::back::version::{self, Lowest};
use crate::back::{Job, Output};
use crate::ir::features::vulkan;
use crate::ir::marks::Mark;
use crate::ir::passes::find_cooperative_matrix;
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::{ArtifactEntryPoint, Language, Slot, Usage};
use crate::model::source::Place;
use crate::sort::Sort;
use crate::spirv::module::Module;
use crate::unit::Part;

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

/// A module that has been through the passes, and the entry points in it.
pub struct Binary {
    module: Module,
    entry_points: Vec<ArtifactEntryPoint>,
}

pub fn native(part: &dyn Part, words: &[u32], job: &Job, case: &Case) -> Result<Binary, Problem> {
    let module = edited(part, words, case)?;
    let needed = module.version();
    if let Some(limit) = job.options.hardware.spirv.filter(|limit| *limit < needed) {
        let what = "the module as its compiler wrote it";
        return Err(lower::refuse(
            part,
            version::too_new("SPIR-V", needed, limit, what, Span::UNDEFINED),
        ));
    }
    let mut entry_points =
        Vec::from_iter(part.entry_points().iter().map(|it| lower::entry_point(it, &it.name)));
    // slangc calls a lone entry point `main`.
    if let ([only], Some(entry)) = (&mut entry_points[..], module.all(Op::EntryPoint).next()) {
        only.name = entry.text(2).0;
    }
    Ok(Binary { module, entry_points })
}

pub fn translated(part: &dyn Part, job: &Job, case: &Case) -> Result<Binary, Problem> {
    let target = Lowering {
        name: "Vulkan",
        language: "SPIR-V with split samplers",
        marks: &[Mark::Sample],
        capabilities: spv::supported_capabilities(),
        passes: &[],
    };
    let mut program = lower::lower(part, job, &target)?;
    let has_no_length =
        |ty: &_| matches!(ty, TypeInner::BindingArray { size: ArraySize::Dynamic, .. });
    // naga checks either every binding array or none, and cannot check one with no length.
    let has_open_array = program.find_type(has_no_length).is_some();
    let is_checked = job.options.bounds_checks;
    let capabilities = part.ir(job.interface)?.capabilities;
    let case = &Case {
        is_from_naga: true,
        is_from_wgsl: job.language == Language::Wgsl,
        checks_open_array: is_checked && has_open_array,
        has_more_than_basics: !capabilities.is_empty()
            || program.find_statement(|_, it| matches!(it, Statement::Kill)).is_some(),
        ..*case
    };
    let mut passes = passes::ON_IR.iter().filter(|(applies, _)| applies(case));
    passes.try_for_each(|(_, pass)| pass(&mut program)).map_err(|it| lower::refuse(part, it))?;
    let module = program.module();
    let mut lowest = Lowest::new(Version(1, 0));
    lowest.need_capabilities(capabilities, VERSIONS);
    lowest.need(Version(1, 3), "a cooperative matrix", || find_cooperative_matrix(&program));
    let Version(major, minor) = lowest
        .within(job.options.hardware.spirv, "SPIR-V", module)
        .map_err(|refusal| lower::refuse(part, refusal))?;

    let mut flags = WriterFlags::FORCE_POINT_SIZE | WriterFlags::CLAMP_FRAG_DEPTH;
    flags.set(WriterFlags::ADJUST_COORDINATE_SPACE, case.flipped.is_some());
    let source_code = part.wgsl().filter(|_| job.options.debug_info).map(|it| it.text());
    flags.set(WriterFlags::DEBUG, source_code.is_some());
    let language = spv::SourceLanguage::WGSL;
    let mut bounds_check_policies = lower::bounds_checks(job);
    if is_checked {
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
        debug_info: source_code.map(|source_code| spv::DebugInfo {
            source_code,
            file_name: "",
            language,
        }),
        task_dispatch_limits: None,
        mesh_shader_primitive_indices_clamp: is_checked,
        emit_int_div_checks: case.is_from_wgsl,
    };
    let words = spv::write_vec(module, program.info(), &options, None)
        .map_err(|error| lower::writer_error(part, error))?;
    let mut written = edited(part, &words, case)?;
    source_code.inspect(|text| finishing::lead_to_sources(&mut written, text, part));
    Ok(Binary { module: written, entry_points: lower::entry_points(part, module) })
}

fn edited(part: &dyn Part, words: &[u32], case: &Case) -> Result<Module, Problem> {
    let module = Module::from_words(words).and_then(|it| passes::run(passes::ON_SPIRV, it, case));
    module.map_err(|defect| lower::writer_error(part, defect))
}

impl Binary {
    /// The capabilities, extensions and layout rules that it needs of a device, sorted.
    pub fn needs(&self) -> Vec<String> {
        let declared = self.module.declarations().iter().map_while(|it| match it.op {
            Op::Extension => Some(it.text(0).0),
            _ => it.capability().map(|capability| format!("{capability:?}")),
        });
        let rules = layout_rules::relaxations(&self.module).into_iter().map(|it| it.name);
        // A device that takes SPIR-V 1.3 has Vulkan 1.1.
        let is_implied =
            |rule: &&str| self.module.version() >= Version(1, 3) && vulkan::is_in_vulkan_1_1(rule);
        let rules = rules.filter(|rule| !is_implied(rule)).map(String::from);
        let mut needs: Vec<_> = declared.chain(rules).collect();
        needs.order();
        needs.dedup();
        needs
    }

    pub fn finish(mut self, slots: Vec<Slot>, job: &Job) -> Result<Output, Problem> {
        self.module = finishing::optimize(self.module, job)?;
        let (features, version) = (self.needs(), Some(self.module.version().to_string()));
        let usage =
            Usage { entry_points: self.entry_points, features, version, slots, later_wgpu: None };
        Ok(Output::new(usage, self.module.bytes()))
    }
}

/// Where the source first calls for something that `output`, which is of `part`, needs.
pub fn place_of_need(part: &dyn Part, job: &Job, output: &Output, need: &str) -> Option<Place> {
    let relaxations = layout_rules::relaxations(&Module::from_bytes(&output.bytes).ok()?);
    let Some(found) = relaxations.into_iter().find(|it| it.name == need) else {
        return part.locate_capability(need);
    };
    let slot = output.usage.slots.iter().find(|it| found.binding == Some((it.space, it.index)));
    let mut resources = job.interface.resources.iter();
    let resource =
        resources.find(|it| slot.is_some_and(|slot| slot.resource == Some((it.group, it.binding))));
    let immediates = job.interface.immediates.first().map(|it| &it.declaration);
    Some(resource.map(|it| &it.declaration).or(immediates)?.place.clone())
}
