//! Choosing the Rust type that lies in memory as a shader's type does.

use std::cell::RefCell;
use std::collections::HashMap;

use shader_runtime::Scalar;

use super::DATA;
use crate::model::interface::{Interface, Member, Struct, Type};

/// The longest array that serde knows by itself.
pub(super) const SERDE_ARRAY_LIMIT: u32 = 32;

/// The types of one interface, as one Rust module names them.
pub struct Types<'a> {
    pub(super) interface: &'a Interface,
    struct_path: &'a dyn Fn(usize) -> String,
    /// The size and alignment of each struct so far. Without it, nesting costs exponential time.
    structs: RefCell<HashMap<usize, (u64, u64)>>,
}

/// A Rust type, with the size and alignment that rustc gives it.
pub(super) struct RustType {
    pub name: String,
    pub size: u64,
    pub align: u64,
}

/// A struct as Rust has it: without its runtime-sized array, if it ends in one.
pub(super) struct RustStruct<'a> {
    pub fields: Vec<(&'a Member, RustType)>,
    pub size: u64,
    pub align: u64,
    pub tail: Option<Tail<'a>>,
}

/// The runtime-sized array that a struct ends in.
pub(super) struct Tail<'a> {
    pub member: &'a Member,
    pub element: &'a Type,
    pub stride: u32,
}

impl RustType {
    fn scalar(scalar: Scalar) -> Self {
        let size = scalar.size().into();
        Self { name: scalar_name(scalar), size, align: size }
    }

    fn repeated(self, length: u32) -> Self {
        let size = self.size.saturating_mul(length.into());
        Self { name: format!("[{}; {length}]", self.name), size, ..self }
    }

    /// The type for a place that has `room` bytes, and whose address is a multiple of `boundary`.
    fn placed(self, room: u64, boundary: u64) -> Self {
        if self.size <= room && boundary.is_multiple_of(self.align) {
            return self;
        }
        let size = self.size.min(room);
        Self { name: format!("{DATA}::Packed<{}, {size}>", self.name), size, align: 1 }
    }
}

impl<'a> Types<'a> {
    /// `struct_path` gives the path of one of the interface's structs.
    pub fn new(interface: &'a Interface, struct_path: &'a dyn Fn(usize) -> String) -> Self {
        Self { interface, struct_path, structs: RefCell::default() }
    }

    /// The Rust type of a buffer's contents, or of immediates.
    pub fn name(&self, ty: &Type) -> String {
        self.rust_type(ty).name
    }

