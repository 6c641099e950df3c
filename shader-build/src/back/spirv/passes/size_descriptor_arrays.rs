//! Gives a length to each binding array that has none, so that the module needs no capability for
//! such arrays.

use std::collections::{HashMap, HashSet};

use naga::back::spv::Capability;

use super::{Edits, instructions, op};

pub fn size_descriptor_arrays(words: &mut Vec<u32>, length: u32) {
    let declarations = || instructions(words).take_while(|it| it.op != op::FUNCTION);
    let wanted = [Capability::RuntimeDescriptorArray as u32];
    let capabilities = declarations().filter(|it| it.op == op::CAPABILITY && it.operands == wanted);
    let mut edits = Edits::new(words);
    capabilities.for_each(|it| edits.remove(&it));

    // A buffer's own array is always inside a block, so no variable has that type.
    let (mut pointees, mut held) = (HashMap::new(), HashSet::<u32>::new());
    for it in declarations() {
        match (it.op, it.operands) {
            (op::TYPE_POINTER, &[id, _, to]) => _ = pointees.insert(id, to),
            (op::VARIABLE, [ty, ..]) => held.extend(pointees.get(ty)),
            _ => {}
        }
    }
    let is_uint = |op, operands: &[u32]| op == op::TYPE_INT && matches!(operands, [_, 32, 0]);
    let (mut uint, mut constant) = (None, None);
    for it in declarations() {
        match (it.op, it.operands) {
            (op, &[id, ..]) if is_uint(op, it.operands) => match uint {
                // It has moved up, to before the first array.
                Some(_) => edits.remove(&it),
                None => uint = Some(id),
            },
            (op::TYPE_RUNTIME_ARRAY, &[id, element]) if held.contains(&id) => {
                let uint = *uint.get_or_insert_with(|| {
                    let later = declarations().find(|it| is_uint(it.op, it.operands));
                    let id = later.map_or_else(|| edits.id(), |it| it.operands[0]);
                    edits.before(&it, op::TYPE_INT, &[id, 32, 0]);
                    id
                });
                let length = *constant
                    .get_or_insert_with(|| edits.value(&it, op::CONSTANT, uint, &[length]));
                edits.replace(&it, op::TYPE_ARRAY, &[id, element, length]);
            }
            _ => {}
        }
    }
    edits.apply(words);
}

#[test]
fn a_binding_array_gets_the_length_and_a_buffer_keeps_none() {
    let mut words = super::assemble(
        "enable wgpu_binding_array;
         @group(0) @binding(0) var all: binding_array<texture_2d<f32>>;
         @group(0) @binding(1) var<storage> at: array<vec2u>;
         @fragment fn f() -> @location(0) vec4f { return textureLoad(all[1], at[0], 0); }",
    );
    size_descriptor_arrays(&mut words, 77);
    let arrays = [op::TYPE_ARRAY, op::TYPE_RUNTIME_ARRAY].map(|op| super::count(&words, op));
    assert_eq!(arrays, [1, 1]);
    assert!(instructions(&words).any(|it| it.op == op::CONSTANT && it.operands[2] == 77));
}
