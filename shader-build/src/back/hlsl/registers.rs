//! Which register each resource has.
//!
//! A group is a register space and a binding is a register, moved up only past the end of an array
//! before it. Nothing else has a say, so a shared group has the same registers in every shader.

use naga::ResourceBinding;
use naga::back::hlsl::{
    BindTarget, BindingMap, ExternalTextureBindTarget, ExternalTextureBindingMap,
};
use shader_runtime::{Access, Count, ResourceKind, SlotClass, SlotRole};

use super::passes::unsized_space;
use crate::model::interface::{Immediates, Interface, Register, Resource};
use crate::model::problem::Problem;
use crate::model::shader::Slot;
use crate::sort::Sort;

/// The space of what belongs to no group.
const OWN_SPACE: u8 = u8::MAX;
pub const IMMEDIATES: BindTarget = target(OWN_SPACE, 0);
pub const SPECIAL_CONSTANTS: BindTarget = target(OWN_SPACE, 1);
const PLANES: u32 = 3;

#[derive(Default)]
pub struct Registers {
    pub bindings: BindingMap,
    pub external_textures: ExternalTextureBindingMap,
    slots: Vec<Slot>,
}

const fn target(space: u8, register: u32) -> BindTarget {
    BindTarget {
        space,
        register,
        binding_array_size: None,
        dynamic_storage_buffer_offsets_index: None,
        restrict_indexing: true,
    }
}

impl Registers {
    pub fn assign(interface: &Interface) -> Result<Self, Problem> {
        let mut registers = Self::default();
        for group in interface.resources.chunk_by(|a, b| a.group == b.group) {
            let refuse = |resource: &Resource, reason: &str| {
                Problem::new(reason).at(resource.declaration.place.clone())
            };
            let space = u8::try_from(group[0].group).ok().filter(|space| *space < OWN_SPACE);
            let space = space
                .ok_or_else(|| refuse(&group[0], "groups above 254 have no register space"))?;
            let (mut free, mut unsized_arrays) = (0, 0);
            // Several declarations may share a binding.
            for sharers in group.chunk_by(|a, b| a.binding == b.binding) {
                let is_unsized = |resource: &Resource| resource.count == Count::Unsized;
                if let Some(odd) =
                    sharers.iter().find(|it| is_unsized(it) != is_unsized(&sharers[0]))
                {
                    return Err(refuse(
                        odd,
                        "an unsized array cannot share its registers with a resource that has a size",
                    ));
                }
                let index = if is_unsized(&sharers[0]) {
                    unsized_arrays += 1;
                    unsized_arrays - 1
                } else {
                    let index = free.max(sharers[0].binding);
                    let end = index.checked_add(sharers.iter().map(width).max().unwrap_or(1));
                    free = end.ok_or_else(|| {
                        refuse(&sharers[0], "this binding is past the last register")
                    })?;
                    index
                };
                sharers.iter().for_each(|it| registers.add(interface, it, target(space, index)));
            }
        }
        let register = own_register(IMMEDIATES);
        registers.slots.extend(interface.immediates.iter().map(|it| immediates_slot(it, register)));
        Ok(registers)
    }

    fn add(&mut self, interface: &Interface, resource: &Resource, at: BindTarget) {
        let (group, name) = (resource.group, &resource.declaration.name);
        let binding = ResourceBinding { group, binding: resource.binding };
        let (index, space) = match resource.count {
            Count::Unsized => (0, unsized_space(group, at.register)),
            _ => (at.register, group),
        };
        let slot = |class| resource_slot(resource, Register { class, index, space });
        if resource.kind == ResourceKind::ExternalTexture {
            let planes = [0, 1, 2].map(|plane| target(at.space, index + plane));
            self.external_textures
                .insert(binding, ExternalTextureBindTarget { planes, params: at });
            self.slots.extend((0..PLANES).map(|plane| Slot {
                name: format!("{name}.plane{plane}"),
                index: index + plane,
                ..slot(SlotClass::ShaderResource)
            }));
            self.slots
                .push(Slot { name: format!("{name}.params"), ..slot(SlotClass::ConstantBuffer) });
            return;
        }
        self.bindings.insert(binding, at);
        self.slots.push(slot(class(resource.kind)));
        if let ResourceKind::CombinedSampler(..) = resource.kind {
            let binding = interface.split_sampler_binding(resource);
            self.bindings.insert(ResourceBinding { group, binding }, at);
            self.slots.push(Slot { role: SlotRole::SplitSampler, ..slot(SlotClass::Sampler) });
        }
    }