    fn rust_type(&self, ty: &Type) -> RustType {
        match *ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => RustType::scalar(scalar),
            Type::Address => RustType::scalar(Scalar::U64),
            Type::Vector { scalar, size } => RustType::scalar(scalar).repeated(size),
            Type::Matrix { scalar, columns, rows, stride, row_major } => {
                let (kind, lines, length) =
                    if row_major { ("RowMajor", rows, columns) } else { ("Matrix", columns, rows) };
                let RustType { name, size, align } = RustType::scalar(scalar);
                let stride = u64::from(stride) / size;
                let wide = if stride == length.into() { "".into() } else { format!(", {stride}") };
                let name = format!("{DATA}::{kind}<{name}, {columns}, {rows}{wide}>");
                RustType { name, size: size * stride * u64::from(lines), align }
            }
            Type::Array { ref element, length: Some(length), stride } => {
                self.array(element, length, stride.into(), false)
            }
            Type::Array { ref element, length: None, stride } => {
                let RustType { name, size, align } = self.tail_element(element, stride);
                let name = if size == stride.into() {
                    format!("[{name}]")
                } else {
                    format!("{DATA}::Strided<{name}, {stride}>")
                };
                RustType { name, size: 0, align }
            }
            Type::Struct(index) => {
                let known = self.structs.borrow().get(&index).copied();
                let (size, align) = known.unwrap_or_else(|| {
                    let RustStruct { size, align, .. } = self.rust_struct(index);
                    self.structs.borrow_mut().insert(index, (size, align));
                    (size, align)
                });
                RustType { name: (self.struct_path)(index), size, align }
            }
        }
    }

    fn array(&self, element: &Type, length: u32, stride: u64, is_nested: bool) -> RustType {
        let element = match *element {
            Type::Array { ref element, length: Some(length), stride } => {
                self.array(element, length, stride.into(), true)
            }
            _ => self.rust_type(element),
        };
        let element = element.placed(stride, stride);
        // An attribute can teach serde a field's own array, but not an array inside that.
        if element.size == stride && !(is_nested && length > SERDE_ARRAY_LIMIT) {
            return element.repeated(length);
        }
        let RustType { name, align, .. } = element;
        let word = if align == 4 { String::new() } else { format!(", u{}", align * 8) };
        let name = format!("{DATA}::Array<{name}, {length}, {}{word}>", stride / align);
        RustType { name, size: stride * u64::from(length), align }
    }

    /// The elements of a runtime-sized array are copied to their places, so any address will do.
    pub(super) fn tail_element(&self, element: &Type, stride: u32) -> RustType {
        self.rust_type(element).placed(stride.into(), 0)
    }

    pub(super) fn rust_struct(&self, index: usize) -> RustStruct<'a> {
        let declared = &self.interface.structs[index];
        let tail = tail(declared);
        let header_size = tail.as_ref().map(|tail| u64::from(tail.member.offset));
        let members = &declared.members[..declared.members.len() - usize::from(tail.is_some())];
        let mut end = header_size.unwrap_or(declared.size.into());
        let mut fields = Vec::with_capacity(members.len());
        for (position, member) in members.iter().enumerate() {
            let offset = u64::from(member.offset);
            let next = declared.members.get(position + 1);
            let room = next.map_or(u64::MAX, |next| u64::from(next.offset).saturating_sub(offset));
            // A header cannot be rounded up, so it cannot be more aligned than its size is.
            let ty = self.rust_type(&member.ty).placed(room, offset | header_size.unwrap_or(0));
            end = end.max(offset.saturating_add(ty.size));
            fields.push((member, ty));
        }
        let align = fields.iter().map(|(_, ty)| ty.align).max().unwrap_or(1);
        let size = end.checked_next_multiple_of(align).unwrap_or(end);
        RustStruct { fields, size, align, tail }
    }

    /// It agrees with the runtime's `Contents::MIN_SIZE`.
    pub(super) fn min_binding_size(&self, ty: &Type) -> u64 {
        match *ty {
            Type::Array { length: None, stride, .. } => stride.into(),
            Type::Struct(index) if let Some(tail) = tail(&self.interface.structs[index]) => {
                let one_element = u64::from(tail.member.offset) + u64::from(tail.stride);
                let declared = u64::from(self.interface.structs[index].size);
                if declared >= one_element {
                    declared
                } else {
                    // The size is from SPIR-V. wgpu rounds it up by the rules of WGSL.
                    one_element.next_multiple_of(self.wgsl_alignment(ty, &mut HashMap::new()))
                }
            }
            _ => self.rust_type(ty).size,
        }
    }

    fn wgsl_alignment(&self, ty: &Type, known: &mut HashMap<usize, u64>) -> u64 {
        let vector =
            |scalar: Scalar, size: u32| u64::from(scalar.size() * size.next_power_of_two());
        match *ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => vector(scalar, 1),
            Type::Address => vector(Scalar::U64, 1),
            Type::Vector { scalar, size } => vector(scalar, size),
            Type::Matrix { scalar, columns, rows, row_major, .. } => {
                vector(scalar, if row_major { columns } else { rows })
            }
            Type::Array { ref element, .. } => self.wgsl_alignment(element, known),
            Type::Struct(index) => known.get(&index).copied().unwrap_or_else(|| {
                let members = self.interface.structs[index].members.iter();
                let most = members.map(|member| self.wgsl_alignment(&member.ty, known)).max();
                *known.entry(index).or_insert(most.unwrap_or(1))
            }),
        }
    }
}

pub(super) fn tail(declared: &Struct) -> Option<Tail<'_>> {
    let member = declared.members.last()?;
    match member.ty {
        Type::Array { ref element, length: None, stride } => Some(Tail { member, element, stride }),
        _ => None,
    }
}

/// The least that a binding of `ty` may cover: with a runtime-sized array, one element of it.
pub fn min_binding_size(interface: &Interface, ty: &Type) -> u64 {
    Types::new(interface, &|_| String::new()).min_binding_size(ty)
}

/// The Rust type of a scalar in a buffer.
pub fn scalar_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "u32".to_owned(),
        Scalar::F16 => format!("{DATA}::F16"),
        _ => scalar.name().to_owned(),
    }
}
