//! Keeps an index into a binding array in range, where the array has a length.

use naga::{ArraySize, Expression, Literal, MathFunction, Module, Scalar, TypeInner};

use crate::ir::{Program, Refusal};

pub fn clamp_binding_indices(program: &mut Program) -> Result<(), Refusal> {
    let applies = program.find_expression(|scope, it| {
        matches!(*it, Expression::Access { base, .. } if length(scope.module, scope.ty(base)).is_some())
    });
    program.replace_expressions_if(applies, |b, old| {
        let &Expression::Access { base, index } = old else { return None };
        let last = length(b.module, b.ty(base))? - 1;
        // A negative index becomes a large one.
        let operands = [b.convert(index, Scalar::U32), b.literal(Literal::U32(last))];
        let index = b.math(MathFunction::Min, &operands);
        Some(b.add(Expression::Access { base, index }))
    })
}

fn length(module: &Module, ty: &TypeInner) -> Option<u32> {
    match *ty {
        TypeInner::Pointer { base, .. } => length(module, &module.types[base].inner),
        TypeInner::BindingArray { size: ArraySize::Constant(length), .. } => Some(length.get()),
        _ => None,
    }
}

#[test]
fn only_an_array_with_a_length_is_clamped() {
    let source = "enable wgpu_binding_array;
        @group(0) @binding(0) var few: binding_array<texture_2d<f32>, 4>;
        @group(0) @binding(1) var many: binding_array<texture_2d<f32>>;
        fn f(i: i32) -> vec2u { return textureDimensions(few[i]) + textureDimensions(many[i]); }";
    let text = crate::ir::edit::apply(&[clamp_binding_indices], source).unwrap();
    assert!(text.contains("few[min(u32(i), 3u)]") && text.contains("many[i]"), "{text}");
}
