//! Does `modf` and `frexp` of 16-bit floats in 32 bits, where the result is the same. naga's
//! helpers for them take only `float`, and its 16-bit exponent is invalid in SPIR-V.

use naga::MathFunction::{Frexp, Modf};
use naga::{Expression, PredeclaredType, Scalar};

use crate::ir::edit::Builder;
use crate::ir::{Program, Refusal};

pub fn widen_half_decomposition(program: &mut Program) -> Result<(), Refusal> {
    if !program.module().special_types.predeclared_types.keys().any(is_half) {
        return Ok(());
    }
    program.replace_expressions(|values, old| {
        let Expression::Math { fun: fun @ (Modf | Frexp), arg, .. } = *old else { return None };
        let (size, Scalar::F16) = values.shape(arg)? else { return None };
        Some(move |b: &mut Builder| {
            let [ty, _] = [Scalar::F16, Scalar::F32].map(|scalar| {
                b.module.generate_predeclared_type(match fun {
                    Modf => PredeclaredType::ModfResult { size, scalar },
                    _ => PredeclaredType::FrexpResult { size, scalar },
                })
            });
            let wide = b.convert(arg, Scalar::F32);
            let parts = b.math(fun, &[wide]);
            let [fraction, other] = [0, 1].map(|member| b.index(parts, member));
            // naga gives the exponent the width of the fraction.
            let other = b.convert(other, if fun == Modf { Scalar::F16 } else { Scalar::I16 });
            let components = vec![b.convert(fraction, Scalar::F16), other];
            b.add(Expression::Compose { ty, components })
        })
    })?;
    program.edit(|module, _| module.special_types.predeclared_types.retain(|it, _| !is_half(it)))
}

fn is_half(ty: &PredeclaredType) -> bool {
    use PredeclaredType::{FrexpResult, ModfResult};
    matches!(ty, ModfResult { scalar: Scalar::F16, .. } | FrexpResult { scalar: Scalar::F16, .. })
}

#[test]
fn the_operand_is_widened() {
    let source = "enable f16; fn f(x: vec2h) -> vec2h { return modf(x).whole; }";
    let text = crate::ir::edit::apply(&[widen_half_decomposition], source).unwrap();
    assert!(text.contains("modf(vec2<f32>(x))"), "{text}");
}
