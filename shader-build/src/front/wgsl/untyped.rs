//! The values of constants with no type, such as `const MAX_LIGHTS = 8;`, which naga folds away.

use std::collections::HashSet;

use naga::Module;
use shader_runtime::Scalar;

use super::defines;
use super::linked::Index;
use super::outline::Item;
use super::tokens::{Kind, Tokens};
use crate::model::interface::Constant;
use crate::model::settings::Value;
use crate::reflect::ir::{types, values};

/// Each has the type that WGSL gives it by default or, where that is too small, one that holds it.
pub fn constants(module: &Module, index: &Index) -> Vec<Constant> {
    let tokens = index.linked.text.tokens();
    let typed: HashSet<_> = module.constants.iter().filter_map(|it| it.1.name.as_deref()).collect();
    let (mut found, mut computed) = (Vec::new(), Vec::new());
    for item in index.items.iter().filter(|item| tokens.text_of(item.keyword) == "const") {
        let Some(name) = item.name.filter(|at| !typed.contains(tokens.text_of(*at))) else {
            continue;
        };
        match literal(tokens, item) {
            Some((scalar, value)) => {
                let declaration = index.declaration_at(name);
                found.push(Constant { declaration, scalar, components: vec![value] });
            }
            None if tokens.text_of(name + 2) == "array" => {}
            None => computed.push(name),
        }
    }
    if !computed.is_empty() {
        found.extend(compute(index, &computed).unwrap_or_default());
    }
    found
}

fn literal(tokens: Tokens, item: &Item) -> Option<(Scalar, Value)> {
    let range = item.initializer(tokens)?;
    let length = 1 + usize::from(tokens.is(range.start, b'-'));
    if range.len() != length || tokens.kind(range.end - 1) != Some(Kind::Literal) {
        return None;
    }
    let text = &tokens.text[tokens.bytes(range)];
    Some(match defines::integer(text) {
        Some(number) if i32::try_from(number).is_ok() => (Scalar::I32, number.into()),
        Some(number) if u32::try_from(number).is_ok() => (Scalar::U32, number.into()),
        Some(number) => (Scalar::I64, number.into()),
        None => {
            let number: f64 = text.parse().ok()?;
            (if (number as f32).is_finite() { Scalar::F32 } else { Scalar::F64 }, number.into())
        }
    })
}

/// Has naga read the constants alone, with a variable that starts as each of `names`.
fn compute(index: &Index, names: &[usize]) -> Option<Vec<Constant>> {
    let tokens = index.linked.text.tokens();
    let mut needed = HashSet::new();
    let mut queue: Vec<_> = names.iter().map(|name| tokens.text_of(*name)).collect();
    let mut items: Vec<_> =
        index.items.iter().filter(|item| tokens.text_of(item.keyword) == "enable").collect();
    while let Some(name) = queue.pop() {
        let Some(item) = index.item(name).filter(|_| needed.insert(name)) else { continue };
        if matches!(tokens.text_of(item.keyword), "const" | "alias" | "struct") {
            let words = item.tokens.clone().filter(|at| tokens.kind(*at) == Some(Kind::Word));
            queue.extend(words.map(|at| tokens.text_of(at)));
            items.push(item);
        }
    }
    let mut text: String =
        items.iter().map(|it| &tokens.text[tokens.bytes(it.tokens.clone())]).collect();
    for name in names {
        text += &format!("var<private> shader_build_{name} = {};", tokens.text_of(*name));
    }
    let module = naga::front::wgsl::parse_str(&text).ok()?;
    let constants = module.global_variables.iter().filter_map(|(_, variable)| {
        let name = variable.name.as_ref()?.strip_prefix("shader_build_")?.parse().ok()?;
        let (_, scalar) = module.types[variable.ty].inner.vector_size_and_scalar()?;
        let components = values::components(&module, variable.init?)?;
        // naga rounds a whole number that is too large for `i32` to an `f32`.
        let may_be_rounded = |it: &Value| matches!(it, Value::Float(it) if it.abs() > 2e9);
        let declaration = index.declaration_at(name);
        (!components.iter().any(may_be_rounded)).then(|| Constant {
            declaration,
            scalar: types::scalar(scalar),
            components,
        })
    });
    Some(constants.collect())
}
