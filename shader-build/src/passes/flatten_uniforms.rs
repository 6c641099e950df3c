//! Reads a uniform buffer as an array of `vec4<u32>` where std140 cannot lay its type out: one with
//! a matrix of two rows, or with gaps of its own.

use std::collections::HashMap;
use std::num::NonZeroU32;

use naga::BinaryOperator::{Add, And, Multiply, ShiftRight};
use naga::{
    AddressSpace, ArraySize, Expression, GlobalVariable, Handle, Literal, Scalar, Type, TypeInner,
    VectorSize,
};

use super::block_layout::Rules;
use super::edit::Builder;
use super::{Program, Refusal};

type Value = Handle<Expression>;

/// More than any GL driver binds.
const MAX_SIZE: u32 = 1 << 20;

/// A place in a buffer: a known number of words, and maybe a computed one.
#[derive(Clone, Copy)]
struct Address {
    rows: Value,
    known: u32,
    computed: Option<Value>,
}

pub fn flatten_uniforms(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let mut sizes = HashMap::new();
    // What std430 would pad is flattened too, if a storage buffer may share the type.
    let uniforms =
        module.global_variables.iter().filter(|(_, it)| it.space == AddressSpace::Uniform);
    let mut layouts = None;
    for (global, &GlobalVariable { ty, .. }) in uniforms {
        let layouts = layouts
            .get_or_insert_with(|| [Rules::Std140, Rules::Std430].map(|it| it.lay_out(module)));
        if layouts[0][ty.index()].agrees
            && (layouts[1][ty.index()].agrees || Rules::Std430.misfits(module).is_empty())
        {
            continue;
        }
        let size = module.types[ty].inner.size(module.to_ctx());
        let span = module.global_variables.get_span(global);
        Refusal::any(
            (size > MAX_SIZE).then_some(span),
            "this uniform buffer is larger than 1 MiB",
        )?;
        sizes.insert(global, size);
    }
    if sizes.is_empty() {
        return Ok(());
    }
    let mut flat = HashMap::new();
    program.replace_expressions(|b, old| {
        let Expression::Load { pointer } = *old else { return None };
        let global = b.function.originating_global(pointer)?;
        let size = *sizes.get(&global)?;
        let rows = *flat.entry(global).or_insert_with(|| declare(b, global, size));
        let rows = b.add(Expression::GlobalVariable(rows));
        let (address, ty) = follow(b, pointer, rows)?;
        load(b, address, ty)
    })?;
    // The old variables are unused now.
    program.edit(|module, _| naga::compact::compact(module, naga::compact::KeepUnused::No))
}

fn declare(b: &mut Builder, original: Handle<GlobalVariable>, size: u32) -> Handle<GlobalVariable> {
    let base = b.add_type(TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::U32 });
    let length = NonZeroU32::new(size.div_ceil(16)).unwrap_or(NonZeroU32::MIN);
    let ty = b.add_type(TypeInner::Array { base, size: ArraySize::Constant(length), stride: 16 });
    let globals = &mut b.module.global_variables;
    globals.append(GlobalVariable { ty, ..globals[original].clone() }, globals.get_span(original))
}

/// Where a chain of accesses leads, and the type there.
fn follow(b: &mut Builder, pointer: Value, rows: Value) -> Option<(Address, Handle<Type>)> {
    match b.function.expressions[pointer] {
        Expression::GlobalVariable(global) => {
            let ty = b.module.global_variables[global].ty;
            Some((Address { rows, known: 0, computed: None }, ty))
        }
        Expression::AccessIndex { base, index } => {
            let (address, ty) = follow(b, base, rows)?;
            let (words, ty) = part(b, ty, index)?;
            Some((Address { known: address.known + words, ..address }, ty))
        }
        Expression::Access { base, index } => {
            let (address, ty) = follow(b, base, rows)?;
            let (stride, ty) = part(b, ty, 1)?;
            let (index, stride) = (b.convert(index, Scalar::U32), b.literal(Literal::U32(stride)));
            let step = b.binary(Multiply, index, stride);
            let computed = address.computed.map_or(step, |earlier| b.binary(Add, earlier, step));
            Some((Address { computed: Some(computed), ..address }, ty))
        }
        _ => None,
    }
}

/// The offset in words, and the type, of a member, element, column or component.
fn part(b: &mut Builder, ty: Handle<Type>, index: u32) -> Option<(u32, Handle<Type>)> {
    Some(match b.module.types[ty].inner {
        TypeInner::Vector { scalar, .. } => (index, b.add_type(TypeInner::Scalar(scalar))),
        TypeInner::Matrix { rows: size, scalar, .. } => (
            index * if size == VectorSize::Bi { 2 } else { 4 },
            b.add_type(TypeInner::Vector { size, scalar }),
        ),
        TypeInner::Array { base, stride, .. } => (index * (stride / 4), base),
        TypeInner::Struct { ref members, .. } => {
            let member = members.get(index as usize)?;
            (member.offset / 4, member.ty)
        }
        _ => return None,
    })
}

fn load(b: &mut Builder, address: Address, ty: Handle<Type>) -> Option<Value> {
    if let TypeInner::Scalar(_) = b.module.types[ty].inner {
        let expr = load_word(b, address);
        return Some(b.add(Expression::Bitcast { expr, ty }));
    }
    let components = (0..b.module.types[ty].inner.components()?).map(|index| {
        let (words, part) = part(b, ty, index)?;
        load(b, Address { known: address.known + words, ..address }, part)
    });
    let components = components.collect::<Option<_>>()?;
    Some(b.add(Expression::Compose { ty, components }))
}

fn load_word(b: &mut Builder, Address { rows, known, computed }: Address) -> Value {
    let Some(computed) = computed else {
        let row = b.index(rows, known / 4);
        let pointer = b.index(row, known % 4);
        return b.add(Expression::Load { pointer });
    };
    let [known, two, three] = [known, 2, 3].map(|value| b.literal(Literal::U32(value)));
    let word = b.binary(Add, computed, known);
    let (row, component) = (b.binary(ShiftRight, word, two), b.binary(And, word, three));
    let row = b.add(Expression::Access { base: rows, index: row });
    let pointer = b.add(Expression::Access { base: row, index: component });
    b.add(Expression::Load { pointer })
}

#[test]
fn a_matrix_of_two_rows_is_read_by_words() {
    let source = "
        struct U { turn: mat2x2f, shift: i32 }
        @group(0) @binding(0) var<uniform> u: U;
        @fragment fn main() -> @location(0) f32 { return u.turn[1].x + f32(u.shift); }";
    let text = super::edit::apply(&[flatten_uniforms], source).unwrap();
    assert!(text.contains("u: array<vec4<u32>, 2>"), "{text}");
    assert!(text.contains("u[0].z") && text.contains("u[1].x"), "{text}");
}
