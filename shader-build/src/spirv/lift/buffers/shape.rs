//! A type as its buffer lays it out, by the source's `Offset`s and strides.

use std::rc::Rc;

use naga::ScalarKind;
use rspirv::spirv::Decoration;

use crate::spirv::lift::draft::{Decorations, Draft, Id, Result, Type};

/// Keeps every sum of offsets within 32 bits.
const MAX_BYTES: u64 = 1 << 30;
const MAX_SHAPES: u32 = 1 << 16;

/// What a buffer's layout must obey to be the same in every language.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Arrays, structs and columns start at multiples of 16.
    pub is_uniform: bool,
    /// naga has no arrays in immediates.
    pub allows_arrays: bool,
    /// naga has no vectors of atomics, and cannot load a struct that holds one.
    pub has_atomics: bool,
}

pub struct Shape {
    pub ty: Id,
    pub kind: Kind,
    /// Present if the type as it stands has this layout.
    pub natural: Option<Layout>,
    /// How many scalars it holds.
    pub scalars: u32,
}

pub enum Kind {
    Scalar,
    /// A vector, a matrix by columns, or an array.
    Sequence {
        element: Rc<Shape>,
        length: Option<u32>,
        stride: u32,
    },
    Struct(Vec<Field>),
    /// A matrix by rows: its transpose is what the buffer holds.
    Transposed(Rc<Shape>),
}

pub struct Field {
    pub name: String,
    pub offset: u32,
    pub shape: Rc<Shape>,
}

/// By WGSL's rules.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u32,
    pub alignment: u32,
}

impl Layout {
    pub fn stride(self) -> u32 {
        self.size.next_multiple_of(self.alignment)
    }
}

impl Shape {
    pub fn has_scalar(&self, module: &Draft, wanted: &dyn Fn(naga::Scalar) -> bool) -> bool {
        match &self.kind {
            Kind::Scalar => wanted(module.scalar(self.ty)),
            Kind::Sequence { element, .. } | Kind::Transposed(element) => {
                element.has_scalar(module, wanted)
            }
            Kind::Struct(fields) => fields.iter().any(|it| it.shape.has_scalar(module, wanted)),
        }
    }

    /// The type of the scalar that starts `offset` bytes into it.
    pub fn scalar_at(&self, offset: u32) -> Option<Id> {
        match self.kind {
            Kind::Scalar => (offset == 0).then_some(self.ty),
            Kind::Sequence { ref element, length, stride } => element
                .scalar_at(offset % stride)
                .filter(|_| length.is_none_or(|it| offset / stride < it)),
            Kind::Struct(ref fields) => {
                let field =
                    fields.iter().filter(|it| it.offset <= offset).max_by_key(|it| it.offset)?;
                field.shape.scalar_at(offset - field.offset)
            }
            Kind::Transposed(ref rows) => rows.scalar_at(offset),
        }
    }

    /// Whether it is three 64-bit integers. Metal lets nothing lie in the place of a fourth.
    pub fn is_wide_triple(&self, module: &Draft) -> bool {
        matches!(module.ty(self.ty), Type::Vector(naga::Scalar::I64 | naga::Scalar::U64, 3))
    }

    /// Its layout, if it can stand as it is at `offset` in something else.
    pub fn layout_at(&self, module: &Draft, offset: u32, rules: Rules) -> Option<Layout> {
        let is_numeric = matches!(module.ty(self.ty), Type::Scalar(_) | Type::Vector(..));
        self.natural.filter(|layout| {
            offset.is_multiple_of(layout.alignment)
                && (is_numeric || !rules.is_uniform || (offset | layout.size).is_multiple_of(16))
        })
    }
}

pub struct Reader<'a> {
    pub module: &'a Draft,
    pub rules: Rules,
    pub made: u32,
}

