//! Passes an entry point's inputs one by one where naga cannot write them as a struct.
//!
//! The entry point becomes a function, and a new entry point builds the structs and calls it.

use std::mem;

use naga::{
    Binding, BuiltIn, EntryPoint, Expression, Function, FunctionArgument, Handle, Module, Range,
    ShaderStage, Span, Statement, TypeInner,
};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let entries = (0..module.entry_points.len())
        .filter(|i| needs_flattening(module, &module.entry_points[*i]));
    let entries: Vec<_> = entries.collect();
    if entries.is_empty() {
        return Ok(());
    }
    program.edit(|module, _| entries.into_iter().for_each(|index| flatten(module, index)))
}

fn needs_flattening(module: &Module, entry: &EntryPoint) -> bool {
    use BuiltIn::{NumSubgroups, NumWorkGroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    entry.stage != ShaderStage::Fragment
        && entry.function.arguments.iter().any(|argument| {
            let TypeInner::Struct { members, .. } = &module.types[argument.ty].inner else {
                return false;
            };
            // These have no semantic, so nothing would fill their members.
            let is_computed = members.iter().any(|member| {
                matches!(
                    member.binding,
                    Some(Binding::BuiltIn(
                        NumWorkGroups
                            | NumSubgroups
                            | SubgroupId
                            | SubgroupSize
                            | SubgroupInvocationId
                    ))
                )
            });
            // A struct that is also a result has the semantics of one.
            let mut results =
                module.entry_points.iter().filter_map(|it| it.function.result.as_ref());
            is_computed || results.any(|result| result.ty == argument.ty)
        })
}

fn flatten(module: &mut Module, index: usize) {
    let mut inner = mem::take(&mut module.entry_points[index].function);
    let mut outer =
        Function { name: inner.name.clone(), result: inner.result.clone(), ..Function::default() };
    let mut arguments = Vec::new();
    for argument in &mut inner.arguments {
        let TypeInner::Struct { members, .. } = &module.types[argument.ty].inner else {
            arguments.push(add_argument(&mut outer, argument.clone()));
            argument.binding = None;
            continue;
        };
        let components = members.iter().cloned().map(|it| {
            add_argument(
                &mut outer,
                FunctionArgument { name: it.name, ty: it.ty, binding: it.binding },
            )
        });
        let compose = Expression::Compose { ty: argument.ty, components: components.collect() };
        let value = outer.expressions.append(compose, Span::UNDEFINED);
        outer.body.push(Statement::Emit(Range::new_from_bounds(value, value)), Span::UNDEFINED);
        arguments.push(value);
    }
    inner.name = inner.name.map(|name| format!("{name}_body"));
    inner.result.iter_mut().for_each(|result| result.binding = None);
    let function = module.functions.append(inner, Span::UNDEFINED);
    let call = || outer.expressions.append(Expression::CallResult(function), Span::UNDEFINED);
    let result = outer.result.is_some().then(call);
    outer.body.push(Statement::Call { function, arguments, result }, Span::UNDEFINED);
    outer.body.push(Statement::Return { value: result }, Span::UNDEFINED);
    module.entry_points[index].function = outer;
}

fn add_argument(function: &mut Function, argument: FunctionArgument) -> Handle<Expression> {
    let value = Expression::FunctionArgument(function.arguments.len() as u32);
    function.arguments.push(argument);
    function.expressions.append(value, Span::UNDEFINED)
}

#[test]
fn a_computed_input_leaves_its_struct() {
    let source = "struct In { @builtin(num_workgroups) count: vec3u }
        @compute @workgroup_size(1) fn main(input: In) {}";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(
        text.contains("fn main(@builtin(num_workgroups) count: vec3<u32>) { main_body(In(count));"),
        "{text}"
    );
}
