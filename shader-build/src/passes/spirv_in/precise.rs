//! Passes each result that must be computed as written through a [marked](Mark) variable.

use naga::{FastHashMap, ScalarKind};
use rspirv::spirv::{Decoration, GlslStd450Op, Op};

use super::module::{Edit, Module, Result, Type};
use crate::interface::Interface;
use crate::passes::marks::Mark;

pub fn mark(module: &mut Module, _: &Interface) -> Result {
    if !module.decorations.values().any(|all| all.has(Decoration::NoContraction)) {
        return Ok(());
    }
    let mut marked = Vec::new();
    module.each_function(|module, function| {
        let mut variables = FastHashMap::default();
        module.rewrite_function(function, |module, instruction| {
            let ty = instruction.ty;
            let is_float = matches!(module.ty(ty), Type::Matrix(..))
                || module.scalar(ty).kind == ScalarKind::Float;
            // DXC marks every `mad` as exact, and a fused operation has nothing left to contract.
            let is_free = instruction.extended() == Some(GlslStd450Op::Fma)
                || matches!(instruction.op, Op::Load | Op::CopyObject);
            if module.decoration(instruction.id, Decoration::NoContraction).is_none()
                || !is_float
                || is_free
            {
                return Ok(Edit::Keep);
            }
            let variable = *variables.entry(ty).or_insert_with(|| module.local(ty));
            module.store(variable, module.op(instruction.op, ty, &instruction.args));
            Ok(Edit::Replace(module.load(variable)))
        })?;
        marked.extend(variables.into_values());
        Ok(())
    })?;
    module.names.extend(marked.into_iter().map(|id| (id, Mark::Precise.put_on("value"))));
    Ok(())
}
