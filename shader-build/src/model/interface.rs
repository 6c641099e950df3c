//! What a shader declares, in words that belong to no language and no target.
//!
//! Names are the ones that the user wrote. Nothing here depends on what a function's body uses,
//! except where two declarations share a binding, so an edit to a body leaves it as it was.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use shader_runtime::{Count, ResourceKind, SampleKind, Scalar, SlotClass, Stage, Stages};

use super::needs::Feature;
use super::settings::Value;
use super::source::Place;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    pub entry_points: Vec<EntryPoint>,
    /// Sorted by group, then binding.
    pub resources: Vec<Resource>,
    pub immediates: Vec<Immediates>,
    /// WGSL's overrides and SPIR-V's specialization constants.
    pub overrides: Vec<Override>,
    pub constants: Vec<Constant>,
    /// Those that a resource or an immediate reaches. A struct comes after the structs in it.
    pub structs: Vec<Struct>,
    /// What the shader needs of a wgpu device.
    pub wgpu_features: BTreeSet<Feature>,
    /// The most workgroup memory that an entry point needs, in bytes.
    pub workgroup_memory: u32,
}

/// The name of something, and where it stands. An item belongs to the file of its `place`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub name: String,
    /// The comment above it, without its markers or notes.
    pub docs: String,
    /// Covers its name.
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub declaration: Declaration,
    pub stage: Stage,
    /// Zeros outside the stages that have workgroups.
    pub workgroup_size: [u32; 3],
    /// The override that gives each axis, where one does.
    pub workgroup_size_overrides: [Option<String>; 3],
    /// One for each struct argument, and one for all loose arguments. Built-in values are left out.
    pub inputs: Vec<Inputs>,
    pub outputs: Vec<Varying>,
    pub writes_depth: bool,
}

/// Inputs that are declared together. For a vertex shader they are one vertex buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub structure: Option<Declaration>,
    pub varyings: Vec<Varying>,
    /// The note `instance`.
    pub per_instance: bool,
}

/// A vertex attribute, a value between stages, or a colour target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Varying {
    pub declaration: Declaration,
    pub location: u32,
    pub scalar: Scalar,
    pub components: u32,
    /// The locations that it takes: more than one for a matrix or an array.
    pub locations: u32,
    pub interpolation: Interpolation,
    pub sampling: Sampling,
    pub blend_source: Option<u32>,
    /// In an HLSL source, such as `TEXCOORD0`: in upper case, and always with its index.
    pub semantic: Option<String>,
    /// The note `format(…)`: a vertex format as WebGPU names it, such as `unorm8x4`.
    pub format: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Interpolation {
    #[default]
    Perspective,
    Linear,
    Flat,
    PerVertex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sampling {
    #[default]
    Center,
    Centroid,
    Sample,
    First,
    Either,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    pub declaration: Declaration,
    pub group: u32,
    pub binding: u32,
    pub kind: ResourceKind,
    pub count: Count,
    /// The contents of a buffer.
    pub ty: Option<Type>,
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
    pub is_read_as_colour: bool,
}

impl Resource {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Register {
    pub class: SlotClass,
    pub index: u32,
    pub space: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Immediates {
    pub declaration: Declaration,
    pub ty: Type,
    pub visibility: Stages,
    /// Where an HLSL source put it.
    pub register: Option<Register>,
    /// The entry points that use it. Set only when the shader declares several.
    pub only_for: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub declaration: Declaration,
    pub id: Option<u32>,
    /// What a pipeline calls it in the `wgsl` artifact: its id, or else its name there.
    pub key: String,
    pub scalar: Scalar,
    /// Whether a pipeline must give it a value.
    pub required: bool,
    /// Its default, where that is a plain value.
    pub default: Option<Value>,
}

/// A constant scalar, or a vector of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constant {
    pub declaration: Declaration,
    pub scalar: Scalar,
    pub components: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Struct {
    pub declaration: Declaration,
    /// In the order of their offsets.
    pub members: Vec<Member>,
    /// With a runtime-sized array, at least the bytes before it; from WGSL, with one element.
    pub size: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub declaration: Declaration,
    pub offset: u32,
    pub ty: Type,
}

/// A type with its layout in a buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Type {
    Scalar(Scalar),
    Atomic(Scalar),
    Vector {
        scalar: Scalar,
        size: u32,
    },
    /// `stride` lies between columns or, with `row_major`, between rows.
    Matrix {
        scalar: Scalar,
        columns: u32,
        rows: u32,
        stride: u32,
        row_major: bool,
    },
    /// With no `length` it is runtime-sized.
    Array {
        element: Box<Type>,
        length: Option<u32>,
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
