//! Makes the sample mask the array that Vulkan wants. naga declares it as a scalar.

use std::collections::HashMap;

use super::{DECORATION_BUILT_IN, Edits, instructions, op};

const SAMPLE_MASK: u32 = 20;

pub fn array_sample_mask(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let declarations = instructions(words).take_while(|it| it.op != op::FUNCTION);
    let masks: Vec<u32> = declarations
        .filter_map(|it| match (it.op, it.operands) {
            (op::DECORATE, &[id, DECORATION_BUILT_IN, SAMPLE_MASK]) => Some(id),
            _ => None,
        })
        .collect();
    if masks.is_empty() {
        return Ok(());
    }
    let mut edits = Edits::new(words);
    let (mut pointees, mut elements) = (HashMap::new(), HashMap::new());
    for it in instructions(words) {
        match (it.op, it.operands) {
            (op::TYPE_POINTER, &[id, _, pointee]) => _ = pointees.insert(id, pointee),
            (op::VARIABLE, &[pointer, id, class, ..]) if masks.contains(&id) => {
                let scalar = pointees[&pointer];
                let [zero, one] = [0, 1].map(|n| edits.value(&it, op::CONSTANT, scalar, &[n]));
                let array = edits.ty(&it, op::TYPE_ARRAY, &[scalar, one]);
                let array_pointer = edits.ty(&it, op::TYPE_POINTER, &[class, array]);
                edits.replace(&it, op::VARIABLE, &[array_pointer, id, class]);
                elements.insert(id, (pointer, zero));
            }
            (op::LOAD, &[_, _, variable, ..]) | (op::STORE, &[variable, ..]) => {
                let Some(&(pointer, zero)) = elements.get(&variable) else { continue };
                let mut operands = it.operands.to_vec();
                operands[if it.op == op::LOAD { 2 } else { 0 }] =
                    edits.value(&it, op::ACCESS_CHAIN, pointer, &[variable, zero]);
                edits.replace(&it, it.op, &operands);
            }
            _ => {}
        }
    }
    edits.apply(words);
    Ok(())
}

#[test]
fn both_directions_go_through_element_zero() {
    let mut words = super::assemble(
        "@fragment fn f(@builtin(sample_mask) m: u32) -> @builtin(sample_mask) u32 { return m; }",
    );
    array_sample_mask(&mut words).unwrap();
    assert_eq!([op::TYPE_ARRAY, op::ACCESS_CHAIN].map(|op| super::count(&words, op)), [2, 2]);
}
