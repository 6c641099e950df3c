//! Lets a member follow a row-major matrix within its last row, as Direct3D packs it.
//!
//! After `row_major float3x3`, a `float` lies at byte 44. SPIR-V gives such a matrix all of its three
//! strides, 48 bytes, so the two overlap there. An array of three vectors ends at byte 44 and is
//! indexed alike. So that is what the member becomes, and a matrix is made of it wherever it is read.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Decoration, Op};

use crate::sort::Sort;
use crate::spirv::module::{Defect, Edits, Id, Instruction, Module, Target};

pub fn declare_as_arrays(module: &Module, edits: &mut Edits) -> Result<(), Defect> {
    let mut overlapped = Vec::new();
    for structure in module.all(Op::TypeStruct) {
        let offsets = offsets(module, structure);
        for [(start, index), (next, _)] in offsets.array_windows() {
            let tail = tail(module, structure, *index).filter(|(_, end)| start + end > *next);
            overlapped.extend(tail.map(|(member, _)| member).filter(|it| !overlapped.contains(it)));
        }
    }
    if overlapped.is_empty() {
        return Ok(());
    }
    let mut pass = Pass { module, members: HashMap::new(), elements: HashMap::new() };
    let integer = pass.early_integer(edits)?;
    for member @ (structure, index) in overlapped {
        let (structure, index) = (module.get(structure)?, index.unwrap_or(0) as usize);
        let stride = module.decoration(member, Decoration::MatrixStride).unwrap_or(0);
        let ty =
            pass.array(edits, structure, module.operand(structure, index)?, stride, integer)?;
        edits.change(structure).args[index] = ty;
        pass.members.insert(member, ty);
    }
    for it in module.declarations() {
        if let Some((target, Decoration::MatrixStride | Decoration::ColMajor, _)) = it.decoration()
            && pass.members.contains_key(&target)
        {
            edits.remove(it);
        }
    }
    pass.mend_code(edits)
}

/// Each member's offset with its index, in order.
fn offsets(module: &Module, structure: &Instruction) -> Vec<(u64, usize)> {
    let offset =
        |at| Some((module.decoration(structure.member(at), Decoration::Offset)?.into(), at));
    let mut offsets: Vec<_> = (0..structure.args.len()).filter_map(offset).collect();
    offsets.order();
    offsets
}

/// The matrix that a member ends in, and how far from the member's start SPIR-V takes it to end.
fn tail(module: &Module, structure: &Instruction, index: usize) -> Option<(Target, u64)> {
    let (member, mut ty, mut start) =
        (structure.member(index), module.operand(structure, index).ok()?, 0);
    while ty.op == Op::TypeArray {
        let stride = module.decoration(ty.whole(), Decoration::ArrayStride)?;
        start += u64::from(stride) * u64::from(count(module, ty).ok()?.checked_sub(1)?);
        ty = module.operand(ty, 0).ok()?;
    }
    match ty.op {
        Op::TypeMatrix if module.has(member, Decoration::ColMajor) => Some((
            member,
            start + u64::from(ty.args[1] * module.decoration(member, Decoration::MatrixStride)?),
        )),
        Op::TypeStruct => {
            let (offset, last) = offsets(module, ty).pop()?;
            tail(module, ty, last).map(|(member, end)| (member, start + offset + end))
        }
        _ => None,
    }
}

/// The columns of a matrix, or the elements of an array.
fn count(module: &Module, ty: &Instruction) -> Result<u32, Defect> {
    if ty.op == Op::TypeMatrix { Ok(ty.args[1]) } else { literal(module, ty.args[1]) }
}

fn literal(module: &Module, id: Id) -> Result<u32, Defect> {
    let constant = Some(module.get(id)?).filter(|it| it.op == Op::Constant);
    constant.map(|it| it.args[0]).ok_or_else(|| format!("%{id} is no plain constant"))
}

struct Pass<'a> {
    module: &'a Module,
    /// The new type of each member that has one.
    members: HashMap<Target, Id>,
    /// The type of the elements of each new array.
    elements: HashMap<Id, Id>,
}

