//! Passes each result that must be computed as written through a [marked](Mark) variable.

use naga::{FastHashMap, ScalarKind};
use rspirv::spirv::{Decoration, GlslStd450Op, Op};

use super::draft::{Draft, Edit, Instruction, Result, Type};
use super::read::Read;
use crate::ir::marks::Mark;

/// naga's reader keeps nothing of a local variable's id but its name, and no other name has a dot.
const IN_TRANSIT: &str = "precise.value";

pub fn mark(module: &mut Draft) -> Result {
    let is_fused = |it: &Instruction| it.extended() == Some(GlslStd450Op::Fma);
    let is_decorated = |module: &Draft, it: &Instruction| {
        module.decoration(it.id, Decoration::NoContraction).is_some()
    };
    // DXC decorates every fused operation and glslang none, so each counts once `precise` is in use.
    let is_in_use = module.says_precise
        || module.instructions().any(|it| is_decorated(module, it) && !is_fused(it));
    if !is_in_use {
        return Ok(());
    }
    let mut marked = Vec::new();
    module.each_function(|module, function| {
        let mut variables = FastHashMap::default();
        module.rewrite_function(function, &mut |module, instruction| {
            let ty = instruction.ty;
            let is_float = matches!(module.ty(ty), Type::Matrix(..))
                || module.scalar(ty).kind == ScalarKind::Float;
            let is_copy = matches!(instruction.op, Op::Load | Op::CopyObject);
            let is_exact = is_decorated(module, instruction) || is_fused(instruction);
            if !is_exact || !is_float || is_copy {
                return Ok(Edit::Keep);
            }
            let variable = *variables.entry(ty).or_insert_with(|| module.local(ty));
            module.store(variable, module.op(instruction.op, ty, &instruction.args));
            Ok(Edit::Replace(module.load(variable)))
        })?;
        marked.extend(variables.into_values());
        Ok(())
    })?;
    module.names.extend(marked.into_iter().map(|id| (id, IN_TRANSIT.to_owned())));
    Ok(())
}

/// Enters those variables in the table of marks.
pub fn record(read: &mut Read) {
    for (_, function) in read.ir.functions.iter_mut() {
        for (_, local, span) in function.local_variables.iter_mut_span() {
            if local.name.as_deref() == Some(IN_TRANSIT) {
                local.name = Some("precise_value".to_owned());
                read.marks.add(Mark::Precise, *span);
            }
        }
    }
}

#[test]
#[ignore = "needs glslang"]
fn each_step_goes_through_the_variable() {
    let source = "void main() { precise vec4 p = v * v + v; o = p; }";
    super::testing::check(mark as _, "frag", source, ["p = ((", "precise_value = ("]);
    super::testing::check(
        record as _,
        "frag",
        source,
        ["precise_u002e_value", "var precise_value"],
    );
}
