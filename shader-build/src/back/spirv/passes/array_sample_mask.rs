//! Makes the sample mask the array that Vulkan wants. naga declares it as a scalar.

use std::collections::HashMap;

use rspirv::spirv::{BuiltIn, Op};

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Instruction, Module};

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    let built_ins = module.declarations().iter().filter_map(Instruction::built_in);
    let masks: Vec<_> = built_ins.filter(|it| it.1 == BuiltIn::SampleMask).map(|it| it.0).collect();
    if masks.is_empty() {
        return Ok(());
    }
    let mut elements = HashMap::new();
    for it in module.instructions() {
        if it.op == Op::Variable && masks.contains(&it.whole()) {
            let (scalar, class) = (module.pointee(it)?.id, it.args[0]);
            let [zero, one] = [0, 1].map(|n| edits.value(it, Op::Constant, scalar, &[n]));
            let array = edits.ty(it, Op::TypeArray, &[scalar, one]);
            let pointer = edits.ty(it, Op::TypePointer, &[class, array]);
            *edits.change(it) = Instruction::new(it.op, pointer, it.id, &[class]);
            elements.insert(it.id, (it.ty, zero));
        } else if let Op::Load | Op::Store = it.op
            && let Some(&(pointer, zero)) = elements.get(&it.args[0])
        {
            edits.change(it).args[0] =
                edits.value(it, Op::AccessChain, pointer, &[it.args[0], zero]);
        }
    }
    Ok(())
}

#[test]
fn both_directions_go_through_element_zero() {
    use super::testing::{count, facts};
    let source =
        "@fragment fn f(@builtin(sample_mask) m: u32) -> @builtin(sample_mask) u32 { return m; }";
    assert_eq!(facts(run, source, count(Op::TypeArray)), [0, 2]);
    assert_eq!(facts(run, source, count(Op::AccessChain)), [0, 2]);
}
