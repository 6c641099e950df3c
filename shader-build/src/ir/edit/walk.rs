//! Going through the statements and functions of a module.

use naga::{Block, Function, Module, Span, Statement};

/// Visits the statements of `block` and of the blocks in it, in source order.
pub fn visit_statements_mut(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        visit(statement, span.map_or(Span::UNDEFINED, |span| *span));
        match statement {
            Statement::Block(inner) => visit_statements_mut(inner, visit),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                visit_statements_mut(first, visit);
                visit_statements_mut(second, visit);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| visit_statements_mut(&mut case.body, visit));
            }
            _ => {}
        }
    }
}

/// The statements of `block` and of the blocks in it, in source order.
pub fn statements(block: &Block) -> impl Iterator<Item = (&Statement, Span)> {
    let mut open = vec![block.span_iter()];
    std::iter::from_fn(move || {
        let (statement, span) = loop {
            match open.last_mut()?.next() {
                Some(next) => break next,
                None => open.pop(),
            };
        };
        match statement {
            Statement::Block(inner) => open.push(inner.span_iter()),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                open.extend([second.span_iter(), first.span_iter()]);
            }
            Statement::Switch { cases, .. } => {
                open.extend(cases.iter().rev().map(|case| case.body.span_iter()));
            }
            _ => {}
        }
        Some((statement, *span))
    })
}

/// Every function, then every entry point.
pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entry_points)
}