impl Reader<'_> {
    /// `member` describes the matrices in `ty`.
    pub fn shape(&mut self, ty: Id, member: &Decorations) -> Result<Rc<Shape>> {
        let module = self.module;
        self.made += 1;
        if self.made > MAX_SHAPES {
            return module.refuse(format!("a buffer has over {MAX_SHAPES} members"));
        }
        let given = |value: Option<u32>| match value {
            Some(value) if u64::from(value) < MAX_BYTES => Ok(value),
            _ => module.refuse("a buffer lacks an offset or a stride, or is over 1 GiB"),
        };
        let shape = match module.ty(ty) {
            Type::Scalar(scalar) if scalar.kind != ScalarKind::Bool => {
                let natural =
                    Some(Layout { size: scalar.width.into(), alignment: scalar.width.into() });
                Shape { ty, kind: Kind::Scalar, natural, scalars: 1 }
            }
            Type::Vector(scalar, size) => {
                let width = u32::from(scalar.width);
                let layout =
                    Layout { size: width * size, alignment: width * size.next_power_of_two() };
                let may_be_atomic = self.rules.has_atomics && scalar.kind != ScalarKind::Float;
                Shape {
                    natural: (!may_be_atomic).then_some(layout),
                    ..self.sequence(ty, width, member)?
                }
            }
            Type::Matrix(column, columns) if member.has(Decoration::RowMajor) => {
                let row = module.numeric(module.scalar(column), columns);
                let transpose = module.intern(Type::Matrix(row, module.components(column)));
                let inner =
                    self.sequence(transpose, given(member.get(Decoration::MatrixStride))?, member)?;
                Shape {
                    ty,
                    natural: None,
                    scalars: inner.scalars,
                    kind: Kind::Transposed(inner.into()),
                }
            }
            Type::Matrix(..) => {
                self.sequence(ty, given(member.get(Decoration::MatrixStride))?, member)?
            }
            Type::Array(..) => {
                let stride = given(module.decoration(ty, Decoration::ArrayStride))?;
                let array = self.sequence(ty, stride, member)?;
                Shape { natural: array.natural.filter(|_| self.rules.allows_arrays), ..array }
            }
            Type::Struct(members) => {
                let mut fields = Vec::new();
                for member in members.iter() {
                    let offset = given(member.decorations.get(Decoration::Offset))?;
                    let shape = self.shape(member.ty, &member.decorations)?;
                    fields.push(Field { name: member.name.clone(), offset, shape });
                }
                let scalars =
                    fields.iter().fold(0, |sum, field| field.shape.scalars.saturating_add(sum));
                Shape {
                    ty,
                    natural: self.natural_struct(&fields),
                    scalars,
                    kind: Kind::Struct(fields),
                }
            }
            _ => return module.refuse("a buffer holds something that has no layout"),
        };
        Ok(shape.into())
    }

    fn sequence(&mut self, ty: Id, stride: u32, member: &Decorations) -> Result<Shape> {
        let module = self.module;
        let element = self.shape(module.part_type(ty, 0), member)?;
        let length = Some(module.part_count(ty)).filter(|&length| length > 0);
        if stride == 0 || u64::from(stride) * u64::from(length.unwrap_or(1)) > MAX_BYTES {
            return module.refuse("a buffer has a stride of zero, or is over 1 GiB");
        }
        let natural = (element.layout_at(module, stride, self.rules))
            .filter(|layout| {
                layout.stride() == stride && (!self.rules.is_uniform || stride.is_multiple_of(16))
            })
            .map(|layout| Layout { size: stride * length.unwrap_or(1), ..layout });
        let scalars = element.scalars.saturating_mul(length.unwrap_or(1));
        Ok(Shape { ty, natural, scalars, kind: Kind::Sequence { element, length, stride } })
    }

    fn natural_struct(&self, fields: &[Field]) -> Option<Layout> {
        let crowds = |[field, next]: &[Field; 2]| {
            field.shape.is_wide_triple(self.module) && next.offset < field.offset + 32
        };
        if fields.array_windows().any(crowds) {
            return None;
        }
        let mut whole = Layout { size: 0, alignment: 1 };
        for field in fields {
            let layout = field.shape.layout_at(self.module, field.offset, self.rules)?;
            if field.offset != whole.size.next_multiple_of(layout.alignment) {
                return None;
            }
            whole = Layout {
                size: field.offset + layout.size,
                alignment: whole.alignment.max(layout.alignment),
            };
        }
        Some(Layout { size: whole.stride(), ..whole })
    }
}
