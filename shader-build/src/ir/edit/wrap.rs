//! Puts a new entry point round an old one.

use std::mem;

use naga::{
    Expression, Function, FunctionArgument, Handle, Module, Range, Span, Statement, TypeInner,
};

/// The entry point becomes a function. The new one takes the inputs one by one, builds their structs,
/// calls that function, and ends by returning its result.
pub fn wrap_entry_point(module: &mut Module, index: usize) {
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
