//! Finding a construct, to see whether a pass applies or to say where a refusal is.

use naga::{Binding, BuiltIn, Expression, Handle, Module, Span, Statement, Type, TypeInner};

use super::program::{Program, Scope};
use super::walk::{parts, statements};
use crate::ir::marks::Mark;

impl Program<'_> {
    /// The span of the first expression that `wanted` holds for.
    pub fn find_expression(
        &self,
        mut wanted: impl FnMut(Scope, &Expression) -> bool,
    ) -> Option<Span> {
        self.scopes().find_map(|scope| {
            let expressions = &scope.function.expressions;
            let (handle, _) = expressions.iter().find(|(_, found)| wanted(scope, found))?;
            Some(expressions.get_span(handle))
        })
    }

    /// The span of the first statement, at any depth, that `wanted` holds for.
    pub fn find_statement(
        &self,
        mut wanted: impl FnMut(Scope, &Statement) -> bool,
    ) -> Option<Span> {
        self.scopes().find_map(|scope| {
            let mut statements = statements(&scope.function.body);
            statements.find(|(found, _)| wanted(scope, found)).map(|(_, span)| span)
        })
    }

    /// How many statements, at any depth, `wanted` holds for.
    pub fn count_statements(&self, wanted: impl Fn(Scope, &Statement) -> bool) -> usize {
        let counts = self.scopes().map(|scope| {
            statements(&scope.function.body).filter(|(it, _)| wanted(scope, it)).count()
        });
        counts.sum()
    }

    /// How many expressions `wanted` holds for, of those that have a use or a name. A writer gives
    /// each such load or sample one statement, and leaves the others out.
    pub fn count_values(&self, wanted: impl Fn(Scope, &Expression) -> bool) -> usize {
        let counts = self.scopes().map(|scope @ Scope { function, info, .. }| {
            let is_live = |it: Handle<Expression>| {
                info[it].ref_count > 0 || function.named_expressions.contains_key(&it)
            };
            function
                .expressions
                .iter()
                .filter(|(value, it)| wanted(scope, it) && is_live(*value))
                .count()
        });
        counts.sum()
    }

    /// Where the first thing with this mark is.
    pub fn find_mark(&self, mark: Mark) -> Option<Span> {
        self.marks.find(mark, &self.module)
    }

    /// Where a value of the first type that `wanted` holds for is declared.
    pub fn find_type(&self, wanted: impl Fn(&TypeInner) -> bool) -> Option<Span> {
        let (ty, _) = self.module.types.iter().find(|(_, ty)| wanted(&ty.inner))?;
        Some(first_value_of(&self.module, ty))
    }

    /// The argument or struct that holds the first input or output that `wanted` holds for.
    pub fn find_binding(&self, wanted: &dyn Fn(&Binding) -> bool) -> Option<Span> {
        let types = &self.module.types;
        self.module.entry_points.iter().find_map(|entry| {
            let function = &entry.function;
            let arguments = function.arguments.iter().map(|it| (&it.binding, it.ty));
            let result = function.result.iter().map(|it| (&it.binding, it.ty));
            arguments.chain(result).zip(0..).find_map(|((binding, ty), index)| {
                if let TypeInner::Struct { members, .. } = &types[ty].inner {
                    let mut bindings = members.iter().filter_map(|it| it.binding.as_ref());
                    return bindings.any(wanted).then(|| types.get_span(ty));
                }
                binding.as_ref().filter(|it| wanted(it))?;
                let last_statement = function.body.span_iter().last().map(|(_, span)| *span);
                let is_argument = (index as usize) < function.arguments.len();
                let span = is_argument
                    .then(|| argument_span(&self.module, function, index))
                    .or(last_statement);
                Some(span.unwrap_or(Span::UNDEFINED))
            })
        })
    }

    pub fn find_built_in(&self, wanted: impl Fn(BuiltIn) -> bool) -> Option<Span> {
        self.find_binding(&|binding| matches!(*binding, Binding::BuiltIn(it) if wanted(it)))
    }
}

/// Where a value of `ty` is first declared or built. Most types have no span of their own.
pub fn first_value_of(module: &Module, ty: Handle<Type>) -> Span {
    let mut spans = Vec::new();
    let globals = module.global_variables.iter().filter(|(_, global)| global.ty == ty);
    spans.extend(globals.map(|(handle, _)| module.global_variables.get_span(handle)));
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    for function in module.functions.iter().map(|(_, function)| function).chain(entry_points) {
        let locals = function.local_variables.iter().filter(|(_, local)| local.ty == ty);
        spans.extend(locals.map(|(handle, _)| function.local_variables.get_span(handle)));
        let values = function.expressions.iter().filter(|(_, value)| match **value {
            Expression::Compose { ty: built, .. } | Expression::ZeroValue(built) => built == ty,
            Expression::FunctionArgument(index) => function.arguments[index as usize].ty == ty,
            Expression::As { target, .. } => module.types[ty].inner.scalar() == Some(target),
            Expression::Literal(literal) => module.types[ty].inner == literal.ty_inner(),
            _ => false,
        });
        spans.extend(values.map(|(handle, _)| function.expressions.get_span(handle)));
    }
    let holders = module.types.iter().filter(|(_, it)| parts(&it.inner).any(|part| part == ty));
    let holders = holders.map(|(holder, _)| match module.types.get_span(holder) {
        span if span.is_defined() => span,
        _ => first_value_of(module, holder),
    });
    let spans = spans.into_iter().chain(holders).filter(Span::is_defined);
    spans.min_by_key(|span| span.to_range().map(|it| it.start)).unwrap_or(Span::UNDEFINED)
}

/// Where an argument is named or, for a struct, where that is declared.
pub fn argument_span(module: &Module, function: &naga::Function, index: u32) -> Span {
    let ty = function.arguments[index as usize].ty;
    if let TypeInner::Struct { .. } = module.types[ty].inner {
        return module.types.get_span(ty);
    }
    let value = function.expressions.fetch_if(|it| *it == Expression::FunctionArgument(index));
    value.map_or(Span::UNDEFINED, |value| function.expressions.get_span(value))
}
