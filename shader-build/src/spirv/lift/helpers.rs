//! Declares the helper functions that were called, each with a body that only returns zero.

use rspirv::spirv::Op;

use super::draft::{Block, Draft, Function, Helper, Id, Purpose, Result};
use crate::sort::Sort;

/// Calls the helper for this purpose and these types.
pub fn call(module: &Draft, purpose: Purpose, result: Id, args: &[Id]) -> Id {
    let types: Vec<Id> =
        [result].into_iter().chain(args.iter().map(|&it| module.type_of(it))).collect();
    let mut helpers = module.helpers.borrow_mut();
    let known = helpers.iter().find(|it| it.purpose == purpose && it.types == types);
    let id = known.map(|helper| helper.id).unwrap_or_else(|| {
        let id = module.new_id();
        helpers.push(Helper { id, purpose, types, line: module.line.get() });
        id
    });
    module.op(Op::FunctionCall, result, &[&[id], args].concat())
}

pub fn declare(module: &mut Draft) -> Result {
    module.helpers.get_mut().order_by_key(|it| matches!(it.purpose, Purpose::Texel(_)));
    for &Helper { id, ref types, line, .. } in module.helpers.borrow().iter() {
        module.line.set(line);
        module.statement(Op::ReturnValue, &[module.zero(types[0])]);
        let blocks = vec![Block { label: module.new_id(), instructions: module.take_emitted() }];
        let parameters: Vec<Id> = types[1..].iter().map(|_| module.new_id()).collect();
        parameters.iter().zip(&types[1..]).for_each(|(&id, &ty)| module.set_type_of(id, ty));
        module.functions.push(Function {
            id,
            result: types[0],
            parameters,
            locals: vec![],
            blocks,
        });
    }
    Ok(())
}

#[test]
#[ignore = "needs glslang"]
fn a_helper_that_is_called_exists() {
    let source = "layout(binding = 0) uniform texture2D t[2];
        void main() { o = texelFetch(t[1], i.xy, 0); }";
    super::testing::check(declare as _, "frag", source, ["malformed", "textureLoad(t[1i], "]);
}
