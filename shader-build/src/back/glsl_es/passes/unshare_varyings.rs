//! Keeps an entry point's inputs and outputs out of a struct that a storage buffer holds too.
//! Such a struct may get members for its padding, and those would be neither.

use naga::{Expression, Module, Range, Span, Statement, Type};

use crate::ir::block_layout::Rules;
use crate::ir::edit::{members, types_within, wrap_entry_point};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let misfits = Rules::Std430.misfits(module);
    let in_buffer = types_within(module, misfits.iter().map(|(_, ty)| *ty));
    let is_shared = |index: &usize| {
        let function = &module.entry_points[*index].function;
        let inputs = function.arguments.iter().map(|it| it.ty);
        let mut types = inputs.chain(function.result.iter().map(|it| it.ty));
        types.any(|ty| in_buffer[ty.index()] && !members(&module.types[ty].inner).is_empty())
    };
    let entries: Vec<_> = (0..module.entry_points.len()).filter(is_shared).collect();
    if entries.is_empty() {
        return Ok(());
    }
    program.edit(|module, _| {
        for index in entries {
            wrap_entry_point(module, index);
            copy_result(module, index);
        }
    })
}

/// Has a wrapped entry point return a struct of its own, with the same members.
fn copy_result(module: &mut Module, index: usize) {
    let function = &mut module.entry_points[index].function;
    let Some(result) = function.result.as_mut().filter(|it| it.binding.is_none()) else { return };
    let Some(&Statement::Return { value: Some(base) }) = function.body.last() else { return };
    let Type { name, inner } = module.types[result.ty].clone();
    let count = members(&inner).len() as u32;
    let name = Some(format!("{}Output", name.unwrap_or_default()));
    result.ty = module.types.insert(Type { name, inner }, Span::UNDEFINED);

    let mut add = |expression| function.expressions.append(expression, Span::UNDEFINED);
    let components: Vec<_> =
        (0..count).map(|index| add(Expression::AccessIndex { base, index })).collect();
    let first = components[0];
    let copy = add(Expression::Compose { ty: result.ty, components });
    function.body.cull(function.body.len() - 1..);
    function.body.push(Statement::Emit(Range::new_from_bounds(first, copy)), Span::UNDEFINED);
    function.body.push(Statement::Return { value: Some(copy) }, Span::UNDEFINED);
}

#[test]
fn the_entry_point_has_types_of_its_own() {
    let source = "struct S { @location(0) a: f32, @align(16) @location(1) b: f32 }
        @group(0) @binding(0) var<storage, read_write> kept: S;
        @fragment fn main(input: S) -> S { kept = input; return input; }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("b: f32) -> SOutput {") && text.contains("main_body(S(a, b))"), "{text}");
}
