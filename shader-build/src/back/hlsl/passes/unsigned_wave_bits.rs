//! Does a subgroup's `and`, `or` and `xor` on unsigned integers. HLSL has them for no others.

use std::collections::{HashMap, HashSet};

use naga::SubgroupOperation::{And, Or, Xor};
use naga::{Expression, Handle, Range, ScalarKind, Statement, Type, TypeInner};

use crate::ir::edit::{Builder, Rewrite, Value, rewrite, statements};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let mut wanted = HashSet::new();
    for (index, scope) in program.scopes().enumerate() {
        for (statement, _) in statements(&scope.function.body) {
            if let &Statement::SubgroupCollectiveOperation { op: And | Or | Xor, result, .. } =
                statement
                && scope.ty(result).scalar_kind() == Some(ScalarKind::Sint)
            {
                wanted.insert((index, result));
            }
        }
    }
    if wanted.is_empty() {
        return Ok(());
    }
    let mut pass = Unsigned { wanted, results: HashMap::new() };
    program.edit(|module, info| rewrite(module, info, &mut pass))
}

struct Unsigned {
    wanted: HashSet<(usize, Value)>,
    /// By its conversion back: an unsigned result and its type, until its statement is reached.
    results: HashMap<Value, (Value, Handle<Type>)>,
}

impl Rewrite for Unsigned {
    fn expression(&mut self, b: &mut Builder, old: &Expression) -> Option<Value> {
        let &Expression::SubgroupOperationResult { ty: signed } = old else { return None };
        self.wanted.get(&b.replaced())?;
        let mut inner = b.module.types[signed].inner.clone();
        if let TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. } = &mut inner {
            scalar.kind = ScalarKind::Uint;
        }
        let ty = b.add_type(inner);
        let result = b.add(Expression::SubgroupOperationResult { ty });
        let converted = b.add(Expression::Bitcast { expr: result, ty: signed });
        self.results.insert(converted, (result, ty));
        Some(converted)
    }

    fn statement(&mut self, b: &mut Builder, old: Statement) {
        match old {
            Statement::SubgroupCollectiveOperation {
                op,
                collective_op,
                argument,
                result: converted,
            } if let Some((result, ty)) = self.results.remove(&converted) => {
                let argument = b.add(Expression::Bitcast { expr: argument, ty });
                b.push(Statement::SubgroupCollectiveOperation {
                    op,
                    collective_op,
                    argument,
                    result,
                });
                b.push(Statement::Emit(Range::new_from_bounds(converted, converted)));
            }
            _ => b.push(old),
        }
    }
}

#[test]
fn the_operand_is_unsigned_and_the_result_is_signed_again() {
    let source = "fn f(x: vec2i) -> vec2i { return subgroupOr(x) + subgroupMax(x); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("subgroupOr(bitcast<vec2<u32>>(x))"), "{text}");
    assert!(text.contains("subgroupMax(x)"), "{text}");
}
