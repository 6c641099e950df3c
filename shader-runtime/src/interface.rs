//! What a shader declares and how its artifacts are called, as constant data.
//!
//! None of it holds an artifact's bytes, so reading it adds no code to a binary.

use core::ffi::CStr;

use crate::reload::Origin;
use crate::variants::Variants;
use crate::{Count, ResourceKind, Scalar, SlotClass, SlotRole, Stage, Stages, Target};

/// The length that a wgpu layout gives to a binding array whose shader leaves it open.
pub const UNSIZED_ARRAY_LENGTH: u32 = 256;

/// All that an engine needs to know about a shader. Each shader's module has one, `INTERFACE`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Interface {
    /// The shader's path under its folder, less extensions.
    pub name: &'static str,
    /// Its entry points.
    pub entry_points: &'static [EntryPointInfo],
    /// Its groups, by index. An index repeats where two declarations share a binding.
    pub groups: &'static [&'static GroupLayout],
    /// Its immediates, also called push constants or root constants.
    pub immediates: &'static [ImmediatesInfo],
    /// Its overrides or specialization constants.
    pub overrides: &'static [OverrideInfo],
    /// The names of the `wgpu::Features` that it needs.
    pub wgpu_features: &'static [&'static str],
    /// How each of its artifacts is called, on every target.
    pub usages: &'static [Usage],
    #[doc(hidden)]
    pub origin: Origin,
    #[doc(hidden)]
    pub variants: &'static Variants,
}

impl Interface {
    #[doc(hidden)]
    pub const fn new(parts: InterfaceParts) -> Self {
        Self {
            name: parts.name,
            entry_points: parts.entry_points,
            groups: parts.groups,
            immediates: parts.immediates,
            overrides: parts.overrides,
            wgpu_features: parts.wgpu_features,
            usages: parts.usages,
            origin: parts.origin,
            variants: &Variants::ONE,
        }
    }

    #[doc(hidden)]
    pub const fn with_variants(self, variants: &'static Variants) -> Self {
        Self { variants, ..self }
    }

    /// The resource that the shader calls `name`.
    pub fn resource(&self, name: &str) -> Option<&'static Resource> {
        let mut resources = self.groups.iter().flat_map(|group| group.resources);
        resources.find(|resource| resource.name == name)
    }

    /// Where `target` expects the resource or the immediates called `name`.
    pub fn slot(&self, target: Target, name: &str) -> Option<&'static Slot> {
        let is_declared = |role| matches!(role, SlotRole::Resource | SlotRole::Immediates);
        let mut slots = self.usages_of(target).flat_map(|usage| usage.slots);
        slots.find(|slot| slot.name == name && is_declared(slot.role))
    }

    /// Whether an artifact for `target` needs `feature`, in that target's own words.
    pub fn needs(&self, target: Target, feature: &str) -> bool {
        self.usages_of(target).any(|usage| usage.features.contains(&feature))
    }

    fn usages_of(&self, target: Target) -> impl Iterator<Item = &'static Usage> {
        self.usages.iter().filter(move |usage| usage.target == target)
    }
}

/// The fields of an [`Interface`], which generated code cannot name directly.
#[doc(hidden)]
pub struct InterfaceParts {
    pub name: &'static str,
    pub origin: Origin,
    pub entry_points: &'static [EntryPointInfo],
    pub groups: &'static [&'static GroupLayout],
    pub immediates: &'static [ImmediatesInfo],
    pub overrides: &'static [OverrideInfo],
    pub wgpu_features: &'static [&'static str],
    pub usages: &'static [Usage],
}

/// Declares plain data that only generated code makes, by a `new` that takes the fields in order.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl $name {
            #[doc(hidden)]
            pub const fn new($($field: $ty),*) -> Self {
                Self { $($field),* }
            }
        }
    };
}

record! {
    /// An entry point, as the source declares it.
    EntryPointInfo {
        /// Its name in the source.
        name: &'static str,
        /// Its place in a pipeline.
        stage: Stage,
        /// What it reads at locations.
        inputs: &'static [Varying],
        /// What it writes at locations.
        outputs: &'static [Varying],
        /// One for each variant, or one for all of them, or none in a stage without workgroups.
        workgroup_sizes: &'static [[u32; 3]],
        /// Each axis of the workgroup that an override gives, with that override's name.
        workgroup_overrides: &'static [(usize, &'static str)],
        /// A bit for each of groups 0 to 7 that its code uses: for each variant, or once for all.
        used_groups: &'static [u8],
    }
}

