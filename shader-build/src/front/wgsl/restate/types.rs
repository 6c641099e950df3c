//! WGSL's types, as far as restating needs them.

use std::rc::Rc;

use naga::{Scalar, ScalarKind};

/// A declaration of the module, by its place among them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub u32);

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// An extension of wgpu's, a result that nothing here needs, or a mistake for naga to report.
    #[default]
    Unknown,
    /// A scalar, which has one lane, or a vector.
    Lanes(usize, Scalar),
    Matrix {
        columns: usize,
        rows: usize,
        scalar: Scalar,
    },
    /// With no length if that is known only at run time, or is an override.
    Array(Rc<Type>, Option<u32>),
    Struct(SymbolId),
    /// What `frexp` or `modf` gives for an argument of these lanes. WGSL has no name for it.
    Split(Splitter, usize, Scalar),
    Pointer(Space, Rc<Type>),
    /// A texture, a sampler, an atomic or the like: its name, and the arguments in its template.
    Opaque(Rc<str>, Rc<[Type]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Splitter {
    Frexp,
    Modf,
}

/// An address space with its access mode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Function,
    Private,
    Workgroup,
    Uniform,
    Storage {
        is_writable: bool,
    },
    Immediate,
    /// One of wgpu's own, such as a ray's payload.
    Other,
}

impl Space {
    pub fn named(space: &str, access: Option<&str>) -> Self {
        match space {
            "function" => Self::Function,
            "private" => Self::Private,
            "workgroup" => Self::Workgroup,
            "uniform" => Self::Uniform,
            "storage" => Self::Storage { is_writable: access.is_some_and(|it| it != "read") },
            "immediate" => Self::Immediate,
            _ => Self::Other,
        }
    }
}

pub const SCALARS: [(&str, Scalar); 10] = [
    ("f32", Scalar::F32),
    ("u32", Scalar::U32),
    ("i32", Scalar::I32),
    ("bool", Scalar::BOOL),
    ("f16", Scalar::F16),
    ("f64", Scalar::F64),
    ("u64", Scalar::U64),
    ("i64", Scalar::I64),
    ("u16", Scalar::U16),
    ("i16", Scalar::I16),
];

pub fn is_float(scalar: Scalar) -> bool {
    matches!(scalar.kind, ScalarKind::Float | ScalarKind::AbstractFloat)
}

pub fn is_integer(scalar: Scalar) -> bool {
    matches!(scalar.kind, ScalarKind::Sint | ScalarKind::Uint | ScalarKind::AbstractInt)
}

/// The type that both convert to without being asked.
pub fn common(a: Scalar, b: Scalar) -> Option<Scalar> {
    let converts = |from: Scalar, to: Scalar| match from.kind {
        ScalarKind::AbstractInt => to != Scalar::BOOL,
        ScalarKind::AbstractFloat => is_float(to),
        _ => from == to,
    };
    if converts(a, b) { Some(b) } else { converts(b, a).then_some(a) }
}

/// What `let` makes of an abstract number.
pub fn concrete(scalar: Scalar) -> Scalar {
    match scalar.kind {
        ScalarKind::AbstractInt => Scalar::I32,
        ScalarKind::AbstractFloat => Scalar::F32,
        _ => scalar,
    }
}

/// A predeclared name of a vector or a matrix, as in `vec3` or `mat2x4f`.
#[derive(Clone, Copy)]
pub struct Shape {
    /// `None` for a vector.
    pub columns: Option<usize>,
    pub rows: usize,
    /// What its suffix says.
    pub scalar: Option<Scalar>,
}

impl Shape {
    pub fn named(name: &str) -> Option<Self> {
        let count = |digit: u8| usize::from(digit - b'0');
        let (columns, rows, suffix) = match name.as_bytes() {
            [b'v', b'e', b'c', rows @ b'2'..=b'4', suffix @ ..] => (None, rows, suffix),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
                (Some(count(*columns)), rows, suffix)
            }
            _ => return None,
        };
        let scalar = match suffix {
            b"" => None,
            b"f" => Some(Scalar::F32),
            b"h" => Some(Scalar::F16),
            b"i" => Some(Scalar::I32),
            b"u" => Some(Scalar::U32),
            _ => return None,
        };
        Some(Self { columns, rows: count(*rows), scalar })
    }

    pub fn of(self, scalar: Scalar) -> Type {
        match self.columns {
            None => Type::Lanes(self.rows, scalar),
            Some(columns) if is_float(scalar) => Type::Matrix { columns, rows: self.rows, scalar },
            Some(_) => Type::Unknown,
        }
    }
}

impl Type {
    pub const BOOL: Self = Self::Lanes(1, Scalar::BOOL);

    /// The type of the numbers in it, if they all have one.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Lanes(_, scalar) | Self::Matrix { scalar, .. } | Self::Split(_, _, scalar) => {
                Some(*scalar)
            }
            Self::Array(element, _) => element.scalar(),
            _ => None,
        }
    }

    pub fn with_scalar(&self, scalar: Scalar) -> Self {
        match *self {
            Self::Lanes(count, _) => Self::Lanes(count, scalar),
            Self::Matrix { columns, rows, .. } => Self::Matrix { columns, rows, scalar },
            Self::Split(splitter, count, _) => Self::Split(splitter, count, scalar),
            Self::Array(ref element, length) => {
                Self::Array(element.with_scalar(scalar).into(), length)
            }
            _ => self.clone(),
        }
    }

    pub fn is_abstract(&self) -> bool {
        self.scalar().is_some_and(|scalar| concrete(scalar) != scalar)
    }

    pub fn concrete(&self) -> Self {
        match self.scalar() {
            Some(scalar) if self.is_abstract() => self.with_scalar(concrete(scalar)),
            _ => self.clone(),
        }
    }

    /// The type that both convert to without being asked.
    pub fn common(&self, other: &Self) -> Option<Self> {
        if self == other {
            return Some(self.clone());
        }
        let scalar = common(self.scalar()?, other.scalar()?)?;
        Some(self.with_scalar(scalar)).filter(|it| *it == other.with_scalar(scalar))
    }

    /// Whether a shader can write this type out.
    pub fn has_name(&self) -> bool {
        match self {
            Self::Lanes(..) | Self::Matrix { .. } | Self::Struct(_) => true,
            Self::Array(element, Some(_)) => element.has_name(),
            _ => false,
        }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Array(inner, _) | Self::Pointer(_, inner) => inner.is_known(),
            _ => true,
        }
    }

    /// What an index picks, and how many there are to pick from.
    pub fn element(&self) -> (Self, Option<u32>) {
        match *self {
            Self::Lanes(count @ 2.., scalar) => (Self::Lanes(1, scalar), Some(count as u32)),
            Self::Matrix { columns, rows, scalar } => {
                (Self::Lanes(rows, scalar), Some(columns as u32))
            }
            Self::Array(ref element, length) => (Self::clone(element), length),
            _ => (Self::Unknown, None),
        }
    }

    /// The names and types of the members of a [`Type::Split`].
    pub fn halves(splitter: Splitter, count: usize, scalar: Scalar) -> [(&'static str, Self); 2] {
        let second = match splitter {
            Splitter::Modf => ("whole", Self::Lanes(count, scalar)),
            Splitter::Frexp if scalar == Scalar::ABSTRACT_FLOAT => {
                ("exp", Self::Lanes(count, Scalar::ABSTRACT_INT))
            }
            Splitter::Frexp => ("exp", Self::Lanes(count, Scalar::I32)),
        };
        [("fract", Self::Lanes(count, scalar)), second]
    }
}
