//! Writes `v.zxy[i]` as `v[uvec3(2, 0, 1)[i]]`. Mesa reads the first as `v[i]`, even by way of a
//! variable.

use naga::{Expression, Literal, Scalar, TypeInner};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.replace_expressions(|values, old| {
        let Expression::Access { mut base, mut index } = *old else { return None };
        matches!(values.arena[base], Expression::Swizzle { .. }).then_some(
            move |b: &mut Builder| {
                while let Expression::Swizzle { size, vector, pattern } =
                    b.function.expressions[base]
                {
                    let lanes = pattern[..size as usize]
                        .iter()
                        .map(|it| b.literal(Literal::U32(*it as u32)));
                    let lanes = lanes.collect();
                    let lanes = b.compose(TypeInner::Vector { size, scalar: Scalar::U32 }, lanes);
                    (base, index) = (vector, b.add(Expression::Access { base: lanes, index }));
                }
                b.add(Expression::Access { base, index })
            },
        )
    })
}

#[test]
fn the_index_goes_through_each_swizzle() {
    let source = "fn f(v: vec4f, i: u32) -> f32 { return v.wzy.yx[i]; }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("v[vec3<u32>(3u, 2u, 1u)[vec2<u32>(1u, 0u)[i]]]"), "{text}");
}
