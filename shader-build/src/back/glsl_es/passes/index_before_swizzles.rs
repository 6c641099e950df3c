//! Writes `v.zxy[i]` as `v[uvec3(2, 0, 1)[i]]`. Mesa reads the first as `v[i]`, even by way of a
//! variable. It crashes at `vec2(x)[i]`, which it takes for a swizzle too, so that becomes `x`.

use naga::{Expression, Literal, Scalar, TypeInner};

use crate::ir::edit::{Builder, Value, Values};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Access { base, mut index } = *old else { return None };
        let mut base = unconverted(values, base);
        let applies =
            matches!(values.arena[base], Expression::Swizzle { .. } | Expression::Splat { .. });
        applies.then_some(move |b: &mut Builder| {
            while let Expression::Swizzle { size, vector, pattern } = b.function.expressions[base] {
                let lanes =
                    pattern[..size as usize].iter().map(|it| b.literal(Literal::U32(*it as u32)));
                let lanes = lanes.collect();
                let lanes = b.compose(TypeInner::Vector { size, scalar: Scalar::U32 }, lanes);
                index = b.add(Expression::Access { base: lanes, index });
                base = unconverted(b.values(), vector);
            }
            match (&b.function.expressions[base], b.ty(base).scalar()) {
                (&Expression::Splat { value, .. }, Some(scalar)) => b.convert(value, scalar),
                _ => b.add(Expression::Access { base, index }),
            }
        })
    })
}

/// Without the conversions to the type that it has already, which Mesa drops.
fn unconverted(values: Values, mut value: Value) -> Value {
    while let Expression::As { expr, .. } = values.arena[value]
        && values.ty(expr) == values.ty(value)
    {
        value = expr;
    }
    value
}

#[test]
fn the_index_goes_through_each_swizzle() {
    let source = "fn f(v: vec4f, i: u32) -> f32 { return v.wzy.yx[i]; }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("v[vec3<u32>(3u, 2u, 1u)[vec2<u32>(1u, 0u)[i]]]"), "{text}");
}
