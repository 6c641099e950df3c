//! Lets a discarded invocation go on as a helper, where a derivative still needs its values.
//!
//! WGSL and HLSL promise that. SPIR-V's `OpKill` and GLSL's `discard` end the invocation, and its
//! neighbours then take their derivatives from stale values. So such a discard only sets a flag,
//! which holds back every write to a buffer or a texture, and the invocation ends where its entry
//! point returns. A discard that no derivative can follow stays as it is, since ending is cheaper,
//! unless it is in a loop's `continuing` block, which SPIR-V lets nothing leave.

use std::collections::HashMap;

use naga::{
    AddressSpace, AtomicFunction, Block, Expression, Function, GlobalVariable, Handle, Literal,
    MemoryDecorations, Range, Scalar, Span, Statement, Type, TypeInner, UnaryOperator,
};

use crate::ir::discards::{Plan, plan};
use crate::ir::edit::{Builder, Rewrite, Value, functions_mut, rewrite};
use crate::ir::marks::Mark;
use crate::ir::{Program, Refusal};

pub fn demote_discards(program: &mut Program) -> Result<(), Refusal> {
    let Some(plans) = plan(program) else { return Ok(()) };
    let functions = &program.module().functions;
    let texel_results =
        [Mark::Returned, Mark::Exchanged, Mark::Compared].into_iter().flat_map(|mark| {
            let marked = program.marks.on(mark, functions);
            marked.filter_map(move |it| Some((it, (mark, functions[it].result.as_ref()?.ty))))
        });
    let texel_results = texel_results.collect();
    program.edit(|module, info| {
        let ty = Type { name: None, inner: TypeInner::Scalar(Scalar::BOOL) };
        let flag = GlobalVariable {
            name: Some("is_discarded".to_owned()),
            space: AddressSpace::Private,
            binding: None,
            ty: module.types.insert(ty, Span::UNDEFINED),
            init: None,
            memory_decorations: MemoryDecorations::empty(),
        };
        let flag = module.global_variables.append(flag, Span::UNDEFINED);
        for (function, plan) in functions_mut(module).zip(&plans) {
            if plan.demotes {
                end_with_return(function);
            }
        }
        let functions = module.functions.len();
        let results = HashMap::new();
        rewrite(module, info, &mut Demote { plans, functions, flag, texel_results, results });
    })
}

/// The last statement may be a discard that no longer ends the function.
fn end_with_return(function: &mut Function) {
    if !matches!(function.body.last(), Some(Statement::Return { .. })) {
        let zero = function.result.as_ref().map(|result| Expression::ZeroValue(result.ty));
        let value = zero.map(|zero| function.expressions.append(zero, Span::UNDEFINED));
        function.body.push(Statement::Return { value }, Span::UNDEFINED);
    }
}

struct Demote {
    plans: Vec<Plan>,
    /// How many of the plans are not of entry points.
    functions: usize,
    flag: Handle<GlobalVariable>,
    /// The functions whose calls stand for the result of the texel atomic just before them.
    texel_results: HashMap<Handle<Function>, (Mark, Handle<Type>)>,
    /// By the load that stands for it: an atomic's result, and the variable that carries it out of
    /// its `if`.
    results: HashMap<Value, (Value, Value)>,
}

impl Demote {
    fn is_discarded(&self, b: &mut Builder) -> Value {
        let pointer = b.add(Expression::GlobalVariable(self.flag));
        b.add(Expression::Load { pointer })
    }

    fn unless_discarded(&self, b: &mut Builder, body: Vec<Statement>) {
        let expr = self.is_discarded(b);
        let condition = b.add(Expression::Unary { op: UnaryOperator::LogicalNot, expr });
        b.push(Statement::If { condition, accept: Block::from_vec(body), reject: Block::new() });
    }
}

impl Rewrite for Demote {
    fn expression(&mut self, b: &mut Builder, old: &Expression) -> Option<Value> {
        let ty = match *old {
            Expression::AtomicResult { ty, .. } => ty,
            Expression::CallResult(function) => self.texel_results.get(&function)?.1,
            _ => return None,
        };
        if !self.plans[b.scope()].is_guarded {
            return None;
        }
        let (pointer, result) = (b.local(ty), b.add(old.clone()));
        let load = b.add(Expression::Load { pointer });
        self.results.insert(load, (result, pointer));
        Some(load)
    }

