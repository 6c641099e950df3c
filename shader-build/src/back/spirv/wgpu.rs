//! SPIR-V for wgpu's passthrough on Vulkan.
//!
//! wgpu numbers the bindings of a group from zero with no gaps, has no combined samplers, and
//! flips Y in its viewport, so the shader must not. Its device has only what a wgpu feature turns
//! on, and nothing checks a module that passes through, so one that needs more is refused here.

use std::collections::BTreeSet;

use shader_runtime::{ResourceKind, SlotClass, SlotRole, Stage};

use super::binary::{self, Binary};
use super::case::Case;
use crate::back::{Job, Output, lower, slots};
use crate::ir::features::vulkan;
use crate::model::interface::Interface;
use crate::model::needs::Feature;
use crate::model::problem::Problem;
use crate::model::shader::{Language, Slot};
use crate::sort::Sort;
use crate::unit::{Part, Unit};

pub fn write(unit: &Unit, part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    check(part, job.interface)?;
    let features = &unit.interface.wgpu_features;
    let mut slots = slots::declared_apart(job.interface);
    let case =
        Case { is_for_wgpu: true, layout: &layout(&slots, job.interface), ..Case::default() };
    for slot in slots.iter_mut().filter(|slot| slot.class == SlotClass::Binding) {
        slot.index = case.rank(slot.space, slot.index).unwrap_or(slot.index);
    }
    let output = choose(part, job, &case, features)?.finish(slots, job)?;
    match output.usage.features.iter().find(|need| !is_enabled(need, features)) {
        Some(need) => Err(lacking(part, job, &output, need)),
        None => Ok(output),
    }
}

/// The reference compiler's module or, where that is no fit for wgpu, a translation of it.
fn choose(
    part: &dyn Part,
    job: &Job,
    case: &Case,
    features: &BTreeSet<Feature>,
) -> Result<Binary, Problem> {
    let translated = || binary::translated(part, job, case);
    let is_combined = |kind| matches!(kind, ResourceKind::CombinedSampler(..));
    let is_apart = !job.interface.resources.iter().any(|it| is_combined(it.kind));
    let Some(words) = part.spirv().filter(|_| is_apart) else { return translated() };
    let native = binary::native(part, words?, job, case)?;
    let mut unfit = native.needs();
    // wgpu's 16-bit features do not promise 16-bit inputs and outputs.
    unfit.retain(|need| !is_enabled(need, features) || need == "StorageInputOutput16");
    if unfit.is_empty() || !unfit.iter().all(|need| is_incidental(need, job.language)) {
        return Ok(native);
    }
    Ok(translated().unwrap_or(native))
}

fn is_enabled(need: &str, features: &BTreeSet<Feature>) -> bool {
    vulkan::is_in_wgpu(need)
        || vulkan::wgpu_features_for(need).iter().any(|it| features.contains(it))
}

/// Whether it comes from how the module was compiled, and not from what its author asked for.
fn is_incidental(need: &str, language: Language) -> bool {
    match need {
        "StorageInputOutput16" | "StoragePushConstant16" => true,
        "VulkanMemoryModel" | "VulkanMemoryModelDeviceScope" | "SPV_KHR_non_semantic_info" => true,
        // Direct3D's `discard` and Direct3D's packing.
        "DemoteToHelperInvocation" => matches!(language, Language::Hlsl | Language::Slang),
        vulkan::SCALAR_LAYOUT | vulkan::STANDARD_LAYOUT => language == Language::Hlsl,
        _ => false,
    }
}

fn lacking(part: &dyn Part, job: &Job, output: &Output, need: &str) -> Problem {
    let help = match need {
        "CullDistance" => "use a clip distance, or move the vertex outside the view",
        "DemoteToHelperInvocation" => "write `discard`, after the last derivative",
        "ImageGatherExtended" => "make the offset one constant, or add it to the coordinate",
        "MinLod" => "set the least level in the sampler, or in the texture's view",
        "PhysicalStorageBufferAddresses" => "bind the buffer, and pass an index into it",
        "StorageImageReadWithoutFormat" | "StorageImageWriteWithoutFormat" => {
            "give the image a format, as in `layout(rgba8)`"
        }
        vulkan::SCALAR_LAYOUT | vulkan::STANDARD_LAYOUT => {
            "lay a storage buffer out as `std430`, and a uniform buffer as `std140`"
        }
        _ => "do without it, or build this shader as `spirv` for a Vulkan device of your own",
    };

    let problem = Problem::new(format!("this needs `{need}`, which wgpu's Vulkan device lacks"));
    lower::blame(part, problem.help(help), binary::place_of_need(part, job, output, need))
}

/// The group and binding behind each of Vulkan's bindings, in order.
fn layout(slots: &[Slot], interface: &Interface) -> Vec<(u32, u32)> {
    let bound = slots.iter().filter(|slot| slot.role != SlotRole::Immediates);
    let mut layout: Vec<_> = bound.map(|slot| (slot.space, slot.index)).collect();
    layout.order();
    layout.dedup();
    // Even unused, an external texture takes three planes and a buffer.
    let external = interface.resources.iter().filter(|it| it.kind == ResourceKind::ExternalTexture);
    layout.extend(external.flat_map(|it| [(it.group, it.binding); 3]));
    layout.order();
    layout
}

fn check(part: &dyn Part, interface: &Interface) -> Result<(), Problem> {
    use Stage::{Callable, Geometry, Intersection, TessellationControl, TessellationEvaluation};
    let lacking = [Geometry, TessellationControl, TessellationEvaluation, Intersection, Callable];
    if let Some(entry) = part.entry_points().iter().find(|entry| lacking.contains(&entry.stage)) {
        return Err(
            Problem::new(format!("wgpu has no {} stage", entry.stage)).at(entry.place.clone())
        );
    }
    for [first, second] in interface.resources.array_windows() {
        let users = [first, second].map(|it| it.only_for.as_deref().unwrap_or_default());
        if (first.group, first.binding) == (second.group, second.binding)
            && std::mem::discriminant(&first.kind) != std::mem::discriminant(&second.kind)
            && first.register.is_some()
            && users[0].iter().any(|user| users[1].contains(user))
        {
            let (first, second) = (&first.declaration, &second.declaration);
            let message =
                format!("wgpu cannot put `{}` and `{}` at one binding", first.name, second.name);
            return Err(Problem::new(message)
                .at(second.place.clone())
                .help("part them with `register-shifts`"));
        }
    }
    for resource in &interface.resources {
        let what = match resource.kind {
            ResourceKind::TexelBuffer(_) | ResourceKind::StorageTexelBuffer(_) => "texel buffers",
            ResourceKind::InputAttachment(..) => "input attachments",
            _ => continue,
        };
        return Err(
            Problem::new(format!("wgpu has no {what}")).at(resource.declaration.place.clone())
        );
    }
    Ok(())
}