    pub fn slots(&self, has_special_constants: bool) -> Vec<Slot> {
        let register = own_register(SPECIAL_CONSTANTS);
        let special = has_special_constants
            .then(|| slot("special_constants", SlotRole::SpecialConstants, register));
        self.slots.iter().cloned().chain(special).collect()
    }
}

/// The slots of an HLSL source: those that its container binds, each with its count, and the
/// registers of the shader's other resources, unless DXC has given them away.
pub fn of_source(bound: &[(Slot, u32)], interface: &Interface) -> Vec<Slot> {
    let resources = interface.resources.iter().map(|it| {
        let count = if it.count == Count::Unsized { u32::MAX } else { width(it) };
        (&it.declaration.name, Some((it.group, it.binding)), it.register, count)
    });
    let immediates =
        interface.immediates.iter().map(|it| (&it.declaration.name, None, it.register, 1));
    let (mut slots, mut rest) =
        (Vec::new(), Vec::from_iter(bound.iter().map(|(slot, _)| slot.clone())));
    for (name, resource, register, count) in resources.chain(immediates) {
        let role = if resource.is_some() { SlotRole::Resource } else { SlotRole::Immediates };
        let mut own: Vec<_> = rest.extract_if(.., |slot| slot.name == *name).collect();
        let is_taken = |wanted: &Register| {
            bound.iter().any(|(it, length)| {
                (it.class, it.space) == (wanted.class, wanted.space)
                    && it.index < wanted.index.saturating_add(count)
                    && wanted.index < it.index.saturating_add(*length)
            })
        };
        let free = register.filter(|it| own.is_empty() && !is_taken(it));
        own.extend(free.map(|register| slot(name, role, register)));
        own.order_by_key(|slot| slot.role == SlotRole::SplitSampler);
        slots.extend(own.into_iter().map(|it| Slot {
            resource,
            role: if it.role == SlotRole::SplitSampler { it.role } else { role },
            ..it
        }));
    }
    [slots, rest].concat()
}

/// How many registers in a row it takes.
fn width(resource: &Resource) -> u32 {
    match (resource.kind, resource.count) {
        (ResourceKind::ExternalTexture, _) => PLANES,
        (_, Count::Array(length)) => length,
        _ => 1,
    }
}

fn class(kind: ResourceKind) -> SlotClass {
    match kind {
        ResourceKind::UniformBuffer => SlotClass::ConstantBuffer,
        ResourceKind::Sampler(_) => SlotClass::Sampler,
        ResourceKind::StorageBuffer(Access::Read) => SlotClass::ShaderResource,
        ResourceKind::StorageBuffer(_)
        | ResourceKind::StorageTexture(_)
        | ResourceKind::StorageTexelBuffer(_) => SlotClass::UnorderedAccess,
        _ => SlotClass::ShaderResource,
    }
}

fn own_register(at: BindTarget) -> Register {
    Register { class: SlotClass::ConstantBuffer, index: at.register, space: at.space.into() }
}

fn slot(name: &str, role: SlotRole, Register { class, index, space }: Register) -> Slot {
    Slot { name: name.to_owned(), role, resource: None, class, space, index, symbol: None }
}

fn resource_slot(resource: &Resource, register: Register) -> Slot {
    let declared = Some((resource.group, resource.binding));
    Slot { resource: declared, ..slot(&resource.declaration.name, SlotRole::Resource, register) }
}

fn immediates_slot(immediates: &Immediates, register: Register) -> Slot {
    slot(&immediates.declaration.name, SlotRole::Immediates, register)
}
