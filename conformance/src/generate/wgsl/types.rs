//! WGSL's types, and where their parts lie in a buffer.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Bool,
    I32,
    U32,
    F32,
    F16,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    /// A vector or, with a width of 1, a scalar.
    Numbers(Scalar, u32),
    /// Columns, then rows.
    Matrix(Scalar, u32, u32),
    Array(Rc<Type>, u32),
    RuntimeArray(Rc<Type>),
    Struct(Rc<Struct>),
    Atomic(Scalar),
}

#[derive(PartialEq)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(PartialEq)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub align: u32,
    pub size: u32,
}

pub const BOOL: Type = Type::Numbers(Scalar::Bool, 1);
pub const U32: Type = Type::Numbers(Scalar::U32, 1);

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F16)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::U32)
    }

    /// What ends a literal, or a name such as `vec3f`.
    pub fn suffix(self) -> &'static str {
        ["", "i", "u", "f", "h"][self as usize]
    }
}

impl Type {
    /// The type of each member, or the one type of the elements, columns or components.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Self::Numbers(_, 1) | Self::Atomic(_) => Vec::new(),
            Self::Numbers(scalar, _) => vec![Self::Numbers(*scalar, 1)],
            Self::Matrix(scalar, _, rows) => vec![Self::Numbers(*scalar, *rows)],
            Self::Array(element, _) | Self::RuntimeArray(element) => vec![Type::clone(element)],
            Self::Struct(it) => it.members.iter().map(|member| member.ty.clone()).collect(),
        }
    }

    /// The type of each argument of its longest constructor.
    pub fn components(&self) -> Vec<Type> {
        match *self {
            Self::Numbers(_, length @ 2..)
            | Self::Matrix(_, length, _)
            | Self::Array(_, length) => {
                vec![self.parts().remove(0); length as usize]
            }
            _ => self.parts(),
        }
    }

    /// Whether `wanted` holds for it, or for a part at any depth.
    pub fn contains(&self, wanted: &dyn Fn(&Type) -> bool) -> bool {
        wanted(self) || self.parts().iter().any(|part| part.contains(wanted))
    }

    pub fn is_constructible(&self) -> bool {
        !self.contains(&|it| matches!(it, Self::Atomic(_) | Self::RuntimeArray(_)))
    }

    pub fn scalar_count(&self) -> u32 {
        self.components().iter().map(Type::scalar_count).sum::<u32>().max(1)
    }

    pub fn align(&self) -> u32 {
        match self {
            Self::Numbers(_, width) => self.size() / width * width.next_power_of_two(),
            Self::Atomic(_) => 4,
            Self::Struct(it) => it.members.iter().map(|member| member.align).max().unwrap(),
            _ => self.parts()[0].align(),
        }
    }

    pub fn size(&self) -> u32 {
        match self {
            Self::Numbers(Scalar::F16, width) => 2 * width,
            Self::Numbers(_, width) => 4 * width,
            Self::Atomic(_) => 4,
            Self::Matrix(_, length, _) | Self::Array(_, length) => {
                length * self.parts()[0].stride()
            }
            Self::RuntimeArray(element) => element.stride(),
            Self::Struct(it) => {
                let end = it.offsets().last().unwrap() + it.members.last().unwrap().size;
                end.next_multiple_of(self.align())
            }
        }
    }

    pub fn stride(&self) -> u32 {
        self.size().next_multiple_of(self.align())
    }
}

impl Struct {
    pub fn offsets(&self) -> impl Iterator<Item = u32> {
        self.members.iter().scan(0u32, |end, member| {
            let offset = end.next_multiple_of(member.align);
            *end = offset + member.size;
            Some(offset)
        })
    }
}

impl Member {
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.to_owned(), align: ty.align(), size: ty.size(), ty }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["bool", "i32", "u32", "f32", "f16"][*self as usize])
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Numbers(scalar, 1) => write!(f, "{scalar}"),
            Self::Numbers(scalar, width) => write!(f, "vec{width}<{scalar}>"),
            Self::Matrix(scalar, columns, rows) => write!(f, "mat{columns}x{rows}<{scalar}>"),
            Self::Array(element, length) => write!(f, "array<{element}, {length}>"),
            Self::RuntimeArray(element) => write!(f, "array<{element}>"),
            Self::Struct(it) => f.write_str(&it.name),
            Self::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
        }
    }
}
