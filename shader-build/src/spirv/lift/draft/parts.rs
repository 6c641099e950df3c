//! What a draft holds beside its code.

use std::rc::Rc;

use naga::{AtomicFunction, Scalar};
use rspirv::spirv::{Decoration, Dim, ExecutionMode, ExecutionModel, Op, StorageClass};

use crate::ir::marks::{Mark, Sample};
use crate::spirv::module::{Id, Line};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u32),
    /// The type of a column, and their number.
    Matrix(Id, u32),
    /// The element, and the constant that is the length. A runtime-sized array has none.
    Array(Id, Option<Id>),
    Struct(Rc<[Member]>),
    Pointer(StorageClass, Id),
    Image(Image),
    Sampler,
    SampledImage(Id),
    /// Declared by this instruction, which naga has no type for.
    Other(Op),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Member {
    pub ty: Id,
    pub name: String,
    pub decorations: Decorations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub scalar: Scalar,
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub storage: bool,
    pub format: u32,
}

impl Image {
    /// The coordinates of a texel within one layer.
    pub fn axes(self) -> u32 {
        match self.dim {
            Dim::Dim1D => 1,
            Dim::Dim2D => 2,
            _ => 3,
        }
    }
}

/// Each with its first operand, or zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decorations(pub Vec<(Decoration, u32)>);

impl Decorations {
    pub fn get(&self, wanted: Decoration) -> Option<u32> {
        self.0.iter().find(|(decoration, _)| *decoration == wanted).map(|&(_, value)| value)
    }

    pub fn has(&self, wanted: Decoration) -> bool {
        self.get(wanted).is_some()
    }
}

pub struct EntryPoint {
    pub name: String,
    pub model: ExecutionModel,
    pub function: Id,
    pub variables: Vec<Id>,
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    pub workgroup_size: [u32; 3],
    pub varyings: Vec<Varying>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub class: StorageClass,
    /// What it holds, not the pointer to that.
    pub ty: Id,
    pub initializer: Option<Id>,
    /// Its first use.
    pub line: Line,
    pub access: naga::StorageAccess,
    pub compares: bool,
    /// The sampler that was split off a combined one.
    pub sampler: Option<Id>,
}

impl Global {
    pub fn new(class: StorageClass, ty: Id) -> Self {
        let access = naga::StorageAccess::LOAD | naga::StorageAccess::STORE;
        Self { class, ty, initializer: None, line: None, access, compares: false, sampler: None }
    }
}

/// One scalar or vector that an entry point takes or gives.
pub struct Varying {
    pub name: String,
    pub is_output: bool,
    pub binding: naga::Binding,
    pub global: Id,
    /// The way from the global to this part.
    pub path: Vec<u32>,
}

/// A function that goes through naga's reader with no body, to get its meaning in the IR.
pub struct Helper {
    pub id: Id,
    pub purpose: Purpose,
    /// The result's type, then the parameters'.
    pub types: Vec<Id>,
    pub line: Line,
}

#[derive(PartialEq)]
pub enum Purpose {
    Sample(Sample),
    /// It takes the texture, the coordinate, the layer, and the operands.
    Texel(Access),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Its operand is the level or the sample.
    Load,
    Store,
    Atomic(AtomicFunction, Option<Mark>),
}

impl Access {
    pub fn mark(self) -> Option<Mark> {
        if let Self::Atomic(_, mark) = self { mark } else { None }
    }
}
