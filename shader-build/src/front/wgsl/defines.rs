//! Defines as WGSL values: `constants::NAME`, and the defaults of overrides.

use naga::{Module, Scalar, ScalarKind};

use super::linked::Index;
use super::text::{Origin, Text};
use super::tokens::{self, Kind, Tokens};
use crate::model::problem::Problem;
use crate::model::settings::Value;
use crate::sort::Sort;
use crate::unit::Input;

/// Writes a value as one operand.
pub fn push_value(text: &mut Text, value: &Value, origin: Origin) -> Result<(), Problem> {
    let source = value.to_string();
    let list = tokens::scan(&source);
    let mut depth = 0;
    let stays_inside = list.iter().all(|token| {
        depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
        depth >= 0 && !matches!(token.kind, Kind::Symbol(b';' | b'{' | b'}') | Kind::OpenComment)
    });
    if list.is_empty() || !stays_inside || depth != 0 {
        return Err(Problem::new(format!("the define's value `{source}` is no expression")));
    }
    let tokens = Tokens { text: &source, list: &list };
    super::limits::check_nesting(tokens).map_err(|(problem, _)| problem)?;
    // A type, such as `vec2<f32>`, must stay bare.
    let is_type = tokens.kind(1) == Some(Kind::TemplateOpen) && tokens.skip(1) == list.len();
    let is_bare = list.len() == 1 || is_type;
    text.push_source(&if is_bare { source } else { format!("({source}\n)") }, origin);
    Ok(())
}

/// The value of an integer literal, with or without its suffix.
pub fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_end_matches(['i', 'u', 'l']);
    match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok(),
    }
}

/// The text with a new default for each override that a define names, or `None` if there is none.
pub fn set_overrides(
    module: &Module,
    index: &Index,
    input: &Input,
) -> Result<Option<Text>, Problem> {
    let mut changes = Vec::new();
    for (_, item) in module.overrides.iter() {
        let Some(outline) = item.name.as_deref().and_then(|name| index.item(name)) else {
            continue;
        };
        let (Some(name), Some(scalar)) = (outline.name, module.types[item.ty].inner.scalar())
        else {
            continue;
        };
        let declaration = index.declaration_at(name);
        let fail = |message| Problem::new(message).at(declaration.place.clone());
        let keys = [Some(declaration.name.clone()), item.id.map(|id| id.to_string())];
        let is_set_here = keys.iter().flatten().any(|key| input.defines.contains_key(key));
        let [by_name, by_id] = keys.map(|key| match key {
            Some(key) if !is_set_here => input.define(&declaration.place.file, &key),
            key => Ok(key.and_then(|key| input.defines.get(&key))),
        });
        let placed = |problem: Problem| problem.at(declaration.place.clone());
        let value = match (by_name.map_err(placed)?, by_id.map_err(placed)?) {
            (Some(named), Some(numbered)) if named != numbered => {
                let name = &declaration.name;
                return Err(fail(format!(
                    "`{name}` is {named} by its name and {numbered} by its id"
                )));
            }
            (Some(value), _) | (_, Some(value)) => value,
            (None, None) => continue,
        };
        let ty = crate::reflect::ir::types::scalar(scalar).name();
        let typed = convert(value, scalar).ok_or_else(|| {
            fail(format!("cannot set the override `{}`: {value} is no `{ty}`", declaration.name))
        })?;
        changes.push((name, outline.tokens.end - 1, ty, typed));
    }
    if changes.is_empty() {
        return Ok(None);
    }
    changes.order_by_key(|change| change.0);

    let old = &index.linked.text;
    let tokens = old.tokens();
    let mut text = Text::with_capacity(tokens.list.len());
    let mut next = 0;
    for (name, semicolon, ty, value) in changes {
        let origin = old.origins[name];
        text.copy(old, next..name + 1);
        text.push_source(&format!(": {ty} ="), origin);
        push_value(&mut text, &value, origin).map_err(|it| it.at(index.linked.place(origin)))?;
        next = semicolon;
    }
    text.copy(old, next..tokens.list.len());
    Ok(Some(text.finish()))
}

/// `value` as a `scalar`, if that loses nothing but a float's last digits. naga judges a text.
fn convert(value: &Value, scalar: Scalar) -> Option<Value> {
    let bits = u32::from(scalar.width) * 8;
    match (value, scalar.kind) {
        (Value::Text(_), _) | (Value::Bool(_), ScalarKind::Bool) => Some(value.clone()),
        (Value::Integer(flag @ (0 | 1)), ScalarKind::Bool) => Some(Value::Bool(*flag == 1)),
        (Value::Integer(number), ScalarKind::Float) => {
            convert(&Value::Float(*number as f64), scalar)
        }
        (Value::Float(number), ScalarKind::Float) => {
            let largest = match bits {
                16 => 65504.0,
                32 => f32::MAX.into(),
                _ => f64::MAX,
            };
            (number.abs() <= largest).then(|| value.clone())
        }
        (Value::Float(number), ScalarKind::Sint | ScalarKind::Uint) => {
            let whole = Some(*number as i64).filter(|whole| *whole as f64 == *number)?;
            convert(&Value::Integer(whole), scalar)
        }
        (Value::Integer(number), ScalarKind::Sint | ScalarKind::Uint) => {
            let least = if scalar.kind == ScalarKind::Sint { -(1i128 << (bits - 1)) } else { 0 };
            (least..least + (1 << bits)).contains(&i128::from(*number)).then(|| value.clone())
        }
        _ => None,
    }
}
