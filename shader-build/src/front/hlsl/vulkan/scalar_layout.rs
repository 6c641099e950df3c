//! Where Direct3D packs a buffer tighter than Vulkan expects.

use std::collections::HashMap;

use shader_runtime::ResourceKind;

use crate::model::interface::{Interface, Type};
use crate::model::problem::Problem;

/// One for each buffer that is packed tighter than plain Vulkan allows.
pub fn scalar_layout_warnings(interface: &Interface) -> Vec<Problem> {
    let mut rules = Rules { interface, known: HashMap::new() };
    let resources = interface.resources.iter().filter_map(|it| {
        Some((&it.declaration, it.ty.as_ref()?, it.kind == ResourceKind::UniformBuffer))
    });
    let buffers =
        resources.chain(interface.immediates.iter().map(|it| (&it.declaration, &it.ty, false)));
    let tight = buffers.filter(|(_, ty, is_uniform)| {
        rules.alignment(ty, if *is_uniform { 16 } else { 1 }).is_none()
    });
    let warnings = tight.map(|(declaration, ..)| {
        Problem::new(format!("`{}` needs the Vulkan feature scalarBlockLayout", declaration.name))
            .at(declaration.place.clone())
            .note("the shader is built for Direct3D too, so its SPIR-V has Direct3D's tighter packing")
            .help("pad its structs, arrays and vectors to their alignment, or enable the feature")
    });
    warnings.collect()
}

/// The relaxed block layout of Vulkan 1.1.
struct Rules<'a> {
    interface: &'a Interface,
    known: HashMap<(usize, u32), Option<u32>>,
}

impl Rules<'_> {
    /// `None` where the type breaks a rule. All but scalars and vectors are aligned to `least`.
    fn alignment(&mut self, ty: &Type, least: u32) -> Option<u32> {
        let strided = |alignment: u32, stride: u32| {
            Some(alignment.max(least)).filter(|it| stride.is_multiple_of(*it))
        };
        match *ty {
            Type::Vector { scalar, size } => Some(scalar.size() * size.next_power_of_two()),
            Type::Matrix { scalar, columns, rows, stride, row_major } => strided(
                scalar.size() * if row_major { columns } else { rows }.next_power_of_two(),
                stride,
            ),
            Type::Array { ref element, stride, .. } => {
                strided(self.alignment(element, least)?, stride)
            }
            Type::Struct(index) => {
                if !self.known.contains_key(&(index, least)) {
                    let alignment = self.struct_alignment(index, least);
                    self.known.insert((index, least), alignment);
                }
                self.known[&(index, least)]
            }
            _ => Some(self.interface.size_of(ty)),
        }
    }

    fn struct_alignment(&mut self, index: usize, least: u32) -> Option<u32> {
        let (mut most, mut free) = (least, 0);
        for member in &self.interface.structs[index].members {
            let (offset, size) = (member.offset, self.interface.size_of(&member.ty));
            let alignment = self.alignment(&member.ty, least)?;
            let (is_aligned, end) = match member.ty {
                Type::Vector { .. } => {
                    (offset % 16 == 0 || offset % 16 + size <= 16, offset + size)
                }
                _ => {
                    (offset.is_multiple_of(alignment), (offset + size).next_multiple_of(alignment))
                }
            };
            if !is_aligned || offset < free {
                return None;
            }
            (most, free) = (most.max(alignment), end);
        }
        Some(most)
    }
}
