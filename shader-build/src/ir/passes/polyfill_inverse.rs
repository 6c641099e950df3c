//! Writes the inverse of a matrix as its adjugate over its determinant.

use std::collections::HashMap;

use naga::BinaryOperator::{Add, Divide, Multiply, Subtract};
use naga::{Expression, Literal, MathFunction, TypeInner, UnaryOperator, VectorSize};

use crate::ir::edit::{Builder, Value};
use crate::ir::{Program, Refusal};

pub fn polyfill_inverse(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Math { fun: MathFunction::Inverse, arg, .. } = *old else { return None };
        let TypeInner::Matrix { columns, scalar, .. } = *values.ty(arg) else { return None };
        let one = Literal::one(scalar)?;
        Some(move |b: &mut Builder| invert(b, arg, columns, one))
    })
}

fn invert(b: &mut Builder, matrix: Value, size: VectorSize, one: Literal) -> Value {
    let (ty, scalar) = (b.ty(matrix).clone(), one.scalar());
    let all = (1 << size as u32) - 1;
    let mut minors = Minors { matrix, known: HashMap::new() };
    let columns = (0..size as u32).map(|column| {
        let cofactors = (0..size as u32).map(|row| {
            // The adjugate is the transpose of the cofactors.
            let expr = minors.determinant(b, all & !(1 << row), all & !(1 << column));
            match (row + column) % 2 {
                0 => expr,
                _ => b.add(Expression::Unary { op: UnaryOperator::Negate, expr }),
            }
        });
        let cofactors = cofactors.collect();
        b.compose(TypeInner::Vector { size, scalar }, cofactors)
    });
    let columns = columns.collect();
    let adjugate = b.compose(ty, columns);
    let determinant = minors.determinant(b, all, all);
    let one = b.literal(one);
    let scale = b.binary(Divide, one, determinant);
    b.binary(Multiply, adjugate, scale)
}

/// The determinants of a matrix's square parts, each built once.
struct Minors {
    matrix: Value,
    known: HashMap<(u32, u32), Value>,
}

impl Minors {
    /// `columns` and `rows` have a bit for each one that is kept.
    fn determinant(&mut self, b: &mut Builder, columns: u32, rows: u32) -> Value {
        if let Some(&known) = self.known.get(&(columns, rows)) {
            return known;
        }
        let first = columns.trailing_zeros();
        let value = if columns.is_power_of_two() {
            let column = b.index(self.matrix, first);
            b.index(column, rows.trailing_zeros())
        } else {
            let mut sum = None;
            for (position, row) in (0..4).filter(|row| rows & (1 << row) != 0).enumerate() {
                let element = self.determinant(b, 1 << first, 1 << row);
                let minor = self.determinant(b, columns & !(1 << first), rows & !(1 << row));
                let term = b.binary(Multiply, element, minor);
                let op = if position % 2 == 0 { Add } else { Subtract };
                sum = Some(sum.map_or(term, |sum| b.binary(op, sum, term)));
            }
            sum.expect("a minor has as many rows as columns")
        };
        self.known.insert((columns, rows), value);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::edit::{apply_to, functions_mut};

    #[test]
    fn no_inverse_is_left() {
        for size in 2..=4 {
            let ty = format!("mat{size}x{size}f");
            let source = format!("fn f(m: {ty}) -> {ty} {{ return transpose(m); }}");
            let mut module = naga::front::wgsl::parse_str(&source).unwrap();
            for (_, expression) in functions_mut(&mut module).next().unwrap().expressions.iter_mut()
            {
                if let Expression::Math { fun, .. } = expression {
                    *fun = MathFunction::Inverse;
                }
            }
            let text = apply_to(&[polyfill_inverse], &module).unwrap();
            assert!(!text.contains("inverse") && text.contains("1f /"), "{text}");
        }
    }
}
