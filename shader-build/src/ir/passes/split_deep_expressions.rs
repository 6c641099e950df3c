//! Gives a variable to parts of a deeply nested expression, such as the sum of an unrolled loop.
//!
//! naga's writers put each operation in brackets, and recurse to do so. Chrome reads 128 levels,
//! with those of the blocks round them, and the compilers that are built on clang read 256.

use naga::{Expression, TypeInner};

use crate::ir::edit::{Scope, Value, expression_operands};
use crate::ir::{Program, Refusal};

/// An operation can take several levels, as `-(a)` does in Chrome.
const MAX_DEPTH: u32 = 32;

pub fn split_deep_expressions(program: &mut Program) -> Result<(), Refusal> {
    program.name_values("partial", deep_values)
}

fn deep_values(scope @ Scope { function, info, .. }: Scope) -> Vec<Value> {
    // For each value, how many operations are nested where it is used.
    let (mut depths, mut deep) = (Vec::new(), Vec::new());
    for (value, expression) in function.expressions.iter() {
        let mut depth = 0;
        expression_operands(&mut expression.clone(), |it| {
            depth = depth.max(depths[it.index()] + 1);
        });
        let uses = info[value].ref_count;
        let is_named =
            uses >= expression.bake_ref_count() || function.named_expressions.contains_key(&value);
        let is_access =
            matches!(expression, Expression::Access { .. } | Expression::AccessIndex { .. });
        let is_numeric = matches!(
            scope.ty(value),
            TypeInner::Scalar(_) | TypeInner::Vector { .. } | TypeInner::Matrix { .. }
        );
        let needs_name = depth >= MAX_DEPTH && uses > 0 && !is_named && is_numeric && !is_access;
        deep.extend(needs_name.then_some(value));
        depths.push(if is_named || needs_name { 0 } else { depth });
    }
    deep
}

#[test]
fn only_a_long_sum_is_split() {
    let variables = |operators: usize| {
        let source = format!("fn f(a: f32) -> f32 {{ return a{}; }}", " + a".repeat(operators));
        let text = crate::ir::edit::apply(&[split_deep_expressions], &source).unwrap();
        text.matches("let partial").count()
    };
    assert_eq!([31, 33, 70].map(variables), [0, 1, 2]);
}
