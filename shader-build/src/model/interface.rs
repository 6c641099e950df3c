//! What a shader declares, in words that belong to no language and no target.
//!
//! Names are the ones that the user wrote. Nothing here depends on what a function's body uses,
//! except where two declarations share a binding, and the list of the groups that each entry point
//! uses. So an edit to a body changes no type and no layout.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use shader_runtime::{Count, ResourceKind, SampleKind, Scalar, SlotClass, Stage, Stages};

use super::meshes::Meshes;
use super::needs::Feature;
use super::problem::Problem;
use super::settings::Value;
use super::source::Place;

/// All that a host must know to use a shader, whatever the target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interface {
    /// In the order of the source.
    pub entry_points: Vec<EntryPoint>,
    /// Sorted by group, then binding.
    pub resources: Vec<Resource>,
    /// Push constants. An entry point uses at most one block.
    pub immediates: Vec<Immediates>,
    /// WGSL's overrides and SPIR-V's specialization constants.
    pub overrides: Vec<Override>,
    /// Those whose value is a scalar or a vector.
    pub constants: Vec<Constant>,
    /// Those that a resource or an immediate reaches. A struct comes after the structs in it.
    pub structs: Vec<Struct>,
    /// What the shader needs of a wgpu device.
    pub wgpu_features: BTreeSet<Feature>,
    /// The most workgroup memory that an entry point needs, in bytes.
    pub workgroup_memory: u32,
    /// What its task and mesh shaders give.
    pub(crate) meshes: Meshes,
    /// For each entry point, a bit for each of groups 0 to 7 that its code may use.
    pub(crate) used_groups: BTreeMap<(Stage, String), u8>,
    /// A warning for each resource that no binding can hold, until reflection is finished.
    pub(crate) left_out: Vec<Problem>,
}

/// The name of something, and where it stands. An item belongs to the file of its `place`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Declaration {
    /// As the user wrote it.
    pub name: String,
    /// The comment above it, without its markers or notes.
    pub docs: String,
    /// Covers its name.
    pub place: Place,
}

/// A function that a pipeline can start at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// Its stage.
    pub stage: Stage,
    /// Zeros outside the stages that have workgroups.
    pub workgroup_size: [u32; 3],
    /// The override that gives each axis, where one does.
    pub workgroup_size_overrides: [Option<String>; 3],
    /// One for each struct argument, and one for all loose arguments. Built-in values are left out.
    pub inputs: Vec<Inputs>,
    /// Built-in values are left out.
    pub outputs: Vec<Varying>,
    /// Whether it gives the depth of its fragment.
    pub writes_depth: bool,
}

/// Inputs that are declared together. For a vertex shader they are one vertex buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inputs {
    /// Their struct. Loose arguments have none.
    pub structure: Option<Declaration>,
    /// In the order of the source.
    pub varyings: Vec<Varying>,
    /// The note `instance`.
    pub per_instance: bool,
}

/// A vertex attribute, a value between stages, or a colour target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Varying {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// The first location that it takes.
    pub location: u32,
    /// The type of each component.
    pub scalar: Scalar,
    /// From 1 to 4, at each location.
    pub components: u32,
    /// The locations that it takes: more than one for a matrix or an array.
    pub locations: u32,
    /// How it varies across a primitive.
    pub interpolation: Interpolation,
    /// Where it is sampled.
    pub sampling: Sampling,
    /// 0 or 1, for dual-source blending.
    pub blend_source: Option<u32>,
    /// In an HLSL source, such as `TEXCOORD0`: in upper case, and always with its index.
    pub semantic: Option<String>,
    /// The note `format(…)`: a vertex format as WebGPU names it, such as `unorm8x4`.
    pub format: Option<String>,
}

/// How a [`Varying`] varies across a primitive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Interpolation {
    /// With correction for perspective.
    #[default]
    Perspective,
    /// Linearly on the screen.
    Linear,
    /// Not at all.
    Flat,
    /// The shader reads the value at each corner.
    PerVertex,
}

/// Where a [`Varying`] is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Sampling {
    /// At the pixel's centre.
    #[default]
    Center,
    /// Within the covered samples.
    Centroid,
    /// At each sample.
    Sample,
    /// A flat value, from the first vertex.
    First,
    /// A flat value, from the first vertex or the last.
    Either,
}

/// A buffer, texture or sampler that the host binds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resource {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// Its group, which Vulkan calls a set.
    pub group: u32,
    /// Its number in that group.
    pub binding: u32,
    /// What is bound.
    pub kind: ResourceKind,
    /// How many are.
    pub count: Count,
    /// The contents of a buffer.
    pub ty: Option<Type>,
    /// The stages that a layout must show it to.
    pub visibility: Stages,
    /// The note `dynamic-offset`.
    pub dynamic_offset: bool,
    /// Whether its whole group is declared in one imported file, and so is shared with others.
    pub shared_group: bool,
    /// Where an HLSL source put it.
    pub register: Option<Register>,
    /// The entry points that use it. Set only when another declaration has the same binding.
    pub only_for: Option<Vec<String>>,
    /// Whether it is an array of textures of which the code reads more than the first channel.
    pub(crate) is_read_as_colour: bool,
}

impl Resource {
    /// As its declaration alone has it: no stage sees it yet, and it has no note and no register.
    pub(crate) fn new(
        declaration: Declaration,
        (group, binding): (u32, u32),
        kind: ResourceKind,
        count: Count,
        ty: Option<Type>,
    ) -> Self {
        Self {
            declaration,
            group,
            binding,
            kind,
            count,
            ty,
            visibility: Stages::default(),
            dynamic_offset: false,
            shared_group: false,
            register: None,
            only_for: None,
            is_read_as_colour: false,
        }
    }

