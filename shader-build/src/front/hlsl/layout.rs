//! How Direct3D lays a buffer out.
//!
//! DXC's listing gives the offset of each member of a buffer that is used, but no strides, and
//! nothing at all of a buffer that is not. The rules here give the rest.

use shader_runtime::Scalar;

use crate::model::interface::{Member, Struct, Type};
use crate::sort::Sort;
use crate::spirv::reflect::Reflection;

pub const ROW: u32 = 16;

/// A member of a struct, or the contents of a buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Empty for a base class.
    pub name: String,
    /// From the start of its struct. [`Packing::place`] gives those that are not yet known.
    pub offset: Option<u32>,
    /// Of each dimension of an array, outermost first.
    pub lengths: Vec<u32>,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Number(Number),
    Struct(String, Vec<Field>),
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// As it lies in a buffer.
    pub scalar: Scalar,
    pub is_minimum_precision: bool,
    /// Only a matrix has these.
    pub rows: Option<u32>,
    pub columns: u32,
    pub row_major: bool,
}

impl Number {
    /// From a name such as `float3x4`.
    pub fn parse(name: &str, has_16_bit_types: bool) -> Option<Self> {
        use Scalar::{F16, F32, F64, I16, I32, I64, U16, U32, U64};
        // Each with its type without 16-bit types, and with them.
        #[rustfmt::skip]
        const STEMS: &[(&str, Scalar, Scalar)] = &[
            ("float16_t", F16, F16), ("float32_t", F32, F32), ("float64_t", F64, F64),
            ("int16_t", I16, I16), ("int32_t", I32, I32), ("int64_t", I64, I64),
            ("uint16_t", U16, U16), ("uint32_t", U32, U32), ("uint64_t", U64, U64),
            ("min16float", F32, F16), ("min10float", F32, F16), ("min16int", I32, I16),
            ("min12int", I32, I16), ("min16uint", U32, U16), ("half", F32, F16), ("float", F32, F32),
            ("double", F64, F64), ("int", I32, I32), ("uint", U32, U32), ("dword", U32, U32),
            ("bool", U32, U32),
        ];
        let &(stem, wide, narrow) = STEMS.iter().find(|(stem, ..)| name.starts_with(stem))?;
        let (rows, columns) = match name.as_bytes()[stem.len()..] {
            [] => (None, b'1'),
            [columns @ b'1'..=b'4'] => (None, columns),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => (Some(rows), columns),
            _ => return None,
        };
        Some(Self {
            scalar: if has_16_bit_types { narrow } else { wide },
            is_minimum_precision: stem.starts_with("min") && !has_16_bit_types,
            rows: rows.map(|digit| (digit - b'0').into()),
            columns: (columns - b'0').into(),
            row_major: false,
        })
    }

