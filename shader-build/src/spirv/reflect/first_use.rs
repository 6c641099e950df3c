//! The line that first needs a capability, for an error.

use std::collections::HashSet;

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Op};

use crate::spirv::check::by_grammar;
use crate::spirv::module::{Id, Module};

/// The file and line of the first instruction that needs `capability`, itself or through the declarations
/// that it uses.
pub fn first_use(module: &Module, capability: Capability) -> Option<(Id, u32)> {
    // A built-in value may be one member of a block, whose others need nothing.
    let (mut needy, mut is_in_function) = (HashSet::new(), false);
    for (it, parsed) in module.instructions().iter().zip(by_grammar(module).ok()?) {
        let mut of_operands = parsed.operands.iter().flat_map(Operand::required_capabilities);
        let needs = parsed.class.capabilities.contains(&capability)
            || of_operands.any(|it| it == capability);
        let member = || {
            let block = module.pointee(module.operand(it, 0).ok()?).ok()?;
            let index = module.operand(it, 1).ok().filter(|index| index.op == Op::Constant)?;
            Some(block.member(index.args[0] as usize))
        };
        let used = parsed.operands.iter().filter_map(Operand::id_ref_any).chain(parsed.result_type);
        let member = (it.op == Op::AccessChain).then(member).flatten();
        if it.op == Op::Function {
            is_in_function = true;
        } else if let Some((target, ..)) = it.decoration() {
            needy.extend(needs.then_some(target));
        } else if needs || used.map(|id| (id, None)).chain(member).any(|it| needy.contains(&it)) {
            if is_in_function {
                return it.line;
            }
            needy.insert(it.whole());
        }
    }
    None
}
