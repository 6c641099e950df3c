//! Slots.

use shader_runtime::{ResourceKind, SlotClass, SlotRole};

use crate::interface::Interface;
use crate::shader::Slot;

/// The declared groups and bindings. With `split`, a combined sampler takes two.
pub fn declared(interface: &Interface, split: bool) -> Vec<Slot> {
    let mut slots = Vec::new();
    for resource in &interface.resources {
        let slot = |role, index| Slot {
            name: resource.declaration.name.clone(),
            role,
            resource: Some((resource.group, resource.binding)),
            class: SlotClass::Binding,
            space: resource.group,
            index,
            symbol: None,
        };
        slots.push(slot(SlotRole::Resource, resource.binding));
        if split && matches!(resource.kind, ResourceKind::CombinedSampler(..)) {
            slots.push(slot(SlotRole::SplitSampler, interface.split_sampler_binding(resource)));
        }
    }
    slots.extend(interface.immediates.iter().map(|immediates| Slot {
        name: immediates.declaration.name.clone(),
        role: SlotRole::Immediates,
        resource: None,
        class: SlotClass::PushConstant,
        space: 0,
        index: 0,
        symbol: None,
    }));
    slots
}
