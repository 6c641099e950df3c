//! Copies the only element of an array part by part, if it holds a matrix.
//!
//! DXC takes a copy of such an element for one of the whole array, which has the same size, and
//! crashes where the matrix is then read.

use naga::proc::NameKey;
use naga::{AddressSpace, ArraySize, Expression, Handle, Module, Type, TypeInner};

use crate::back::patch::{Outcome, Patch, find};
use crate::ir::edit::{Builder, types_holding};
use crate::ir::{Program, Refusal};

type Value = Handle<Expression>;

/// A longer array inside the element is copied whole.
const MAX_LENGTH: u32 = 64;

pub fn rebuild(program: &mut Program) -> Result<(), Refusal> {
    let has_matrix = &holds_matrix(program.module());
    program.replace_expressions(|values, old| {
        let ty = lone_element(values.module, has_matrix, values.arena, old, |it| values.ty(it))?;
        let old = old.clone();
        Some(move |b: &mut Builder| match old {
            Expression::Load { pointer } => compose(b, has_matrix, ty, true, &|_| pointer),
            // Each part has an access of its own, so that the writer names an array that is computed.
            _ => compose(b, has_matrix, ty, false, &|b| b.add(old.clone())),
        })
    })
}

/// The writer makes such a copy itself, when it stores the array to a buffer. A cast is no copy.
pub fn cast_in_stores(patch: &mut Patch) -> Outcome {
    let has_matrix = holds_matrix(patch.module);
    let is_at_risk = |ty: &str, array: &str, lengths: &str| {
        let is_the_writers =
            array.ends_with(|it: char| it.is_ascii_digit()) && !array[1..].contains('_');
        is_the_writers
            && match patch.named(ty) {
                Some(NameKey::Type(it)) => has_matrix[it.index()],
                _ => ty.contains('x') && !lengths.is_empty(),
            }
    };
    let arrays =
        find::<4>(patch.text, "$ _value$[1].. =").only(|it| is_at_risk(it[1], it[2], it[3]));
    let stores = find(patch.text, "$ _value$[1].. = ..; { $ _value$.. = ..;");
    let stores = stores.only(|it| is_at_risk(it[1], it[2], it[3])).exactly(arrays.count())?;
    for [_, ty, array, lengths, _, _, _, _, element] in stores {
        patch.replace(element, format!("({ty}{lengths}){array}"));
    }
    Ok(())
}

fn holds_matrix(module: &Module) -> Vec<bool> {
    types_holding(module, |_, it| matches!(it, TypeInner::Matrix { .. }))
}

/// The type of what `expression` gives, if it copies such an element.
fn lone_element<'a>(
    module: &'a Module,
    has_matrix: &[bool],
    arena: &naga::Arena<Expression>,
    expression: &Expression,
    ty: impl Fn(Value) -> &'a TypeInner,
) -> Option<Handle<Type>> {
    let whole = |it: &Expression| match *it {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => Some(ty(base)),
        _ => None,
    };
    let array = match *expression {
        Expression::Load { pointer } => match *whole(&arena[pointer])? {
            // The writer loads from a buffer part by part.
            TypeInner::Pointer { space: AddressSpace::Storage { .. }, .. } => return None,
            TypeInner::Pointer { base, .. } => &module.types[base].inner,
            _ => return None,
        },
        _ => whole(expression)?,
    };
    let TypeInner::Array { base, size: ArraySize::Constant(length), .. } = *array else {
        return None;
    };
    (length.get() == 1 && parts(module, has_matrix, base).is_some()).then_some(base)
}

/// Of a struct or a short array that holds a matrix.
fn parts(module: &Module, has_matrix: &[bool], ty: Handle<Type>) -> Option<Vec<Handle<Type>>> {
    match module.types[ty].inner {
        _ if has_matrix.get(ty.index()) != Some(&true) => None,
        TypeInner::Struct { ref members, .. } => Some(members.iter().map(|it| it.ty).collect()),
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            (length.get() <= MAX_LENGTH).then(|| vec![base; length.get() as usize])
        }
        _ => None,
    }
}

fn compose(
    b: &mut Builder,
    has_matrix: &[bool],
    ty: Handle<Type>,
    is_pointer: bool,
    source: &dyn Fn(&mut Builder) -> Value,
) -> Value {
    let parts = parts(b.module, has_matrix, ty).unwrap_or_default();
    // Only a part that is as large as the whole can be taken for it.
    let is_alone = parts.len() == 1;
    let components = (0..).zip(parts).map(|(index, part_ty)| {
        let part = |b: &mut Builder| {
            let whole = source(b);
            b.index(whole, index)
        };
        if is_alone && self::parts(b.module, has_matrix, part_ty).is_some() {
            return compose(b, has_matrix, part_ty, is_pointer, &part);
        }
        let part = part(b);
        if is_pointer { b.add(Expression::Load { pointer: part }) } else { part }
    });
    let components = components.collect();
    b.add(Expression::Compose { ty, components })
}

#[test]
fn neither_a_load_nor_a_value_nor_a_store_copies_the_element() {
    let source = "struct S { a: u32, m: mat3x3f }
        @group(0) @binding(0) var<storage, read_write> kept: array<S, 1>;
        fn f(given: array<S, 1>) -> S { var v = given; let first = v[0]; kept = v; return given[0]; }";
    let text = crate::ir::edit::apply(&[rebuild], source).unwrap();
    assert!(text.contains("= v[0].m;") && text.contains("S(given[0].a, given[0].m)"), "{text}");
    crate::back::testing::Writer::Hlsl
        .edit(cast_in_stores, source)
        .turns("= _value2[0];", "= (S)_value2;");
}