impl Pass<'_> {
    /// A type of integers for the new lengths, moved before every other type.
    fn early_integer(&self, edits: &mut Edits) -> Result<Id, Defect> {
        let mut declarations = self.module.declarations().iter();
        let first = declarations.find(|it| it.op.is_type()).ok_or("it has no types")?;
        let Some(known) = self.module.all(Op::TypeInt).find(|it| it.args[0] == 32) else {
            return Ok(edits.ty(first, Op::TypeInt, &[32, 0]));
        };
        edits.insert(first, known.clone());
        edits.remove(known);
        Ok(known.id)
    }

    /// The twin of `ty` that has an array in the place of its matrix.
    fn array(
        &mut self,
        edits: &mut Edits,
        before: &Instruction,
        ty: &Instruction,
        stride: u32,
        integer: Id,
    ) -> Result<Id, Defect> {
        let module = self.module;
        let (element, stride) = match module.decoration(ty.whole(), Decoration::ArrayStride) {
            Some(own) => (self.array(edits, before, module.operand(ty, 0)?, stride, integer)?, own),
            None => (ty.args[0], stride),
        };
        let length = edits.value(before, Op::Constant, integer, &[count(module, ty)?]);
        let array = edits.ty(before, Op::TypeArray, &[element, length]);
        let decorations = module.all(Op::MemberDecorate).next().ok_or("it has no offsets")?;
        edits.add(decorations, Op::Decorate, &[array, Decoration::ArrayStride as u32, stride]);
        self.elements.insert(array, element);
        Ok(array)
    }

    /// The type that these indices lead to now. Only a struct's index is asked for its value.
    fn walk(
        &self,
        mut ty: Id,
        indices: &[u32],
        value: impl Fn(u32) -> Result<u32, Defect>,
    ) -> Result<Id, Defect> {
        for &index in indices {
            ty = match self.elements.get(&ty) {
                Some(element) => *element,
                None => {
                    let old = self.module.get(ty)?;
                    let index = if old.op == Op::TypeStruct { value(index)? } else { 0 };
                    self.members
                        .get(&(ty, Some(index)))
                        .copied()
                        .unwrap_or(old.args[index as usize])
                }
            };
        }
        Ok(ty)
    }

    fn mend_code(&self, edits: &mut Edits) -> Result<(), Defect> {
        let module = self.module;
        let structs: HashSet<_> = self.members.keys().map(|(structure, _)| *structure).collect();
        // The pointers that now lead to an array, each with its type.
        let mut pointees = HashMap::new();
        for it in module.code() {
            let base = || module.operand(it, 0);
            let read = match it.op {
                Op::AccessChain | Op::InBoundsAccessChain => {
                    let start =
                        pointees.get(&it.args[0]).copied().unwrap_or(module.pointee(base()?)?.id);
                    let ty = self.walk(start, &it.args[1..], |id| literal(module, id))?;
                    if self.elements.contains_key(&ty) {
                        let class = module.get(it.ty)?.args[0];
                        let end = module.declarations().last().ok_or("it has no types")?;
                        edits.change(it).ty = edits.ty(end, Op::TypePointer, &[class, ty]);
                        pointees.insert(it.id, ty);
                    }
                    None
                }
                Op::Load => pointees.get(&it.args[0]).copied(),
                Op::CompositeExtract => Some(self.walk(base()?.ty, &it.args[1..], Ok)?),
                Op::CompositeConstruct | Op::CompositeInsert if !structs.contains(&it.ty) => None,
                op if matches!(
                    op,
                    Op::CompositeConstruct | Op::CompositeInsert | Op::CopyLogical
                ) || it.ids().any(|id| pointees.contains_key(&id)) =>
                {
                    return Err(
                        "a member lies in the last row of a row-major matrix that is copied whole"
                            .into(),
                    );
                }
                _ => None,
            };
            if let Some(ty) = read.filter(|ty| self.elements.contains_key(ty)) {
                let array = edits.value(it, it.op, ty, &it.args);
                let parts = self.parts(edits, it, array, ty, it.ty)?;
                edits.replace(it, Op::CompositeConstruct, &parts);
            }
        }
        Ok(())
    }

    /// The parts of `value`, which has the new type `ty`, as the parts of the old type `wanted`.
    fn parts(
        &self,
        edits: &mut Edits,
        before: &Instruction,
        value: Id,
        ty: Id,
        wanted: Id,
    ) -> Result<Vec<Id>, Defect> {
        let (wanted, element) = (self.module.get(wanted)?, self.elements[&ty]);
        let part = |index| {
            let part = edits.value(before, Op::CompositeExtract, element, &[value, index]);
            if wanted.op == Op::TypeMatrix {
                return Ok(part);
            }
            let parts = self.parts(edits, before, part, element, wanted.args[0])?;
            Ok(edits.value(before, Op::CompositeConstruct, wanted.args[0], &parts))
        };
        (0..count(self.module, wanted)?).map(part).collect()
    }
}
