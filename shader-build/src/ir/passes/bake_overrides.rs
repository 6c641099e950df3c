//! Makes each override a constant. The front end has put any defined value in its default.

use std::borrow::Cow;

use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::proc::ConstantEvaluatorError;
use naga::{Module, Span};

use crate::ir::edit::workgroups::Flattened;
use crate::ir::{Program, Refusal};

pub fn bake_overrides(program: &mut Program) -> Result<(), Refusal> {
    if program.module.overrides.is_empty() {
        return Ok(());
    }
    let flattened = Flattened::new(program.module.to_mut());
    let (module, info) =
        process_overrides(&program.module, &program.info, None, &Default::default())
            .map_err(|error| explain(&program.module, error))?;
    let (mut module, info) = (module.into_owned(), info.into_owned());
    flattened.restore(&mut module);
    // They stay only as the lengths of arrays, where naga's writers resolve them.
    if !module.types.iter().any(|(_, ty)| has_pending_length(&ty.inner)) {
        module.overrides.clear();
    }
    (program.module, program.info) = (Cow::Owned(module), Cow::Owned(info));
    Ok(())
}

fn has_pending_length(ty: &naga::TypeInner) -> bool {
    use naga::{ArraySize::Pending, TypeInner as T};
    matches!(ty, T::Array { size: Pending(_), .. } | T::BindingArray { size: Pending(_), .. })
}

fn explain(module: &Module, error: PipelineConstantError) -> Refusal {
    let overrides = &module.overrides;
    let first = overrides.iter().next().map_or(Span::UNDEFINED, |(it, _)| overrides.get_span(it));
    match error {
        PipelineConstantError::MissingValue(key) => {
            let missing = overrides.iter().find(|(_, it)| match it.id {
                Some(id) => id.to_string() == key,
                None => it.name.as_ref() == Some(&key),
            });
            let name = missing.and_then(|(_, it)| it.name.as_ref()).unwrap_or(&key);
            let span = missing.map_or(first, |(handle, _)| overrides.get_span(handle));
            let reason =
                format!("the override `{name}` has no value, and this target needs it now");
            Refusal::new(reason, span).help(format!(
                "give it a default, or define it: `defines = {{ {name} = … }}` or `-D {name}=…`"
            ))
        }
        PipelineConstantError::ValidationError(error) => {
            let invalid = Refusal::invalid(&error);
            let span = if invalid.span.is_defined() { invalid.span } else { first };
            Refusal::new(format!("with the values of its overrides: {}", invalid.reason), span)
        }
        PipelineConstantError::ConstantEvaluatorError(ConstantEvaluatorError::NotImplemented(
            what,
        )) => {
            let what = what.to_lowercase();
            Refusal::new(
                format!("an override cannot be given to the {what} outside a function"),
                first,
            )
            .help("call it in the function that needs the value")
        }
        error => {
            let reason = crate::ir::naga_words::tidy(&error.to_string());
            Refusal::new(format!("with the values of its overrides: {reason}"), first)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::edit::apply;

    #[test]
    fn a_default_is_baked_in() {
        let source = "override width = 4u; @compute @workgroup_size(width * 2) fn main() {}";
        let text = apply(&[bake_overrides], source).unwrap();
        assert!(text.contains("@workgroup_size(8, 1, 1)") && !text.contains("override"), "{text}");
    }

    #[test]
    fn a_missing_value_is_refused_by_name() {
        let source = "@id(7) override width: u32; @compute @workgroup_size(width) fn main() {}";
        let refusal = apply(&[bake_overrides], source).unwrap_err();
        assert!(source[refusal.span].contains("width: u32"));
        assert!(refusal.help.unwrap().contains("-D width="));
    }
}