    fn statement(&mut self, b: &mut Builder, old: Statement) {
        let plan = &mut self.plans[b.scope()];
        let is_demoted = matches!(old, Statement::Kill) && plan.discards.pop() == Some(true);
        let is_in_buffer =
            |pointer| matches!(b.ty(pointer).pointer_space(), Some(AddressSpace::Storage { .. }));
        match old {
            _ if !plan.is_guarded => b.push(old),
            Statement::Kill if is_demoted => {
                let pointer = b.add(Expression::GlobalVariable(self.flag));
                let value = b.literal(Literal::Bool(true));
                b.push(Statement::Store { pointer, value });
            }
            Statement::Return { .. } if b.scope() >= self.functions => {
                let condition = self.is_discarded(b);
                let accept = Block::from_vec(vec![Statement::Kill]);
                b.push(Statement::If { condition, accept, reject: Block::new() });
                b.push(old);
            }
            Statement::Store { pointer, .. } if is_in_buffer(pointer) => {
                self.unless_discarded(b, vec![old]);
            }
            Statement::Atomic { pointer, fun, value, result: Some(load) } => {
                let (result, kept) = self.results[&load];
                // A helper must leave a loop that retries until its exchange succeeds.
                if let AtomicFunction::Exchange { compare: Some(_) } = fun {
                    let (pointer, value) = (b.index(kept, 1), b.literal(Literal::Bool(true)));
                    b.push(Statement::Store { pointer, value });
                }
                let atomic = Statement::Atomic { pointer, fun, value, result: Some(result) };
                let keep = Statement::Store { pointer: kept, value: result };
                self.unless_discarded(b, vec![atomic, keep]);
                b.push(Statement::Emit(Range::new_from_bounds(load, load)));
            }
            Statement::Call { function, arguments, result: Some(load) }
                if self.texel_results.contains_key(&function) =>
            {
                let (result, kept) = self.results[&load];
                // The two become one statement, so the call joins the atomic in its `if`.
                let mut guarded = b.pop();
                if self.texel_results[&function].0 == Mark::Compared {
                    b.push(Statement::Store { pointer: kept, value: arguments[0] });
                }
                if let Some(Statement::If { accept, .. }) = &mut guarded {
                    let call = Statement::Call { function, arguments, result: Some(result) };
                    let keep = Statement::Store { pointer: kept, value: result };
                    accept.extend_block(Block::from_vec(vec![call, keep]));
                }
                guarded.into_iter().for_each(|it| b.push(it));
                b.push(Statement::Emit(Range::new_from_bounds(load, load)));
            }
            Statement::Atomic { .. }
            | Statement::ImageStore { .. }
            | Statement::ImageAtomic { .. } => self.unless_discarded(b, vec![old]),
            _ => b.push(old),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::demote_discards;
    use crate::ir::edit::apply;

    fn is_demoted(body: &str) -> bool {
        let source = format!(
            "fn cut(x: f32) {{ if x < 0 {{ discard; }} }}
             fn slope(x: f32) -> f32 {{ return dpdx(x); }}
             @fragment fn main(@location(0) x: f32) {{ var y = x; {body} }}"
        );
        apply(&[demote_discards], &source).unwrap().contains("is_discarded = true")
    }

    #[test]
    fn only_a_discard_that_a_derivative_can_follow_changes() {
        assert!(is_demoted("if x < 0 { discard; } y = dpdx(x);"));
        assert!(is_demoted("cut(x); y = slope(x);"));
        assert!(is_demoted("for (var i = 0; i < 2; i++) { y = fwidth(y); cut(y); }"));
        assert!(is_demoted("switch 1 { default { cut(x); break; } } y = slope(x);"));
        assert!(is_demoted("loop { continuing { if y < 0 { discard; } break if y < 1; } }"));
        assert!(!is_demoted("y = slope(x); cut(y);"));
        assert!(!is_demoted("if x < 0 { discard; return; } y = dpdx(x);"));
    }
}
