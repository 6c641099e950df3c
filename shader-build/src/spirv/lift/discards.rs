//! Ends every path through a function with a return, as the text languages demand.
//!
//! A discard becomes a call of a function that only discards, since naga allows nothing after one.

use rspirv::spirv::Op;

use super::draft::{Block, Draft, Edit, Function, Result, Type};

pub fn end_with_returns(module: &mut Draft) -> Result {
    let (discard, void) = (module.new_id(), module.intern(Type::Void));
    module.each_function(|module, function| {
        let result = function.result;
        let leave = || match result == void {
            true => module.statement(Op::Return, &[]),
            false => module.statement(Op::ReturnValue, &[module.zero(result)]),
        };
        module.rewrite_function(function, &mut |module, instruction| {
            match instruction.op {
                Op::Unreachable => leave(),
                Op::DemoteToHelperInvocation => drop(module.op(Op::FunctionCall, void, &[discard])),
                Op::Kill | Op::TerminateInvocation => {
                    // In WGSL, HLSL and MSL a discarded fragment runs on, so it is told to stop.
                    module.op(Op::FunctionCall, void, &[discard]);
                    leave();
                }
                _ => return Ok(Edit::Keep),
            }
            Ok(Edit::Remove)
        })
    })?;
    module.statement(Op::Kill, &[]);
    let blocks = vec![Block { label: module.new_id(), instructions: module.take_emitted() }];
    module.functions.push(Function { id: discard, result: void, blocks, ..Function::default() });
    module.names.insert(discard, "discard_fragment".to_owned());
    Ok(())
}

#[test]
#[ignore = "needs glslang"]
fn a_return_follows_a_discard() {
    let source = "float f() { if (v.x > 0) return v.x; discard; } void main() { o.x = f(); }";
    super::testing::check(
        end_with_returns as _,
        "frag",
        source,
        ["} discard; }", "discard_fragment(); return 0f;"],
    );
}
