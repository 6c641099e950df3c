//! Writes 64-bit atomic loads and stores as read-modify-write operations, and subtraction as
//! addition. naga would use the 32-bit methods for the first, and write `--1` for the second.

use naga::{
    AtomicFunction, BinaryOperator, Expression, Literal, Module, Scalar, Statement, TypeInner,
};

use crate::ir::edit::{Builder, Rewrite, Value, rewrite};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    if !program.module().types.iter().any(|(_, ty)| wide(&ty.inner).is_some()) {
        return Ok(());
    }
    program.edit(|module, info| rewrite(module, info, &mut WideAtomics))
}

fn wide(ty: &TypeInner) -> Option<Scalar> {
    match *ty {
        TypeInner::Atomic(scalar @ Scalar { width: 8, .. }) => Some(scalar),
        _ => None,
    }
}

fn pointee(module: &Module, pointer: &TypeInner) -> Option<Scalar> {
    let &TypeInner::Pointer { base, .. } = pointer else { return None };
    wide(&module.types[base].inner)
}

fn modify(
    b: &mut Builder,
    pointer: Value,
    fun: AtomicFunction,
    value: Value,
    scalar: Scalar,
) -> Value {
    let ty = b.add_type(TypeInner::Scalar(scalar));
    let result = b.add(Expression::AtomicResult { ty, comparison: false });
    b.push(Statement::Atomic { pointer, fun, value, result: Some(result) });
    result
}

struct WideAtomics;

impl Rewrite for WideAtomics {
    fn expression(&mut self, b: &mut Builder, old: &Expression) -> Option<Value> {
        let &Expression::Load { pointer } = old else { return None };
        let scalar = pointee(b.module, b.ty(pointer))?;
        let zero = b.literal(Literal::zero(scalar)?);
        Some(modify(b, pointer, AtomicFunction::InclusiveOr, zero, scalar))
    }

    fn statement(&mut self, b: &mut Builder, old: Statement) {
        match old {
            Statement::Store { pointer, value }
                if let Some(scalar) = pointee(b.module, b.ty(pointer)) =>
            {
                modify(b, pointer, AtomicFunction::Exchange { compare: None }, value, scalar);
            }
            Statement::Atomic { pointer, fun: AtomicFunction::Subtract, value, result }
                if let Some(zero) = pointee(b.module, b.ty(pointer)).and_then(Literal::zero) =>
            {
                let zero = b.literal(zero);
                let value = b.binary(BinaryOperator::Subtract, zero, value);
                b.push(Statement::Atomic { pointer, fun: AtomicFunction::Add, value, result });
            }
            _ => b.push(old),
        }
    }
}

#[test]
fn a_load_and_a_store_are_operations() {
    let source = "@group(0) @binding(0) var<storage, read_write> a: atomic<u64>;
        fn f() { atomicStore(&a, atomicLoad(&a)); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("atomicOr((&a), 0lu)") && text.contains("atomicExchange("), "{text}");
}
