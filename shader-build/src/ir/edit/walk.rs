//! Going through the statements, functions and types of a module.

use naga::{
    Binding, Block, BuiltIn, Function, Handle, Module, Span, Statement, StructMember, Type,
    TypeInner,
};

/// The blocks that are directly in a statement, in source order.
pub fn blocks(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(inner) => vec![inner],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        _ => Vec::new(),
    }
}

pub fn blocks_mut(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(inner) => vec![inner],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}

/// Visits the statements of `block` and of the blocks in it, in source order.
pub fn visit_statements_mut(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        visit(statement, span.map_or(Span::UNDEFINED, |span| *span));
        blocks_mut(statement).into_iter().for_each(|inner| visit_statements_mut(inner, visit));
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
        open.extend(blocks(statement).into_iter().rev().map(Block::span_iter));
        Some((statement, *span))
    })
}

/// Every function, then every entry point.
pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entry_points)
}

/// The inputs and outputs of an entry point, each with its type and whether it is an output.
pub fn bindings<'a>(
    module: &'a Module,
    function: &'a Function,
) -> impl Iterator<Item = (&'a Binding, Handle<Type>, bool)> {
    let inputs = function.arguments.iter().map(|it| (&it.binding, it.ty, false));
    let output = function.result.iter().map(|it| (&it.binding, it.ty, true));
    inputs.chain(output).flat_map(|(own, ty, is_output)| {
        let members = members(&module.types[ty].inner).iter().map(|it| (&it.binding, it.ty));
        let all = [(own, ty)].into_iter().chain(members);
        all.filter_map(move |(binding, ty)| Some((binding.as_ref()?, ty, is_output)))
    })
}

/// How many inputs and outputs of an entry point are this built-in value.
pub fn count_built_in(module: &Module, function: &Function, wanted: BuiltIn) -> usize {
    bindings(module, function).filter(|it| *it.0 == Binding::BuiltIn(wanted)).count()
}

/// None, unless it is a struct.
pub fn members(ty: &TypeInner) -> &[StructMember] {
    if let TypeInner::Struct { members, .. } = ty { members } else { &[] }
}

/// The type of a resource or, for a binding array, of each of its elements.
pub fn resource_type(module: &Module, ty: Handle<Type>) -> &TypeInner {
    match &module.types[ty].inner {
        TypeInner::BindingArray { base, .. } => &module.types[*base].inner,
        single => single,
    }
}

/// The types that a struct or an array is made of. In an arena they all come before it.
pub fn parts(ty: &TypeInner) -> impl Iterator<Item = Handle<Type>> {
    let element = match *ty {
        TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => Some(base),
        _ => None,
    };
    members(ty).iter().map(|it| it.ty).chain(element)
}

/// For each type, by its index: whether `wanted` holds for it, or for a part at any depth.
pub fn types_holding(
    module: &Module,
    wanted: impl Fn(Handle<Type>, &TypeInner) -> bool,
) -> Vec<bool> {
    let mut found = Vec::<bool>::with_capacity(module.types.len());
    for (handle, ty) in module.types.iter() {
        found.push(parts(&ty.inner).any(|it| found[it.index()]) || wanted(handle, &ty.inner));
    }
    found
}

/// For each type, by its index: whether it is one of `wholes`, or a part of one at any depth.
pub fn types_within(module: &Module, wholes: impl IntoIterator<Item = Handle<Type>>) -> Vec<bool> {
    let mut found = vec![false; module.types.len()];
    wholes.into_iter().for_each(|it| found[it.index()] = true);
    for (handle, ty) in module.types.iter().rev() {
        if found[handle.index()] {
            parts(&ty.inner).for_each(|it| found[it.index()] = true);
        }
    }
    found
}
