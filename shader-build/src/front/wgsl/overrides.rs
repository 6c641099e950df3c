//! What can go wrong with overrides, and that naga does not see until they are set.

use heck::ToLowerCamelCase;
use naga::{Expression, MathFunction as F, Module};

use super::linked::Linked;
use super::tokens;
use crate::front::misspelt;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::Defines;

/// Refuses a call outside a function that waits for an override, if naga has no code to evaluate it.
/// Every other target would fail at once, but `wgsl` only when wgpu makes a pipeline.
pub fn check_calls(module: &Module, linked: &Linked) -> Result<(), Problem> {
    for (handle, expression) in module.global_expressions.iter() {
        let name = match *expression {
            Expression::Bitcast { .. } => "bitcast".to_owned(),
            Expression::Math { fun, .. } if !is_evaluated(fun) => {
                format!("{fun:?}").replace("SmoothStep", "Smoothstep").to_lower_camel_case()
            }
            _ => continue,
        };
        let span = module.global_expressions.get_span(handle).to_range();
        return Err(Problem::new(format!("`{name}` cannot take an override outside a function"))
            .at(span.and_then(|span| linked.locate(span)))
            .help("call it in the function that needs the value"));
    }
    Ok(())
}

fn is_evaluated(function: F) -> bool {
    let is_of_matrices = matches!(function, F::Outer | F::Inverse | F::Transpose | F::Determinant);
    let is_of_bits = matches!(function, F::Modf | F::Frexp | F::Ldexp | F::QuantizeToF16);
    let packs = ["Pack", "Unpack"].iter().any(|it| format!("{function:?}").starts_with(it));
    !(is_of_matrices || is_of_bits || packs || matches!(function, F::Mix | F::SmoothStep))
}

/// A warning for each override that no define sets, while one that is never used nearly has its name.
pub fn misspelt_defines(interface: &Interface, linked: &Linked, defines: &Defines) -> Vec<Problem> {
    let is_unused = |name: &str| {
        let mut texts = linked.files.iter().map(|file| file.source.text());
        !texts.any(|text| tokens::scan(text).iter().any(|token| &text[token.span()] == name))
    };
    let declarations = interface.overrides.iter().map(|it| &it.declaration);
    let warnings = declarations.filter(|it| !defines.contains_key(&it.name)).filter_map(|it| {
        let warning = misspelt::define(&it.name, defines.keys().map(String::as_str), is_unused)?;
        Some(warning.at(it.place.clone()))
    });
    warnings.collect()
}
