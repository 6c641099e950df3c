//! SPIR-V for wgpu's passthrough on Vulkan.
//!
//! wgpu numbers the bindings of a group from zero with no gaps, has no combined samplers, and
//! flips Y in its viewport, so the shader must not.

use shader_runtime::{ResourceKind, SlotClass, SlotRole, Stage};

use crate::back::{Job, Output, slots};
use crate::interface::Interface;
use crate::passes::spirv_out;
use crate::problem::Problem;
use crate::shader::Slot;
use crate::unit::Part;

pub fn write(part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    check(part, job.interface)?;
    let is_combined = |kind| matches!(kind, ResourceKind::CombinedSampler(..));
    let mut binary = match part.spirv() {
        Some(words) if !job.interface.resources.iter().any(|it| is_combined(it.kind)) => {
            super::native(part, words?, job)?
        }
        _ => super::from_ir(part, job, false)?,
    };
    let mut slots = slots::declared_apart(job.interface);
    let layout = layout(&slots, job.interface);
    let rank = |group, binding| {
        let first = layout.partition_point(|entry| *entry < (group, 0));
        let index = layout.partition_point(|entry| *entry < (group, binding));
        (layout.get(index) == Some(&(group, binding))).then_some((index - first) as u32)
    };
    spirv_out::renumber_bindings(&mut binary.words, rank);
    for slot in slots.iter_mut().filter(|slot| slot.class == SlotClass::Binding) {
        slot.index = rank(slot.space, slot.index).unwrap_or(slot.index);
    }
    Ok(binary.finish(slots))
}

/// The group and binding behind each of Vulkan's bindings, in order.
fn layout(slots: &[Slot], interface: &Interface) -> Vec<(u32, u32)> {
    let bound = slots.iter().filter(|slot| slot.role != SlotRole::Immediates);
    let mut layout: Vec<_> = bound.map(|slot| (slot.space, slot.index)).collect();
    layout.sort_unstable();
    layout.dedup();
    // Even unused, an external texture takes three planes and a buffer.
    let external = interface.resources.iter().filter(|it| it.kind == ResourceKind::ExternalTexture);
    layout.extend(external.flat_map(|it| [(it.group, it.binding); 3]));
    layout.sort_unstable();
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
