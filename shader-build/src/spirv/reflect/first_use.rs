//! The line that first needs a capability, for an error.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Op};

use super::module::{Module, id, ids, literal};

/// The number that the last `OpLine` has before the first instruction that needs `capability`,
/// itself or through the declarations that it uses.
pub fn first_use(module: &Module, capability: Capability) -> Option<u32> {
    let needs = |it: &Instruction| {
        let of_operands = it.operands.iter().flat_map(Operand::required_capabilities);
        it.class.capabilities.iter().copied().chain(of_operands).any(|it| it == capability)
    };
    // A built-in value may be one member of a block, whose others need nothing.
    let (mut needy, mut members) = (HashSet::new(), HashSet::new());
    let (mut line, mut is_in_function) = (None, false);
    for it in &module.instructions {
        match (it.class.opcode, &it.operands[..]) {
            (Op::Line, [_, number, ..]) => line = literal(number),
            (Op::Function, _) => is_in_function = true,
            (Op::Decorate, [Operand::IdRef(target), ..]) if needs(it) => _ = needy.insert(*target),
            (Op::MemberDecorate, [Operand::IdRef(target), index, ..]) if needs(it) => {
                members.extend(literal(index).map(|index| (*target, i64::from(index))));
            }
            (Op::AccessChain, [Operand::IdRef(base), Operand::IdRef(index), ..])
                if let Ok(block) = module.get(*base).and_then(|base| module.pointee(base))
                    && let Some(&index) = module.integers.get(index)
                    && members.contains(&(id(block), index)) =>
            {
                return line;
            }
            _ if needs(it) || ids(it).chain(it.result_type).any(|id| needy.contains(&id)) => {
                if is_in_function {
                    return line;
                }
                needy.extend(it.result_id);
            }
            _ => {}
        }
    }
    None
}