    /// Takes the kind that serves another use of it too. An array that holds colours is no array
    /// of depth textures, even if some of its elements are compared.
    pub(crate) fn set_joint_kind(&mut self, kind: ResourceKind, is_read_as_colour: bool) {
        self.kind = kind;
        self.is_read_as_colour |= is_read_as_colour;
        if let ResourceKind::Texture(texture) = &mut self.kind
            && texture.sample == SampleKind::Depth
            && self.is_read_as_colour
        {
            texture.sample = SampleKind::Float;
        }
    }
}

/// An HLSL register, such as `register(t3, space1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Register {
    /// Its letter.
    pub class: SlotClass,
    /// Its number.
    pub index: u32,
    /// Its space.
    pub space: u32,
}

/// A block of push constants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Immediates {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// Its contents.
    pub ty: Type,
    /// The stages that a layout must show it to.
    pub visibility: Stages,
    /// Where an HLSL source put it.
    pub register: Option<Register>,
    /// The entry points that use it. Set only when the shader declares several.
    pub only_for: Option<Vec<String>>,
}

/// A constant that a pipeline can set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Override {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// The number by which it is set, if the source gives one.
    pub id: Option<u32>,
    /// What a pipeline calls it in the `wgsl` artifact: its id, or else its name there.
    pub key: String,
    /// Its type.
    pub scalar: Scalar,
    /// Whether a pipeline must give it a value.
    pub required: bool,
    /// Its default, where that is a plain value.
    pub default: Option<Value>,
}

/// A constant scalar, or a vector of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// The type of each component.
    pub scalar: Scalar,
    /// One for a scalar.
    pub components: Vec<Value>,
}

/// A struct with its layout in a buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Struct {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// In the order of their offsets.
    pub members: Vec<Member>,
    /// With a runtime-sized array, at least the bytes before it; from WGSL, with one element.
    pub size: u32,
}

/// A field of a [`Struct`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name, its comment and its place.
    pub declaration: Declaration,
    /// In bytes, from the start of the struct.
    pub offset: u32,
    /// Its type.
    pub ty: Type,
}

/// A type with its layout in a buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Type {
    /// One number, or a `bool`.
    Scalar(Scalar),
    /// A scalar that is only accessed atomically.
    Atomic(Scalar),
    /// A vector.
    Vector {
        /// The type of each component.
        scalar: Scalar,
        /// From 2 to 4.
        size: u32,
    },
    /// `stride` lies between columns or, with `row_major`, between rows.
    Matrix {
        /// The type of each component.
        scalar: Scalar,
        /// From 2 to 4.
        columns: u32,
        /// From 2 to 4.
        rows: u32,
        /// In bytes, from the start of one to the start of the next.
        stride: u32,
        /// Whether each row lies together, and not each column.
        row_major: bool,
    },
    /// With no `length` it is runtime-sized.
    Array {
        /// What it holds.
        element: Box<Type>,
        /// How many of those.
        length: Option<u32>,
        /// In bytes, from the start of one to the start of the next.
        stride: u32,
    },
    /// An index into [`Interface::structs`].
    Struct(usize),
    /// A 64-bit buffer address.
    Address,
}

impl Interface {
    /// Keeps the file of each declaration, but not where it stands there, which any edit moves.
    pub(crate) fn forget_spans(&mut self) {
        let forget = |declaration: &mut Declaration| declaration.place.span = 0..0;
        for entry in &mut self.entry_points {
            forget(&mut entry.declaration);
            entry.outputs.iter_mut().for_each(|it| forget(&mut it.declaration));
            for inputs in &mut entry.inputs {
                inputs.structure.iter_mut().for_each(forget);
                inputs.varyings.iter_mut().for_each(|it| forget(&mut it.declaration));
            }
        }
        for structure in &mut self.structs {
            forget(&mut structure.declaration);
            structure.members.iter_mut().for_each(|it| forget(&mut it.declaration));
        }
        self.resources.iter_mut().for_each(|it| forget(&mut it.declaration));
        self.immediates.iter_mut().for_each(|it| forget(&mut it.declaration));
        self.overrides.iter_mut().for_each(|it| forget(&mut it.declaration));
        self.constants.iter_mut().for_each(|it| forget(&mut it.declaration));
    }

    pub(crate) fn groups_used_by(&self, entry: &EntryPoint) -> u8 {
        let used = self.used_groups.get(&(entry.stage, entry.declaration.name.clone()));
        used.copied().unwrap_or(u8::MAX)
    }

    /// The bytes that `ty` takes, leaving out a runtime-sized array.
    pub fn size_of(&self, ty: &Type) -> u32 {
        match *ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => scalar.size(),
            Type::Vector { scalar, size } => scalar.size() * size,
            Type::Matrix { columns, rows, stride, row_major, .. } => {
                stride.saturating_mul(if row_major { rows } else { columns })
            }
            Type::Array { length, stride, .. } => stride.saturating_mul(length.unwrap_or(0)),
            Type::Struct(index) => self.structs[index].size,
            Type::Address => 8,
        }
    }

    /// The binding of a combined sampler's own sampler, on targets that keep the two apart.
    /// They follow the group's last declared binding, in order.
    pub fn split_sampler_binding(&self, combined: &Resource) -> u32 {
        let group = || self.resources.iter().filter(|resource| resource.group == combined.group);
        let last = group().map(|resource| resource.binding).max().unwrap_or(0);
        let earlier = group().filter(|resource| {
            matches!(resource.kind, ResourceKind::CombinedSampler(..))
                && resource.binding < combined.binding
        });
        last.saturating_add(1 + earlier.count() as u32)
    }
}
