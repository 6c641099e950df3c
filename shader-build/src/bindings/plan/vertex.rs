//! How a vertex shader's inputs lie in a buffer.

use shader_runtime::{Scalar, VertexFormat};

use crate::model::interface::{Declaration, Member, Struct, Type, Varying};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub location: u32,
    pub offset: u32,
    pub format: VertexFormat,
}

/// The location of each column or element of `varying`.
pub fn locations(varying: &Varying) -> impl Iterator<Item = u32> {
    let step = if varying.scalar.size() * varying.components > 16 { 2 } else { 1 };
    (varying.location..varying.location.saturating_add(varying.locations.max(1))).step_by(step)
}

/// A struct that holds `varyings` as tightly as a GPU can read them.
pub fn pack(declaration: Declaration, varyings: &[Varying]) -> Option<(Struct, Vec<Attribute>)> {
    let (mut members, mut attributes, mut end) = (Vec::new(), Vec::new(), 0_u32);
    for varying in varyings {
        let format = format(varying)?;
        let (scalar, components) = stored(format);
        let stride = scalar.size() * components;
        let offset = end.next_multiple_of(stride.min(4).max(scalar.size()));
        end = offset;
        for location in locations(varying) {
            attributes.push(Attribute { location, offset: end, format });
            end += stride;
        }
        let ty = match ((end - offset) / stride, vector(scalar, components)) {
            (1, ty) => ty,
            (columns @ ..=4, Type::Vector { scalar: Scalar::F32, size: rows }) => {
                Type::Matrix { scalar, columns, rows, stride, row_major: false }
            }
            (length, ty) => Type::Array { element: Box::new(ty), length: Some(length), stride },
        };
        members.push(Member { declaration: varying.declaration.clone(), offset, ty });
    }
    Some((Struct { declaration, members, size: end.next_multiple_of(4) }, attributes))
}

/// The attributes that read `varyings` from a buffer's struct as it is, if they can.
pub fn read_in_place(declared: &Struct, varyings: &[Varying]) -> Option<Vec<Attribute>> {
    let attribute = |varying: &Varying| {
        let mut members = declared.members.iter();
        let member = members.find(|member| member.declaration.name == varying.declaration.name)?;
        let format = format(varying)?;
        let (scalar, components) = stored(format);
        let attribute = Attribute { location: varying.location, offset: member.offset, format };
        (member.ty == vector(scalar, components)).then_some(attribute)
    };
    declared.size.is_multiple_of(4).then(|| varyings.iter().map(attribute).collect())?
}

fn vector(scalar: Scalar, size: u32) -> Type {
    if size == 1 { Type::Scalar(scalar) } else { Type::Vector { scalar, size } }
}

/// The format that a note gives, or else the one that holds the input as it is.
pub fn format(varying: &Varying) -> Option<VertexFormat> {
    if let Some(name) = &varying.format {
        return VertexFormat::from_name(name);
    }
    let kind = match varying.scalar.name().as_bytes()[0] {
        b'f' => "float",
        b'i' => "sint",
        b'u' => "uint",
        _ => return None,
    };
    let bits = varying.scalar.size() * 8;
    let width = match varying.components {
        1 => String::new(),
        // Narrow formats have no three-component form.
        3 if bits < 32 => "x4".to_owned(),
        components => format!("x{components}"),
    };
    VertexFormat::from_name(&format!("{kind}{bits}{width}"))
}

/// What a Rust struct holds for `format`.
fn stored(format: VertexFormat) -> (Scalar, u32) {
    let name = format.name().trim_end_matches("-bgra");
    let (scalar, components) = name.split_once('x').unwrap_or((name, "1"));
    let scalar = match scalar {
        "uint8" | "unorm8" => Scalar::U8,
        "sint8" | "snorm8" => Scalar::I8,
        "uint16" | "unorm16" => Scalar::U16,
        "sint16" | "snorm16" => Scalar::I16,
        "sint32" => Scalar::I32,
        "float16" => Scalar::F16,
        "float32" => Scalar::F32,
        "float64" => Scalar::F64,
        _ => Scalar::U32,
    };
    (scalar, components.parse().unwrap_or(1))
}