record! {
    /// A vertex input, a value between stages, or a colour output.
    Varying {
        /// Its name in the source.
        name: &'static str,
        /// Its location. A matrix or an array is listed once for each column or element.
        location: u32,
        /// The type of its components.
        scalar: Scalar,
        /// How many components it has.
        components: u32,
    }
}

record! {
    /// The resources of one group, which Vulkan calls a set.
    GroupLayout {
        /// The path of its Rust type, for labels.
        name: &'static str,
        /// Its declared number.
        index: u32,
        /// Sorted by binding.
        resources: &'static [Resource],
    }
}

/// A buffer, texture or sampler that a shader declares.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    /// Its name in the source.
    pub name: &'static str,
    /// Its declared number within its group.
    pub binding: u32,
    /// What it is.
    pub kind: ResourceKind,
    /// Whether it is a binding array.
    pub count: Count,
    /// The stages that may use it.
    pub visibility: Stages,
    /// For a buffer, the fewest bytes that can be bound. Otherwise zero.
    pub min_size: u64,
    /// Whether a buffer's offset is given when its group is set.
    pub dynamic_offset: bool,
    /// For a combined sampler, the binding of its sampler on targets that keep the two apart.
    pub sampler_binding: Option<u32>,
}

#[doc(hidden)]
impl Resource {
    pub const fn new(
        name: &'static str,
        binding: u32,
        kind: ResourceKind,
        count: Count,
        visibility: Stages,
    ) -> Self {
        let (min_size, dynamic_offset, sampler_binding) = (0, false, None);
        Self { name, binding, kind, count, visibility, min_size, dynamic_offset, sampler_binding }
    }

    pub const fn buffer(
        name: &'static str,
        binding: u32,
        kind: ResourceKind,
        count: Count,
        visibility: Stages,
        min_size: u64,
        dynamic_offset: bool,
    ) -> Self {
        Self { min_size, dynamic_offset, ..Self::new(name, binding, kind, count, visibility) }
    }

    pub const fn combined(
        name: &'static str,
        binding: u32,
        kind: ResourceKind,
        count: Count,
        visibility: Stages,
        sampler_binding: u32,
    ) -> Self {
        let sampler_binding = Some(sampler_binding);
        Self { sampler_binding, ..Self::new(name, binding, kind, count, visibility) }
    }
}

record! {
    /// A block of immediates.
    ImmediatesInfo {
        /// Its name in the source.
        name: &'static str,
        /// Its size in bytes.
        size: u32,
        /// The stages that may use it.
        visibility: Stages,
    }
}

record! {
    /// A constant that a pipeline may set.
    OverrideInfo {
        /// Its name in the source.
        name: &'static str,
        /// Its `@id` or `constant_id`.
        id: Option<u32>,
        /// What a pipeline calls it in the `wgsl` artifact.
        key: &'static str,
        /// Its type.
        scalar: Scalar,
    }
}

record! {
    /// How an artifact is called.
    Usage {
        /// Its format.
        target: Target,
        /// The lowest version of the target's language that holds it, such as `2.1`.
        version: Option<&'static str>,
        /// What it needs, in the target's own names: SPIR-V capabilities, DXIL flags and so on.
        features: &'static [&'static str],
        /// The entry points that it holds.
        entry_points: &'static [Symbol],
        /// Where it expects each resource, and whatever the compiler added.
        slots: &'static [Slot],
    }
}

record! {
    /// An entry point, as one artifact has it.
    Symbol {
        /// An index into [`Interface::entry_points`].
        entry_point: usize,
        /// Its name in the artifact.
        name: &'static CStr,
        /// For `hlsl` and `dxil`, such as `cs_6_2`.
        profile: Option<&'static str>,
    }
}

record! {
    /// Where an artifact expects one thing.
    Slot {
        /// The source's name for the resource, or ours for what the compiler added.
        name: &'static str,
        /// What goes there.
        role: SlotRole,
        /// The declared group and binding that it serves.
        resource: Option<(u32, u32)>,
        /// The numbering that `index` belongs to.
        class: SlotClass,
        /// The set, group or register space. For a member of an argument buffer, that buffer's index.
        space: u32,
        /// The binding, register, index or unit. For a member of an argument buffer, its id.
        index: u32,
        /// Its name in the artifact, where a driver binds by name.
        symbol: Option<&'static str>,
    }
}

impl Slot {
    /// The short form for the usual slot.
    #[doc(hidden)]
    pub const fn of(
        name: &'static str,
        resource: (u32, u32),
        class: SlotClass,
        space: u32,
        index: u32,
    ) -> Self {
        Self::new(name, SlotRole::Resource, Some(resource), class, space, index, None)
    }
}
