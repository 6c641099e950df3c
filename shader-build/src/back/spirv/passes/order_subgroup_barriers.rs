//! Makes a subgroup barrier order buffers and workgroup memory. naga names "subgroup memory",
//! which Vulkan does not have.

use rspirv::spirv::{MemorySemantics as Memory, Op};

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Module};

const GIVEN: Memory = Memory::ACQUIRE_RELEASE.union(Memory::SUBGROUP_MEMORY);
const WANTED: Memory =
    Memory::ACQUIRE_RELEASE.union(Memory::UNIFORM_MEMORY).union(Memory::WORKGROUP_MEMORY);

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    for it in
        module.code().iter().filter(|it| matches!(it.op, Op::ControlBarrier | Op::MemoryBarrier))
    {
        let last = it.args.len() - 1;
        let given = module.operand(it, last)?;
        if given.op == Op::Constant && given.args == [GIVEN.bits()] {
            // The constant may have other uses, so the barrier gets a new one.
            edits.change(it).args[last] = edits.value(given, given.op, given.ty, &[WANTED.bits()]);
        }
    }
    Ok(())
}

#[test]
fn the_barrier_names_real_memory() {
    let source = "@compute @workgroup_size(1) fn f() { subgroupBarrier(); }";
    let semantics =
        |it: &Module| it.operand(it.all(Op::ControlBarrier).next().unwrap(), 2).unwrap().args[0];
    assert_eq!(super::testing::facts(run, source, semantics), [0x88, 0x148]);
}
