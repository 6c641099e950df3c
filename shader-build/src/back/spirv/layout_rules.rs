//! Which of Vulkan's relaxed layout rules a module's buffers need.
//!
//! No capability stands for these, so they are found by holding each buffer's offsets and strides
//! to the rules in the specification's section "Offset and Stride Assignment".

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op, StorageClass};

use crate::ir::features::vulkan::{RELAXED_LAYOUT, SCALAR_LAYOUT, STANDARD_LAYOUT};
use crate::sort::Sort;
use crate::spirv::module::{Id, Instruction, Module};

/// A vector may not cross a multiple of this, and uniform buffers round alignments up to it.
const ROW: u64 = 16;

pub struct Relaxation {
    pub name: &'static str,
    /// The group and binding of the buffer, if it has them.
    pub binding: Option<(u32, u32)>,
}

pub fn relaxations(module: &Module) -> Vec<Relaxation> {
    let (mut layouts, mut found) = (Layouts { module, known: HashMap::new() }, Vec::new());
    for it in module.declarations() {
        let Some(block) = block(module, it) else { continue };
        let is_uniform = it.class() == Some(StorageClass::Uniform)
            && !module.has(block.whole(), Decoration::BufferBlock);
        let mut fits = |is_extended, is_relaxed| {
            let rules = Rules { is_extended, is_relaxed };
            layouts.layout(block.id, 0, Matrices::default(), rules).is_some()
        };
        let names: &[_] = match () {
            () if fits(is_uniform, false) => &[],
            () if fits(is_uniform, true) => &[RELAXED_LAYOUT],
            () if fits(false, false) => &[STANDARD_LAYOUT],
            () if fits(false, true) => &[RELAXED_LAYOUT, STANDARD_LAYOUT],
            () => &[SCALAR_LAYOUT],
        };
        let number = |kind| module.decoration(it.whole(), kind);
        let binding = number(Decoration::DescriptorSet).zip(number(Decoration::Binding));
        found.extend(names.iter().map(|name| Relaxation { name, binding }));
    }
    found
}

/// The struct of a buffer, of an array of buffers, or behind the type of a buffer's address.
fn block<'a>(module: &'a Module, it: &Instruction) -> Option<&'a Instruction> {
    use StorageClass::*;
    let ty = match (it.op, it.class()?) {
        (Op::Variable, Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR) => {
            module.pointee(it)
        }
        (Op::TypePointer, PhysicalStorageBuffer) => module.operand(it, 1),
        _ => return None,
    };
    let mut ty = ty.ok()?;
    while matches!(ty.op, Op::TypeArray | Op::TypeRuntimeArray) {
        ty = module.operand(ty, 0).ok()?;
    }
    (ty.op == Op::TypeStruct).then_some(ty)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rules {
    /// Arrays, structs and matrices are aligned to a [`ROW`].
    is_extended: bool,
    /// A vector is aligned as its component is, if it crosses no [`ROW`].
    is_relaxed: bool,
}

/// How a struct's member lays out the matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Matrices {
    stride: u64,
    is_row_major: bool,
}

#[derive(Clone, Copy)]
struct Layout {
    alignment: u64,
    size: u64,
}

struct Layouts<'a> {
    module: &'a Module,
    known: HashMap<(Id, u64, Matrices, Rules), Option<Layout>>,
}

impl<'a> Layouts<'a> {
    fn parts(&self, id: Id) -> Option<(Op, &'a [u32])> {
        self.module.get(id).ok().map(|it| (it.op, &it.args[..]))
    }

    /// The bytes of a scalar, or of a vector's component, and the number of components.
    fn components(&self, ty: u32) -> (u64, u64) {
        match self.parts(ty) {
            Some((Op::TypeVector, &[component, count])) => {
                (self.components(component).0, count.into())
            }
            Some((Op::TypeInt | Op::TypeFloat, &[bits, ..])) => ((bits / 8).max(1).into(), 1),
            // A buffer address.
            _ => (8, 1),
        }
    }

