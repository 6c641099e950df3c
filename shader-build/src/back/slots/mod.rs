//! Where each artifact expects its resources.
//!
//! Slots are worked out from the interface of the whole shader, never from what one stage or
//! variant happens to use, so that they all agree.

#[cfg(feature = "translation")]
pub mod flat;
#[cfg(feature = "translation")]
pub mod plan;

use shader_runtime::{ResourceKind, SlotClass, SlotRole};

use crate::model::interface::{Interface, Resource};
use crate::model::shader::Slot;

/// A slot that serves `resource`, in space 0.
pub fn serving(resource: &Resource, role: SlotRole, class: SlotClass, index: u32) -> Slot {
    let served = Some((resource.group, resource.binding));
    Slot { resource: served, ..added(&resource.declaration.name, role, class, index) }
}

/// A slot that serves no one binding, in space 0.
pub fn added(name: &str, role: SlotRole, class: SlotClass, index: u32) -> Slot {
    Slot { name: name.to_owned(), role, resource: None, class, space: 0, index, symbol: None }
}

pub fn immediates(
    interface: &Interface,
    class: SlotClass,
    index: u32,
) -> impl Iterator<Item = Slot> {
    let names = interface.immediates.iter().map(|it| &it.declaration.name);
    names.map(move |name| added(name, SlotRole::Immediates, class, index))
}

/// The declared groups and bindings.
pub fn declared(interface: &Interface) -> Vec<Slot> {
    let resources = interface.resources.iter().map(|it| bound(it, SlotRole::Resource, it.binding));
    resources.chain(immediates(interface, SlotClass::PushConstant, 0)).collect()
}

/// As [`declared`], with a binding of its own for the sampler of each combined sampler.
pub fn declared_apart(interface: &Interface) -> Vec<Slot> {
    let combined = interface
        .resources
        .iter()
        .filter(|it| matches!(it.kind, ResourceKind::CombinedSampler(..)));
    let split =
        combined.map(|it| bound(it, SlotRole::SplitSampler, interface.split_sampler_binding(it)));
    declared(interface).into_iter().chain(split).collect()
}

fn bound(resource: &Resource, role: SlotRole, binding: u32) -> Slot {
    Slot { space: resource.group, ..serving(resource, role, SlotClass::Binding, binding) }
}
