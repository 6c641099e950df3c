//! The values of constants with no type, such as `const MAX_LIGHTS = 8;`, which naga folds away.

use naga::Scalar;

use super::constant::{Lanes, Number};
use super::symbols::Symbols;
use super::types::concrete;
use crate::front::wgsl::linked::Linked;
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind, GlobalKind, Tree};
use crate::front::wgsl::text::Text;
use crate::model::interface::Constant;
use crate::model::settings::Value;
use crate::reflect::ir::types;

/// Each has the type that WGSL gives it by default. A number that is written out may have a wider one.
pub fn constants(tree: &Tree, symbols: &Symbols, text: &Text, linked: &Linked) -> Vec<Constant> {
    let constants = tree.globals.iter().filter_map(|global| {
        let GlobalKind::Declaration(declaration) = &global.kind else { return None };
        let operand = &symbols[symbols.meaning(declaration.name)?].operand;
        let lanes = operand.value.as_ref()?.lanes().filter(|it| it.ty().is_abstract())?;
        let (scalar, lanes) = match is_literal(declaration.value.as_ref()?) {
            true => (holding(lanes)?, lanes),
            false => (concrete(lanes.scalar), lanes.convert(concrete(lanes.scalar))?),
        };
        let components = lanes.numbers().iter().map(|number| match *number {
            // By way of its shortest digits, so that 0.1 stays 0.1.
            Number::Float(it) if lanes.scalar == Scalar::F32 => {
                (it as f32).to_string().parse().ok().map(Value::Float)
            }
            Number::Float(it) => Some(Value::Float(it)),
            _ => number.integer()?.try_into().ok().map(Value::Integer),
        });
        Some(Constant {
            declaration: linked.declaration(text.origins[declaration.name]),
            scalar: types::scalar(scalar),
            components: components.collect::<Option<_>>()?,
        })
    });
    constants.collect()
}

fn is_literal(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Unary("-", inner) => is_literal(inner),
        kind => matches!(kind, ExpressionKind::Literal),
    }
}

/// The first type that holds the number.
fn holding(number: Lanes) -> Option<Scalar> {
    let all = [Scalar::I32, Scalar::U32, Scalar::I64, Scalar::F32, Scalar::F64];
    all.into_iter().find(|it| number.convert(*it).is_some())
}
