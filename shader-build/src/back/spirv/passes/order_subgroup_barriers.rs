//! Makes a subgroup barrier order buffers and workgroup memory. naga names "subgroup memory",
//! which Vulkan does not have.

use super::{Edits, instructions, op};

const ACQUIRE_RELEASE: u32 = 0x8;
const SUBGROUP_MEMORY: u32 = 0x80;
const BUFFER_AND_WORKGROUP_MEMORY: u32 = 0x40 | 0x100;

pub fn order_subgroup_barriers(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let mut edits = Edits::new(words);
    // The constant may have other uses, so the barriers get a new one.
    let mut constants = Vec::new();
    for it in instructions(words) {
        match (it.op, it.operands) {
            (op::CONSTANT, &[ty, id, value]) if value == ACQUIRE_RELEASE | SUBGROUP_MEMORY => {
                constants.push((id, ty, it))
            }
            (op::FUNCTION, _) if constants.is_empty() => break,
            (op::CONTROL_BARRIER | op::MEMORY_BARRIER, [scopes @ .., semantics]) => {
                let Some((_, ty, place)) = constants.iter().find(|(id, ..)| id == semantics) else {
                    continue;
                };
                let semantics = edits.value(
                    place,
                    op::CONSTANT,
                    *ty,
                    &[ACQUIRE_RELEASE | BUFFER_AND_WORKGROUP_MEMORY],
                );
                edits.replace(&it, it.op, &[scopes, &[semantics]].concat());
            }
            _ => {}
        }
    }
    edits.apply(words);
    Ok(())
}

#[test]
fn the_barrier_names_real_memory() {
    let mut words = super::assemble("@compute @workgroup_size(1) fn f() { subgroupBarrier(); }");
    order_subgroup_barriers(&mut words).unwrap();
    let semantics =
        instructions(&words).find(|it| it.op == op::CONTROL_BARRIER).unwrap().operands[2];
    assert!(
        instructions(&words)
            .any(|it| it.op == op::CONSTANT && it.operands[1..] == [semantics, 0x148])
    );
}
