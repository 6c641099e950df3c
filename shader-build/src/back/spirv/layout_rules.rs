//! Which of Vulkan's relaxed layout rules a module's buffers need.
//!
//! No capability stands for these, so they are found by holding each buffer's offsets and strides
//! to the rules in the specification's section "Offset and Stride Assignment".

use std::collections::HashMap;

use super::passes::{
    DECORATION_BINDING, DECORATION_BUFFER_BLOCK, DECORATION_DESCRIPTOR_SET, class, instructions, op,
};
use crate::ir::features::vulkan::{RELAXED_LAYOUT, SCALAR_LAYOUT, STANDARD_LAYOUT};

const ROW_MAJOR: u32 = 4;
const ARRAY_STRIDE: u32 = 6;
const MATRIX_STRIDE: u32 = 7;
const OFFSET: u32 = 35;
/// A vector may not cross a multiple of this, and uniform buffers round alignments up to it.
const ROW: u64 = 16;

pub struct Relaxation {
    pub name: &'static str,
    /// The group and binding of the buffer, if it has them.
    pub binding: Option<(u32, u32)>,
}

pub fn relaxations(words: &[u32]) -> Vec<Relaxation> {
    let mut module = Module::default();
    let mut blocks = Vec::new();
    for it in instructions(words).take_while(|it| it.op != op::FUNCTION) {
        match (it.op, it.operands) {
            (op::DECORATE, &[id, kind, ref value @ ..]) => {
                module.decorations.insert((id, None, kind), *value.first().unwrap_or(&0));
            }
            (op::MEMBER_DECORATE, &[id, member, kind, ref value @ ..]) => {
                module.decorations.insert((id, Some(member), kind), *value.first().unwrap_or(&0));
            }
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, id, value, ..]) => {
                module.constants.insert(id, value);
            }
            (op::TYPE_INT..=op::TYPE_POINTER, [id, operands @ ..]) => {
                module.types.insert(*id, (it.op, operands));
                if let (op::TYPE_POINTER, [class::PHYSICAL_STORAGE_BUFFER, _]) = (it.op, operands) {
                    blocks.push((*id, *id, class::PHYSICAL_STORAGE_BUFFER));
                }
            }
            (op::VARIABLE, &[ty, id, class, ..]) => blocks.push((ty, id, class)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for (pointer, id, class) in blocks {
        let Some(block) = module.block(pointer, class) else { continue };
        let is_uniform = class == class::UNIFORM
            && module.decoration(block, None, DECORATION_BUFFER_BLOCK).is_none();
        let mut fits = |is_extended, is_relaxed| {
            module
                .layout(block, 0, Matrices::default(), Rules { is_extended, is_relaxed })
                .is_some()
        };
        let names: &[_] = match () {
            () if fits(is_uniform, false) => &[],
            () if fits(is_uniform, true) => &[RELAXED_LAYOUT],
            () if fits(false, false) => &[STANDARD_LAYOUT],
            () if fits(false, true) => &[RELAXED_LAYOUT, STANDARD_LAYOUT],
            () => &[SCALAR_LAYOUT],
        };
        let number = |kind| module.decoration(id, None, kind);
        let binding = number(DECORATION_DESCRIPTOR_SET).zip(number(DECORATION_BINDING));
        found.extend(names.iter().map(|name| Relaxation { name, binding }));
    }
    found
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

#[derive(Default)]
struct Module<'a> {
    types: HashMap<u32, (u16, &'a [u32])>,
    constants: HashMap<u32, u32>,
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
    known: HashMap<(u32, u64, Matrices, Rules), Option<Layout>>,
}

impl Module<'_> {
    fn decoration(&self, id: u32, member: Option<u32>, kind: u32) -> Option<u32> {
        self.decorations.get(&(id, member, kind)).copied()
    }

    /// The struct behind a pointer into a buffer, or into an array of buffers.
    fn block(&self, pointer: u32, class: u32) -> Option<u32> {
        let is_buffer = matches!(
            class,
            class::UNIFORM
                | class::STORAGE_BUFFER
                | class::PUSH_CONSTANT
                | class::SHADER_RECORD_BUFFER
                | class::PHYSICAL_STORAGE_BUFFER
        );
        let mut ty = *self.types.get(&pointer).filter(|_| is_buffer)?.1.get(1)?;
        loop {
            match *self.types.get(&ty)? {
                (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[element, ..]) => ty = element,
                (op, _) => return (op == op::TYPE_STRUCT).then_some(ty),
            }
        }
    }

    /// The bytes of a scalar, or of a vector's component, and the number of components.
    fn components(&self, ty: u32) -> (u64, u64) {
        match self.types.get(&ty) {
            Some(&(op::TYPE_VECTOR, &[component, count])) => {
                (self.components(component).0, count.into())
            }
            Some(&(op::TYPE_INT | op::TYPE_FLOAT, &[bits, ..])) => ((bits / 8).max(1).into(), 1),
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
        match self.types.get(&ty).copied() {
            Some((op::TYPE_MATRIX, &[column, columns])) => {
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
            Some((op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[element, ref length @ ..])) => {
                let stride = u64::from(self.decoration(ty, None, ARRAY_STRIDE).unwrap_or(0));
                let length = length.first().and_then(|it| self.constants.get(it)).copied();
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
            Some((op::TYPE_STRUCT, members)) => {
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
        let number = |module: &Self, index, kind| module.decoration(ty, Some(index), kind);
        let offsets = (0..).map(|index| (number(self, index, OFFSET).unwrap_or(0).into(), index));
        let mut members: Vec<((u64, u32), &u32)> = offsets.zip(members).collect();
        members.sort_unstable();
        let (mut whole, mut free) = (Layout { alignment: 1, size: 0 }, 0);
        for ((offset, index), &member) in members {
            let matrices = Matrices {
                stride: number(self, index, MATRIX_STRIDE).unwrap_or(0).into(),
                is_row_major: number(self, index, ROW_MAJOR).is_some(),
            };
            let layout = self.layout(member, start + offset, matrices, rules)?;
            let end = offset.saturating_add(layout.size);
            let (alignment, next) = match self.types.get(&member).map(|it| it.0) {
                Some(op::TYPE_VECTOR) if rules.is_relaxed => (self.components(member).0, end),
                Some(op::TYPE_VECTOR) => (layout.alignment, end),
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
