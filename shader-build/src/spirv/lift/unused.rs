//! Drops the functions that no entry point calls, and the globals that the rest do not use.

use std::collections::BTreeSet;

use naga::FastHashMap;
use rspirv::spirv::StorageClass;

use super::draft::{Draft, Function, Id, Result};
use crate::sort;

pub fn remove(module: &mut Draft) -> Result {
    let by_id: FastHashMap<Id, &Function> =
        module.functions.iter().map(|function| (function.id, function)).collect();
    let mut pending: Vec<Id> = module.entry_points.iter().map(|entry| entry.function).collect();
    let mut used: BTreeSet<Id> = sort::tree(pending.iter().copied());
    while let Some(function) = pending.pop() {
        for instruction in by_id.get(&function).into_iter().flat_map(|f| f.instructions()) {
            for id in instruction.ids() {
                if let Some(global) = module.globals.get_mut(&id) {
                    global.line = global.line.or(instruction.line);
                    used.insert(id);
                } else if by_id.contains_key(&id) && used.insert(id) {
                    pending.push(id);
                }
            }
        }
    }
    for entry in &module.entry_points {
        used.extend(entry.varyings.iter().map(|varying| varying.global));
    }
    drop(by_id);
    module.functions.retain(|function| used.contains(&function.id));
    module.globals.retain(|id, global| {
        used.contains(id) || matches!(global.class, StorageClass::Input | StorageClass::Output)
    });
    Ok(())
}

#[test]
#[ignore = "needs glslang"]
fn a_function_that_nothing_calls_is_gone() {
    let source = "void main() { o = v; }";
    super::testing::check(remove as _, "frag", source, ["fn discard_fragment(", "fn main_body("]);
}
