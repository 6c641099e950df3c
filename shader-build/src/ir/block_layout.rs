//! GLSL's std140 and std430, which follow from a type alone: GLSL ES has no way to give an offset.

use naga::{AddressSpace, ArraySize, Handle, Module, Type, TypeInner, VectorSize};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rules {
    Std140,
    Std430,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub alignment: u32,
    pub size: u32,
    /// Whether every part lies where the IR has it.
    pub agrees: bool,
}

impl Rules {
    pub fn of(space: AddressSpace) -> Option<Self> {
        match space {
            AddressSpace::Uniform => Some(Self::Std140),
            AddressSpace::Storage { .. } => Some(Self::Std430),
            _ => None,
        }
    }

    /// The layout of every type, by its index.
    pub fn lay_out(self, module: &Module) -> Vec<Layout> {
        let mut known = Vec::with_capacity(module.types.len());
        module.types.iter().for_each(|(_, ty)| known.push(self.layout(&ty.inner, &known)));
        known
    }

    /// `known` holds the types that `ty` is made of.
    pub fn layout(self, ty: &TypeInner, known: &[Layout]) -> Layout {
        let vector_alignment =
            |size, width| if size == VectorSize::Bi { 2 } else { 4 } * u32::from(width);
        let (alignment, size, agrees) = match *ty {
            TypeInner::Scalar(it) | TypeInner::Atomic(it) => {
                (it.width.into(), it.width.into(), true)
            }
            TypeInner::Vector { size, scalar } => {
                (vector_alignment(size, scalar.width), size as u32 * u32::from(scalar.width), true)
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                let natural = vector_alignment(rows, scalar.width);
                let stride = self.raise(natural);
                (stride, stride * columns as u32, stride == natural)
            }
            TypeInner::Array { base, size, stride: wanted } => {
                let element = known[base.index()];
                let alignment = self.raise(element.alignment);
                let stride = round_up(element.size, alignment);
                let length = if let ArraySize::Constant(length) = size { length.get() } else { 1 };
                (alignment, stride.saturating_mul(length), element.agrees && stride == wanted)
            }
            TypeInner::Struct { ref members, .. } => {
                let (mut alignment, mut end, mut agrees) = (self.raise(1), 0, true);
                for member in members {
                    let layout = known[member.ty.index()];
                    let offset = round_up(end, layout.alignment);
                    agrees &= layout.agrees && offset == member.offset;
                    (alignment, end) =
                        (alignment.max(layout.alignment), offset.saturating_add(layout.size));
                }
                (alignment, round_up(end, alignment), agrees)
            }
            _ => (1, 0, true),
        };
        Layout { alignment, size, agrees }
    }

    fn raise(self, alignment: u32) -> u32 {
        if self == Self::Std140 { alignment.max(16) } else { alignment }
    }

    /// The types of the buffers under these rules that do not agree with them.
    pub fn misfits(self, module: &Module) -> Vec<(Handle<naga::GlobalVariable>, Handle<Type>)> {
        let mut known = None;
        let buffers =
            module.global_variables.iter().filter(|(_, it)| Self::of(it.space) == Some(self));
        buffers
            .filter(|(_, it)| {
                !known.get_or_insert_with(|| self.lay_out(module))[it.ty.index()].agrees
            })
            .map(|(handle, global)| (handle, global.ty))
            .collect()
    }
}

pub fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}
