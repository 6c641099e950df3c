//! Gives workgroup memory types with no offsets or strides, which Vulkan forbids there.
//!
//! naga lays every array and struct out, and a buffer may share the type. So each workgroup
//! pointer is turned to a bare twin of its type, and a whole array or struct that is loaded or
//! stored is taken apart and put together again as the other.

use std::collections::{HashMap, HashSet};

use super::{Edits, Instruction, instructions, op};

const WORKGROUP: u32 = 4;
/// The most values in one copy. An instruction can hold no more.
const MAX_COPIED: u32 = 65_000;

enum Aggregate<'a> {
    Array { element: u32, length_id: u32, length: u32 },
    Struct(&'a [u32]),
}

struct Twins<'a> {
    edits: Edits,
    aggregates: HashMap<u32, Aggregate<'a>>,
    twins: HashMap<u32, u32>,
}

pub fn unlay_workgroup_types(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let declarations = || instructions(words).take_while(|it| it.op != op::FUNCTION);
    if !declarations()
        .any(|it| matches!((it.op, it.operands), (op::TYPE_POINTER, [_, WORKGROUP, _])))
    {
        return Ok(());
    }
    let mut t =
        Twins { edits: Edits::new(words), aggregates: HashMap::new(), twins: HashMap::new() };
    let (mut constants, mut nulls) = (HashMap::new(), HashSet::new());
    // The laid-out pointee of each turned pointer type, and of each value of such a type.
    let mut pointees = HashMap::new();
    let mut first_function = None;
    for it in instructions(words) {
        match (it.op, it.operands) {
            (op::CONSTANT, &[_, id, value]) => _ = constants.insert(id, value),
            (op::CONSTANT_NULL, &[_, id]) => _ = nulls.insert(id),
            (op::TYPE_ARRAY, &[id, element, length_id]) => {
                let length = constants[&length_id];
                t.aggregates.insert(id, Aggregate::Array { element, length_id, length });
            }
            (op::TYPE_STRUCT, [id, members @ ..]) => {
                t.aggregates.insert(*id, Aggregate::Struct(members));
            }
            (op::TYPE_POINTER, &[id, WORKGROUP, ty]) if t.aggregates.contains_key(&ty) => {
                let twin = t.twin(&it, ty);
                t.edits.replace(&it, op::TYPE_POINTER, &[id, WORKGROUP, twin]);
                pointees.insert(id, ty);
            }
            (op::FUNCTION, _) => _ = first_function.get_or_insert(it),
            (op::VARIABLE | op::ACCESS_CHAIN | op::FUNCTION_PARAMETER, &[pointer, id, ..]) => {
                pointees.extend(pointees.get(&pointer).map(|&ty| (id, ty)));
            }
            (op::LOAD, &[ty, id, pointer, ..]) if pointees.contains_key(&pointer) => {
                let bare = t.edits.value(&it, op::LOAD, t.twins[&ty], &it.operands[2..]);
                let parts = t.convert_parts(&it, bare, ty, false, &mut 0)?;
                t.edits.replace(&it, op::COMPOSITE_CONSTRUCT, &[&[ty, id], &parts[..]].concat());
            }
            (op::STORE, &[pointer, value, ..]) if pointees.contains_key(&pointer) => {
                let ty = pointees[&pointer];
                let bare = match first_function.as_ref().filter(|_| nulls.contains(&value)) {
                    Some(place) => t.edits.value(place, op::CONSTANT_NULL, t.twins[&ty], &[]),
                    None => {
                        let parts = t.convert_parts(&it, value, ty, true, &mut 0)?;
                        t.edits.value(&it, op::COMPOSITE_CONSTRUCT, t.twins[&ty], &parts)
                    }
                };
                t.edits.replace(&it, op::STORE, &[&[pointer, bare], &it.operands[2..]].concat());
            }
            _ => {}
        }
    }
    let edits = t.edits;
    edits.apply(words);
    Ok(())
}

impl Twins<'_> {
    /// Declares the twin of `ty` before `place`. A scalar, vector or matrix is its own.
    fn twin(&mut self, place: &Instruction, ty: u32) -> u32 {
        if let Some(&twin) = self.twins.get(&ty) {
            return twin;
        }
        let twin = match self.aggregates.get(&ty) {
            None => return ty,
            Some(&Aggregate::Array { element, length_id, .. }) => {
                let element = self.twin(place, element);
                self.edits.ty(place, op::TYPE_ARRAY, &[element, length_id])
            }
            Some(&Aggregate::Struct(members)) => {
                let members: Vec<_> = members.iter().map(|&ty| self.twin(place, ty)).collect();
                self.edits.ty(place, op::TYPE_STRUCT, &members)
            }
        };
        self.twins.insert(ty, twin);
        twin
    }

    /// The members of `value`, each converted to its twin or, without `to_twin`, from it.
    fn convert_parts(
        &mut self,
        place: &Instruction,
        value: u32,
        ty: u32,
        to_twin: bool,
        copied: &mut u32,
    ) -> Result<Vec<u32>, &'static str> {
        let (types, count) = match self.aggregates[&ty] {
            Aggregate::Array { element, length, .. } => (vec![element], length),
            Aggregate::Struct(members) => (members.to_vec(), members.len() as u32),
        };
        *copied = copied.saturating_add(count);
        if *copied > MAX_COPIED {
            return Err("more than 65,000 values are copied to or from workgroup memory at once");
        }
        let parts = (0..count).zip(types.into_iter().cycle()).map(|(index, laid)| {
            let twin = self.twins.get(&laid).copied().unwrap_or(laid);
            let (from, to) = if to_twin { (laid, twin) } else { (twin, laid) };
            let part = self.edits.value(place, op::COMPOSITE_EXTRACT, from, &[value, index]);
            if from == to {
                return Ok(part);
            }
            let parts = self.convert_parts(place, part, laid, to_twin, copied)?;
            Ok(self.edits.value(place, op::COMPOSITE_CONSTRUCT, to, &parts))
        });
        parts.collect()
    }
}

#[test]
fn no_workgroup_pointer_leads_to_a_decorated_type() {
    let mut words = super::assemble(
        "struct Row { cells: array<f32, 2> }
         var<workgroup> near: array<Row, 3>;
         @group(0) @binding(0) var<storage, read_write> far: array<Row, 3>;
         @compute @workgroup_size(1) fn f() { near[1] = far[0]; far = near; }",
    );
    unlay_workgroup_types(&mut words).unwrap();
    let decorations =
        instructions(&words).filter(|it| matches!(it.op, op::DECORATE | op::MEMBER_DECORATE));
    let decorated: Vec<_> = decorations.map(|it| it.operands[0]).collect();
    let pointers =
        instructions(&words).filter(|it| it.op == op::TYPE_POINTER && it.operands[1] == WORKGROUP);
    assert_eq!(
        pointers.map(|it| decorated.contains(&it.operands[2])).collect::<Vec<_>>(),
        [false; 2]
    );
}
