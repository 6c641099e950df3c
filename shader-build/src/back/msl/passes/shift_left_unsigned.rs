//! Shifts a signed number left as an unsigned one. The C++ of Metal leaves it undefined to shift a
//! negative number, or a bit past the sign.

use naga::BinaryOperator::ShiftLeft;
use naga::{Expression, Scalar, ScalarKind};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Binary { op: ShiftLeft, left, right } = *old else { return None };
        let signed = values.ty(left).scalar().filter(|it| it.kind == ScalarKind::Sint)?;
        Some(move |b: &mut Builder| {
            let unsigned = b.convert(left, Scalar { kind: ScalarKind::Uint, ..signed });
            let shifted = b.binary(ShiftLeft, unsigned, right);
            b.convert(shifted, signed)
        })
    })
}

#[test]
fn a_shift_to_the_right_keeps_its_sign() {
    let source = "fn f(a: i32) -> i32 { return (a << 2) + (a >> 2); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("i32((u32(a) << 2u)) + (a >> 2u)"), "{text}");
}
