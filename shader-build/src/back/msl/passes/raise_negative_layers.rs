//! Samples the first layer of an array texture where the layer is negative. Metal takes the layer as
//! unsigned, and would sample the last.

use naga::{Arena, Expression, Handle, Literal, MathFunction, Module, Scalar, TypeInner};

use crate::ir::edit::known_range;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| {
        matches!(*it, Expression::ImageSample { array_index: Some(layer), .. }
            if may_be_negative(scope.module, &scope.function.expressions, layer, scope.ty(layer)))
    });
    program.replace_expressions_if(applies, |b, old| {
        let mut sample = old.clone();
        let Expression::ImageSample { array_index: Some(layer), .. } = &mut sample else {
            return None;
        };
        if may_be_negative(b.module, &b.function.expressions, *layer, b.ty(*layer)) {
            let zero = b.literal(Literal::I32(0));
            *layer = b.math(MathFunction::Max, &[*layer, zero]);
        }
        Some(b.add(sample))
    })
}

fn may_be_negative(
    module: &Module,
    arena: &Arena<Expression>,
    layer: Handle<Expression>,
    ty: &TypeInner,
) -> bool {
    ty.scalar() == Some(Scalar::I32)
        && known_range(module, arena, layer).is_none_or(|it| *it.start() < 0.0)
}

#[test]
fn only_a_signed_layer_is_raised() {
    let source = "fn f(t: texture_2d_array<f32>, s: sampler, p: vec2f, i: i32, u: u32) -> vec4f {
        return textureSampleLevel(t, s, p, i, 0) + textureSampleLevel(t, s, p, u, 0);
    }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("p, max(i, 0i), ") && text.contains("p, u, "), "{text}");
}