    /// How many vectors it lies in, and their length.
    pub fn vectors(self) -> (u32, u32) {
        match self.rows {
            Some(rows) if self.row_major => (rows, self.columns),
            Some(rows) => (self.columns, rows),
            None => (1, self.columns),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// That of a constant buffer: nothing lies across two rows that could fit in one.
    Rows,
    /// That of a structured buffer, which is C's.
    Tight,
}

impl Packing {
    /// `is_buffer` is whether these stand right in a `cbuffer`, where DXC's rules differ a little.
    pub fn place(self, members: &mut [Field], is_buffer: bool) {
        for member in members.iter_mut() {
            if let Shape::Struct(_, inner) = &mut member.shape {
                self.place(inner, false);
            }
        }
        let (mut end, mut is_row_minimum) = (self.end(members), false);
        for member in members.iter_mut().filter(|member| member.offset.is_none()) {
            let (size, is_array) = (self.size(member), !member.lengths.is_empty());
            let (mut starts_row, is_minimum) = match member.shape {
                Shape::Number(it) => (is_array || it.vectors().0 > 1, it.is_minimum_precision),
                Shape::Struct(..) => (true, false),
            };
            if is_buffer && size > 0 && !is_array {
                starts_row |= std::mem::replace(&mut is_row_minimum, is_minimum) != is_minimum;
            }
            let offset = match self {
                Self::Rows if is_buffer && size == 0 => end,
                Self::Rows if starts_row || (end % ROW).saturating_add(size) > ROW => {
                    round(end, ROW)
                }
                _ => round(end, scalar_alignment(&member.shape)),
            };
            (member.offset, end) = (Some(offset), offset.saturating_add(size));
        }
    }

    fn end(self, members: &[Field]) -> u32 {
        let ends = members.iter().filter_map(|it| Some(it.offset?.saturating_add(self.size(it))));
        ends.max().unwrap_or(0)
    }

    /// Up to the end of its last value, in a constant buffer. The next member may start there.
    pub fn size(self, field: &Field) -> u32 {
        let one = match field.shape {
            Shape::Number(number) => {
                // DXC leaves 16-bit matrices as much room as those of 32 bits.
                let least = if self == Self::Rows && number.rows.is_some() { 4 } else { 1 };
                let (count, length) = number.vectors();
                (count - 1) * self.matrix_stride(number) + length * number.scalar.size().max(least)
            }
            Shape::Struct(_, ref members) if self == Self::Rows => self.end(members),
            Shape::Struct(_, ref members) => {
                round(self.end(members), scalar_alignment(&field.shape))
            }
        };
        let count = field.lengths.iter().copied().fold(1, u32::saturating_mul);
        self.pad(one).saturating_mul(count.saturating_sub(1)).saturating_add(one)
    }

    fn pad(self, size: u32) -> u32 {
        if self == Self::Rows { round(size, ROW) } else { size }
    }

    pub fn matrix_stride(self, number: Number) -> u32 {
        self.pad(number.vectors().1 * number.scalar.size())
    }

    /// Between the elements of each dimension of an array, outermost first.
    pub fn strides(self, field: &Field) -> Vec<u32> {
        let inner =
            |at: usize| Field { lengths: field.lengths[at + 1..].to_vec(), ..field.clone() };
        (0..field.lengths.len()).map(|at| self.pad(self.size(&inner(at)))).collect()
    }

    /// The type of a whole buffer, as the reflection of SPIR-V would give it.
    pub fn contents(self, field: &Field, reflection: &mut Reflection) -> Type {
        let least_alignment = if self == Self::Rows { ROW } else { 1 };
        let (ty, ..) = self.ty(field, u32::MAX, least_alignment, reflection);
        match self {
            Self::Rows => ty,
            Self::Tight => {
                Type::Array { element: ty.into(), length: None, stride: self.size(field) }
            }
        }
    }

    /// With the bytes that Rust gives it, and its alignment. A struct is cut to its `room`.
    fn ty(
        self,
        field: &Field,
        room: u32,
        least: u32,
        reflection: &mut Reflection,
    ) -> (Type, u32, u32) {
        let (mut ty, mut size, alignment) = match &field.shape {
            Shape::Number(number) => self.number(*number),
            Shape::Struct(name, fields) => {
                let mut fields: Vec<_> =
                    fields.iter().map(|it| (it.offset.unwrap_or(0), it)).collect();
                fields.order_by_key(|(offset, _)| *offset);
                let (mut members, mut end, mut alignment) = (Vec::new(), 0, 1);
                for (index, &(offset, inner)) in fields.iter().enumerate() {
                    let room = fields.get(index + 1).map_or(u32::MAX, |(next, _)| next - offset);
                    let (ty, size, own) = self.ty(inner, room, 1, reflection);
                    (end, alignment) = (end.max(offset.saturating_add(size)), alignment.max(own));
                    let name = if inner.name.is_empty() {
                        format!("member_{index}")
                    } else {
                        inner.name.clone()
                    };
                    members.push(Member { declaration: reflection.declare(name), offset, ty });
                }
                let size = match self {
                    Self::Rows if field.lengths.is_empty() => {
                        round(end, alignment.max(least)).min(room)
                    }
                    Self::Rows => round(end, alignment),
                    Self::Tight => self.size(&Field { lengths: Vec::new(), ..field.clone() }),
                };
                let structure =
                    Struct { declaration: reflection.declare(name.clone()), members, size };
                (Type::Struct(reflection.add_struct(structure, alignment)), size, alignment)
            }
        };
        for (&length, stride) in field.lengths.iter().zip(self.strides(field)).rev() {
            ty = Type::Array { element: ty.into(), length: Some(length), stride };
            size = stride.saturating_mul(length);
        }
        (ty, size, alignment)
    }

    /// The interface has only matrices of floats with several rows and columns, as SPIR-V does.
    fn number(self, number: Number) -> (Type, u32, u32) {
        let (Number { scalar, columns, row_major, .. }, (count, length)) =
            (number, number.vectors());
        let vector =
            |size| if size == 1 { Type::Scalar(scalar) } else { Type::Vector { scalar, size } };
        let is_float = matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64);
        let stride = self.matrix_stride(number);
        let ty = match number.rows {
            Some(rows) if is_float && rows > 1 && columns > 1 => {
                Type::Matrix { scalar, columns, rows, stride, row_major }
            }
            _ if count == 1 || stride == scalar.size() => vector(count * length),
            _ => Type::Array { element: vector(length).into(), length: Some(count), stride },
        };
        let size = if count == 1 { length * scalar.size() } else { count * stride };
        (ty, size, scalar.size() * length.next_power_of_two())
    }
}

fn scalar_alignment(shape: &Shape) -> u32 {
    match shape {
        Shape::Number(number) => number.scalar.size(),
        Shape::Struct(_, members) => {
            members.iter().map(|it| scalar_alignment(&it.shape)).max().unwrap_or(1)
        }
    }
}

fn round(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}
