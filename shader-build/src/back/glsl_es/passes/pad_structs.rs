//! Fills the gaps that `@size` and `@align` leave in the structs of storage buffers, so that
//! std430 puts every member where it belongs.

use std::collections::HashMap;
use std::num::NonZeroU32;

use naga::{
    ArraySize, Expression, Handle, Module, Scalar, Span, StructMember, Type, TypeInner, UniqueArena,
};

use crate::ir::block_layout::{Rules, round_up};
use crate::ir::edit::{expression_operands, retype, rewrite_expressions, types_within};
use crate::ir::{Program, Refusal};

/// For each member of a padded struct: its old index, or the type of the padding that it is.
type Members = Vec<Result<u32, Handle<Type>>>;

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let misfits = Rules::Std430.misfits(program.module());
    if misfits.is_empty() {
        return Ok(());
    }
    program.edit(|module, info| {
        let in_buffer = types_within(module, misfits.iter().map(|(_, ty)| *ty));
        let (types, moved, padded) = pad_types(module, &in_buffer);
        let members_of = |ty: Option<Handle<Type>>| padded.get(&ty?);
        // The functions still speak of the old types here, so zeros of the new ones wait.
        let mut zeros = Vec::new();
        rewrite_expressions(module, info, |b, old| match *old {
            Expression::AccessIndex { base, index } => {
                let ty = match *b.ty(base) {
                    TypeInner::Pointer { base, .. } => Some(base),
                    _ => b.values().resolution(base).handle(),
                };
                let index = members_of(ty)?.iter().position(|it| *it == Ok(index))?;
                Some(b.index(base, index as u32))
            }
            Expression::Compose { ty, ref components } => {
                let components = fill(members_of(Some(ty))?, components, |padding| {
                    let zero = b.add(Expression::ZeroValue(ty));
                    zeros.push((b.replaced().0, zero, padding));
                    zero
                });
                Some(b.add(Expression::Compose { ty, components }))
            }
            _ => None,
        });
        let old_globals = module.global_expressions.clone();
        retype(module, types, |ty| moved[ty.index()]);
        let mut functions: Vec<_> = crate::ir::edit::functions_mut(module).collect();
        for (function, zero, padding) in zeros {
            functions[function].expressions[zero] = Expression::ZeroValue(padding);
        }
        pad_constants(module, |value| match old_globals[value] {
            Expression::Compose { ty, .. } => members_of(Some(ty)),
            _ => None,
        });
    })
}

type Padded = (UniqueArena<Type>, Vec<Handle<Type>>, HashMap<Handle<Type>, Members>);

/// The new types, where each old one went, and the members of each old struct that has changed.
fn pad_types(module: &Module, in_buffer: &[bool]) -> Padded {
    let (mut types, mut moved, mut padded) =
        (UniqueArena::new(), Vec::<Handle<Type>>::new(), HashMap::new());
    let mut layouts = Vec::new();
    let mut insert = |layouts: &mut Vec<_>, ty: Type, span| {
        let layout = Rules::Std430.layout(&ty.inner, layouts);
        let handle = types.insert(ty, span);
        layouts.resize(types.len(), layout);
        handle
    };
    for (handle, ty) in module.types.iter() {
        let mut ty = ty.clone();
        match &mut ty.inner {
            TypeInner::Array { base, .. }
            | TypeInner::BindingArray { base, .. }
            | TypeInner::Pointer { base, .. } => {
                *base = moved[base.index()];
            }
            TypeInner::Struct { members, .. } => {
                members.iter_mut().for_each(|it| it.ty = moved[it.ty.index()])
            }
            _ => {}
        }
        if let (TypeInner::Struct { members, span }, true) =
            (&mut ty.inner, in_buffer[handle.index()])
        {
            let is_sized = !module.types[handle].inner.is_dynamically_sized(&module.types);
            let alignment = members
                .iter()
                .map(|it| layouts[it.ty.index()])
                .map(|it: crate::ir::block_layout::Layout| it.alignment)
                .max();
            let (mut new, mut origins, mut end) = (Vec::new(), Members::new(), 0);
            let stops = members
                .iter()
                .map(|it| (it.offset, Some(it)))
                .chain(is_sized.then_some((*span, None)));
            for (index, (offset, member)) in (0..).zip(stops) {
                let layout = member.map(|it| layouts[it.ty.index()]);
                let natural =
                    round_up(end, layout.map(|it| it.alignment).or(alignment).unwrap_or(1));
                if let Some(words) =
                    NonZeroU32::new(offset.saturating_sub(end) / 4).filter(|_| natural < offset)
                {
                    let mut unnamed =
                        |inner| insert(&mut layouts, Type { name: None, inner }, Span::UNDEFINED);
                    let base = unnamed(TypeInner::Scalar(Scalar::U32));
                    let ty = unnamed(TypeInner::Array {
                        base,
                        size: ArraySize::Constant(words),
                        stride: 4,
                    });
                    new.push(StructMember {
                        name: Some("padding".into()),
                        ty,
                        binding: None,
                        offset: end,
                    });
                    origins.push(Err(ty));
                }
                new.extend(member.cloned());
                origins.extend(member.map(|_| Ok(index)));
                end = offset.saturating_add(layout.map_or(0, |it| it.size));
            }
            if new.len() > members.len() {
                *members = new;
                padded.insert(handle, origins);
            }
        }
        moved.push(insert(&mut layouts, ty, module.types.get_span(handle)));
    }
    (types, moved, padded)
}

fn fill(
    members: &Members,
    components: &[Handle<Expression>],
    mut zero: impl FnMut(Handle<Type>) -> Handle<Expression>,
) -> Vec<Handle<Expression>> {
    members
        .iter()
        .map(|member| member.map_or_else(&mut zero, |index| components[index as usize]))
        .collect()
}

fn pad_constants<'a>(
    module: &mut Module,
    members_of: impl Fn(Handle<Expression>) -> Option<&'a Members>,
) {
    let (mut old, mut moved) = (module.global_expressions.take(), Vec::new());
    let arena = &mut module.global_expressions;
    for (handle, mut expression, span) in old.drain() {
        expression_operands(&mut expression, |operand| *operand = moved[operand.index()]);
        if let (Expression::Compose { components, .. }, Some(members)) =
            (&mut expression, members_of(handle))
        {
            *components =
                fill(members, components, |ty| arena.append(Expression::ZeroValue(ty), span));
        }
        moved.push(arena.append(expression, span));
    }
    let inits = module
        .constants
        .iter_mut()
        .map(|(_, it)| &mut it.init)
        .chain(module.global_variables.iter_mut().filter_map(|(_, it)| it.init.as_mut()))
        .chain(module.overrides.iter_mut().filter_map(|(_, it)| it.init.as_mut()));
    inits.for_each(|init| *init = moved[init.index()]);
}

#[test]
fn gaps_become_members() {
    let source = "
        struct Item { a: f32, @align(16) @size(20) b: f32 }
        const FIRST = Item(1, 2);
        @group(0) @binding(0) var<storage, read_write> items: array<Item>;
        fn f(x: f32) { items[0] = FIRST; let item = Item(x, items[1].b); items[2].a = item.b; }";
    let pass: crate::ir::Pass = |program| {
        run(program)?;
        assert!(Rules::Std430.misfits(program.module()).is_empty());
        Ok(())
    };
    let text = crate::ir::edit::apply(&[pass], source).unwrap();
    assert!(
        text.contains("a: f32, padding: array<u32, 3>, b: f32, padding_1: array<u32, 7>"),
        "{text}"
    );
    assert!(text.contains("items[1].b") && text.contains("= item.b"), "{text}");
}
