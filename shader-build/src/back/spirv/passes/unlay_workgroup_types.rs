//! Gives workgroup memory types with no offsets or strides, which Vulkan forbids there.
//!
//! naga lays every array and struct out, and a buffer may share the type. So each workgroup
//! pointer is turned to a bare twin of its type, and a whole array or struct that is loaded or
//! stored is taken apart and put together again as the other.

use std::collections::HashMap;

use rspirv::spirv::{Op, StorageClass};

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Id, Instruction, Module};

/// The most values in one copy. An instruction can hold no more.
const MAX_COPIED: u32 = 65_000;

struct Twins<'a, 'b> {
    module: &'a Module,
    edits: &'a mut Edits<'b>,
    twins: HashMap<Id, Id>,
}

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    let mut t = Twins { module, edits, twins: HashMap::new() };
    // The laid-out pointee of each turned pointer type, and of each value of such a type.
    let mut pointees = HashMap::new();
    for it in module.declarations() {
        if it.op == Op::TypePointer && it.class() == Some(StorageClass::Workgroup) {
            let twin = t.twin(it, it.args[1])?;
            if twin != it.args[1] {
                t.edits.change(it).args[1] = twin;
                pointees.insert(it.id, it.args[1]);
            }
        }
    }
    if pointees.is_empty() {
        return Ok(());
    }
    for it in module.instructions() {
        match (it.op, &it.args[..]) {
            (Op::Variable | Op::AccessChain | Op::FunctionParameter, _) => {
                pointees.extend(pointees.get(&it.ty).map(|&ty| (it.id, ty)));
            }
            (Op::Load, [pointer, ..]) if pointees.contains_key(pointer) => {
                let bare = t.edits.value(it, Op::Load, t.twins[&it.ty], &it.args);
                let parts = t.convert_parts(it, bare, it.ty, false, &mut 0)?;
                t.edits.replace(it, Op::CompositeConstruct, &parts);
            }
            (Op::Store, &[pointer, value, ..]) if let Some(&ty) = pointees.get(&pointer) => {
                t.edits.change(it).args[1] = if module.get(value)?.op == Op::ConstantNull {
                    t.edits.value(&module.code()[0], Op::ConstantNull, t.twins[&ty], &[])
                } else {
                    let parts = t.convert_parts(it, value, ty, true, &mut 0)?;
                    t.edits.value(it, Op::CompositeConstruct, t.twins[&ty], &parts)
                };
            }
            _ => {}
        }
    }
    Ok(())
}

impl Twins<'_, '_> {
    /// Declares the twin of `ty` before `place`. A scalar, vector or matrix is its own.
    fn twin(&mut self, place: &Instruction, ty: Id) -> Result<Id, Defect> {
        let mut bare = self.module.get(ty)?.clone();
        if matches!(bare.op, Op::TypeArray | Op::TypeStruct) && !self.twins.contains_key(&ty) {
            for part in &mut bare.args {
                *part = self.twin(place, *part)?;
            }
            self.twins.insert(ty, self.edits.ty(place, bare.op, &bare.args));
        }
        Ok(*self.twins.get(&ty).unwrap_or(&ty))
    }

    /// The members of `value`, each converted to its twin or, without `to_twin`, from it.
    fn convert_parts(
        &mut self,
        place: &Instruction,
        value: Id,
        ty: Id,
        to_twin: bool,
        copied: &mut u32,
    ) -> Result<Vec<Id>, Defect> {
        let ty = self.module.get(ty)?;
        let (types, count) = match ty.op {
            Op::TypeArray => (&ty.args[..1], self.module.operand(ty, 1)?.args[0]),
            _ => (&ty.args[..], ty.args.len() as u32),
        };
        *copied = copied.saturating_add(count);
        if *copied > MAX_COPIED {
            return Err(
                "more than 65,000 values are copied to or from workgroup memory at once".into()
            );
        }
        let parts = (0..count).zip(types.iter().cycle()).map(|(index, &laid)| {
            let twin = self.twins.get(&laid).copied().unwrap_or(laid);
            let (from, to) = if to_twin { (laid, twin) } else { (twin, laid) };
            let part = self.edits.value(place, Op::CompositeExtract, from, &[value, index]);
            if from == to {
                return Ok(part);
            }
            let parts = self.convert_parts(place, part, laid, to_twin, copied)?;
            Ok(self.edits.value(place, Op::CompositeConstruct, to, &parts))
        });
        parts.collect()
    }
}

#[test]
fn no_workgroup_pointer_leads_to_a_decorated_type() {
    let source = "struct Row { cells: array<f32, 2> }
        var<workgroup> near: array<Row, 3>;
        @group(0) @binding(0) var<storage, read_write> far: array<Row, 3>;
        @compute @workgroup_size(1) fn f() { near[1] = far[0]; far = near; }";
    let laid_out = super::testing::facts(run, source, |module| {
        let decorations = || module.instructions().iter().filter_map(Instruction::decoration);
        let pointers =
            module.all(Op::TypePointer).filter(|it| it.class() == Some(StorageClass::Workgroup));
        pointers.filter(|it| decorations().any(|((id, _), ..)| id == it.args[1])).count()
    });
    assert_eq!(laid_out, [2, 0]);
}