    /// The layout of `ty`, if it obeys the rules when it starts at `offset`.
    fn layout(&mut self, ty: u32, offset: u64, matrices: Matrices, rules: Rules) -> Option<Layout> {
        let key = (ty, offset % ROW, matrices, rules);
        if !self.known.contains_key(&key) {
            let layout = self.measure(ty, offset % ROW, matrices, rules);
            self.known.insert(key, layout);
        }
        self.known[&key]
    }

    fn measure(
        &mut self,
        ty: u32,
        offset: u64,
        matrices: Matrices,
        rules: Rules,
    ) -> Option<Layout> {
        let raise = |alignment: u64| if rules.is_extended { alignment.max(ROW) } else { alignment };
        match self.parts(ty) {
            Some((Op::TypeMatrix, &[column, columns])) => {
                let (width, rows) = self.components(column);
                let (lines, length) = if matrices.is_row_major {
                    (rows, columns.into())
                } else {
                    (columns.into(), rows)
                };
                let alignment = raise(width * length.next_power_of_two());
                let size = matrices.stride.saturating_mul(lines);
                matrices.stride.is_multiple_of(alignment).then_some(Layout { alignment, size })
            }
            Some((Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..])) => {
                let stride = self.module.decoration((ty, None), Decoration::ArrayStride);
                let stride = u64::from(stride.unwrap_or(0));
                let length = match length.first().and_then(|id| self.parts(*id)) {
                    Some((Op::Constant | Op::SpecConstant, &[length, ..])) => Some(length),
                    _ => None,
                };
                // Later elements start where an earlier one did within a row.
                for index in 1..length.map_or(ROW, u64::from).min(ROW) {
                    self.layout(element, offset + index * stride, matrices, rules)?;
                }
                let first = self.layout(element, offset, matrices, rules)?;
                let alignment = raise(first.alignment);
                let before_last = stride * u64::from(length.unwrap_or(1).saturating_sub(1));
                let size = before_last.saturating_add(first.size);
                stride.is_multiple_of(alignment).then_some(Layout { alignment, size })
            }
            Some((Op::TypeStruct, members)) => {
                let layout = self.measure_struct(ty, members, offset, rules)?;
                Some(Layout { alignment: raise(layout.alignment), ..layout })
            }
            _ => {
                let (width, count) = self.components(ty);
                let size = width * count;
                let crosses = offset != 0 && offset + size > ROW;
                (!crosses).then_some(Layout { alignment: width * count.next_power_of_two(), size })
            }
        }
    }

    fn measure_struct(
        &mut self,
        ty: u32,
        members: &[u32],
        start: u64,
        rules: Rules,
    ) -> Option<Layout> {
        let module = self.module;
        let number = |index, kind| module.decoration((ty, Some(index)), kind);
        let offsets =
            (0..).map(|index| (number(index, Decoration::Offset).unwrap_or(0).into(), index));
        let mut members: Vec<((u64, u32), &u32)> = offsets.zip(members).collect();
        members.order();
        let (mut whole, mut free) = (Layout { alignment: 1, size: 0 }, 0);
        for ((offset, index), &member) in members {
            let matrices = Matrices {
                stride: number(index, Decoration::MatrixStride).unwrap_or(0).into(),
                is_row_major: number(index, Decoration::RowMajor).is_some(),
            };
            let layout = self.layout(member, start + offset, matrices, rules)?;
            let end = offset.saturating_add(layout.size);
            let (alignment, next) = match self.parts(member).map(|it| it.0) {
                Some(Op::TypeVector) if rules.is_relaxed => (self.components(member).0, end),
                Some(Op::TypeVector) => (layout.alignment, end),
                _ => (layout.alignment, end.checked_next_multiple_of(layout.alignment)?),
            };
            if offset < free || !offset.is_multiple_of(alignment) {
                return None;
            }
            whole = Layout { alignment: whole.alignment.max(layout.alignment), size: end };
            free = next;
        }
        Some(whole)
    }
}
