//! Reads a uniform buffer or the immediates as plain words, where a target cannot lay their type
//! out. A uniform buffer becomes an array of `vec4<u32>`, and immediates become a struct of `u32`s.

use std::collections::HashMap;
use std::num::NonZeroU32;

use naga::BinaryOperator::{Add, And, Multiply, ShiftRight};
use naga::{
    AddressSpace, ArraySize, Expression, GlobalVariable, Handle, Literal, Module, Scalar,
    StructMember, Type, TypeInner, VectorSize,
};

use crate::ir::block_layout::Rules;
use crate::ir::edit::{Builder, Value, functions_mut, rewrite_expressions, types_holding};
use crate::ir::{Program, Refusal};

/// More than any driver binds.
const MAX_SIZE: u32 = 1 << 20;

/// A place in a block: a known number of bytes, and maybe a computed one.
#[derive(Clone, Copy)]
struct Address {
    words: Handle<GlobalVariable>,
    known: u32,
    computed: Option<Value>,
}

/// Flattens what GLSL's std140 would lay out differently: a matrix of two rows, or gaps.
pub fn flatten_uniforms(program: &mut Program) -> Result<(), Refusal> {
    let mut layouts = None;
    flatten(program, AddressSpace::Uniform, |module, ty| {
        let layouts = layouts
            .get_or_insert_with(|| [Rules::Std140, Rules::Std430].map(|it| it.lay_out(module)));
        // What std430 would pad is flattened too, if a storage buffer may share the type.
        !layouts[0][ty.index()].agrees
            || !(layouts[1][ty.index()].agrees || Rules::Std430.misfits(module).is_empty())
    })
}

/// Flattens what is packed tighter than Vulkan allows in a uniform buffer, where arrays, structs
/// and columns start at multiples of 16. naga itself takes matrices of two rows apart.
pub fn flatten_tight_uniforms(program: &mut Program) -> Result<(), Refusal> {
    let mut tight = None;
    flatten(program, AddressSpace::Uniform, |module, ty| {
        tight.get_or_insert_with(|| types_holding(module, |_, ty| is_tight(module, ty)))[ty.index()]
    })
}

/// Flattens immediates that hold 16-bit numbers, for which Vulkan has a feature of its own.
pub fn flatten_narrow_immediates(program: &mut Program) -> Result<(), Refusal> {
    flatten(program, AddressSpace::Immediate, |module, ty| {
        types_holding(module, |_, ty| ty.scalar_width() == Some(2))[ty.index()]
    })
}

fn is_tight(module: &Module, ty: &TypeInner) -> bool {
    match ty {
        TypeInner::Matrix { rows, scalar, .. } => *rows != VectorSize::Bi && scalar.width == 2,
        TypeInner::Array { stride, .. } => !stride.is_multiple_of(16),
        TypeInner::Struct { members, .. } => members.iter().enumerate().any(|(index, member)| {
            let inner = &module.types[member.ty].inner;
            let end = (member.offset + inner.size(module.to_ctx())).next_multiple_of(16);
            let is_crowded = members.get(index + 1).is_some_and(|next| next.offset < end);
            matches!(inner, TypeInner::Array { .. } | TypeInner::Struct { .. })
                && (is_crowded || !member.offset.is_multiple_of(16))
        }),
        _ => false,
    }
}

fn flatten(
    program: &mut Program,
    space: AddressSpace,
    mut is_wanted: impl FnMut(&Module, Handle<Type>) -> bool,
) -> Result<(), Refusal> {
    let module = program.module();
    let mut sizes = HashMap::new();
    for (handle, global) in module.global_variables.iter() {
        if global.space != space || !is_wanted(module, global.ty) {
            continue;
        }
        let size = module.types[global.ty].inner.size(module.to_ctx());
        let span = module.global_variables.get_span(handle);
        Refusal::any(
            (size > MAX_SIZE).then_some(span),
            "this uniform buffer is larger than 1 MiB",
        )?;
        sizes.insert(handle, size);
    }
    if sizes.is_empty() {
        return Ok(());
    }
    let mut flat = HashMap::new();
    program.edit(|module, info| {
        rewrite_expressions(module, info, |b, old| {
            let Expression::Load { pointer } = *old else { return None };
            let global = b.function.originating_global(pointer)?;
            let size = *sizes.get(&global)?;
            let words = *flat.entry(global).or_insert_with(|| declare(b, global, size));
            let (address, ty) = follow(b, pointer, words)?;
            load(b, address, ty)
        });
        // Only a name can still hold on to an old variable.
        for function in functions_mut(module) {
            let mut names = std::mem::take(&mut function.named_expressions);
            let is_old = |value| {
                function.originating_global(value).is_some_and(|it| sizes.contains_key(&it))
            };
            names.retain(|&value, _| !is_old(value));
            function.named_expressions = names;
        }
        naga::compact::compact(module, naga::compact::KeepUnused::No);
    })
}

fn array(b: &mut Builder, element: TypeInner, stride: u32, length: u32) -> TypeInner {
    let size = ArraySize::Constant(NonZeroU32::new(length).unwrap_or(NonZeroU32::MIN));
    TypeInner::Array { base: b.add_type(element), size, stride }
}

fn declare(b: &mut Builder, original: Handle<GlobalVariable>, size: u32) -> Handle<GlobalVariable> {
    let ty = if b.module.global_variables[original].space == AddressSpace::Immediate {
        // naga has no arrays in immediates.
        let ty = b.add_type(TypeInner::Scalar(Scalar::U32));
        let offsets = (0..size).step_by(4);
        let members = offsets.map(|offset| StructMember { name: None, ty, binding: None, offset });
        TypeInner::Struct { members: members.collect(), span: size.next_multiple_of(4) }
    } else {
        let row = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::U32 };
        array(b, row, 16, size.div_ceil(16))
    };
    let ty = b.add_type(ty);
    let globals = &mut b.module.global_variables;
    globals.append(GlobalVariable { ty, ..globals[original].clone() }, globals.get_span(original))
}

/// Where a chain of accesses leads, and the type there.
fn follow(
    b: &mut Builder,
    pointer: Value,
    words: Handle<GlobalVariable>,
) -> Option<(Address, Handle<Type>)> {
    match b.function.expressions[pointer] {
        Expression::GlobalVariable(global) => {
            let ty = b.module.global_variables[global].ty;
            Some((Address { words, known: 0, computed: None }, ty))
        }
        Expression::AccessIndex { base, index } => {
            let (address, ty) = follow(b, base, words)?;
            let (bytes, ty) = part(b, ty, index)?;
            Some((Address { known: address.known + bytes, ..address }, ty))
        }
        Expression::Access { base, index } => {
            let (address, ty) = follow(b, base, words)?;
            let (stride, ty) = part(b, ty, 1)?;
            let (index, stride) = (b.convert(index, Scalar::U32), b.literal(Literal::U32(stride)));
            let step = b.binary(Multiply, index, stride);
            let computed = address.computed.map_or(step, |earlier| b.binary(Add, earlier, step));
            Some((Address { computed: Some(computed), ..address }, ty))
        }
        _ => None,
    }
}

/// The offset and the type of a member, element, column or component.
fn part(b: &mut Builder, ty: Handle<Type>, index: u32) -> Option<(u32, Handle<Type>)> {
    Some(match b.module.types[ty].inner {
        TypeInner::Vector { scalar, .. } => {
            (index * u32::from(scalar.width), b.add_type(TypeInner::Scalar(scalar)))
        }
        TypeInner::Matrix { rows: size, scalar, .. } => (
            index * u32::from(scalar.width) * u32::from(size).next_power_of_two(),
            b.add_type(TypeInner::Vector { size, scalar }),
        ),
        TypeInner::Array { base, stride, .. } => (index * stride, base),
        TypeInner::Struct { ref members, .. } => {
            let member = members.get(index as usize)?;
            (member.offset, member.ty)
        }
        _ => return None,
    })
}

fn load(b: &mut Builder, address: Address, ty: Handle<Type>) -> Option<Value> {
    if let TypeInner::Scalar(scalar) = b.module.types[ty].inner {
        return Some(load_scalar(b, address, scalar));
    }
    let components = (0..b.module.types[ty].inner.components()?).map(|index| {
        let (bytes, part) = part(b, ty, index)?;
        load(b, Address { known: address.known + bytes, ..address }, part)
    });
    let components = components.collect::<Option<_>>()?;
    Some(b.add(Expression::Compose { ty, components }))
}

fn load_scalar(b: &mut Builder, address: Address, scalar: Scalar) -> Value {
    let pair = |scalar| TypeInner::Vector { size: VectorSize::Bi, scalar };
    let mut expr = load_word(b, address);
    if scalar.width == 2 {
        let ty = b.add_type(pair(scalar));
        let halves = b.add(Expression::Bitcast { expr, ty });
        return element(b, halves, address, 1, 1);
    }
    if scalar.width == 8 {
        let high = load_word(b, Address { known: address.known + 4, ..address });
        expr = b.compose(pair(Scalar::U32), vec![expr, high]);
    }
    let ty = b.add_type(TypeInner::Scalar(scalar));
    b.add(Expression::Bitcast { expr, ty })
}

/// The word that holds the byte at `address`.
fn load_word(b: &mut Builder, address: Address) -> Value {
    let words = b.add(Expression::GlobalVariable(address.words));
    let ty = &b.module.types[b.module.global_variables[address.words].ty].inner;
    let pointer = match (ty, address.computed) {
        (&TypeInner::Struct { span, .. }, Some(_)) => {
            // Only an array takes a computed index.
            let offsets = (0..span).step_by(4);
            let all =
                offsets.map(|known| load_word(b, Address { known, computed: None, ..address }));
            let all = all.collect();
            let ty = array(b, TypeInner::Scalar(Scalar::U32), 4, span / 4);
            let all = b.compose(ty, all);
            return element(b, all, address, 2, u32::MAX);
        }
        (TypeInner::Struct { .. }, None) => b.index(words, address.known / 4),
        _ => {
            let row = element(b, words, address, 4, u32::MAX);
            element(b, row, address, 2, 3)
        }
    };
    b.add(Expression::Load { pointer })
}

/// `base[(address >> shift) & mask]`.
fn element(b: &mut Builder, base: Value, address: Address, shift: u32, mask: u32) -> Value {
    let Some(computed) = address.computed else {
        return b.index(base, address.known >> shift & mask);
    };
    let mut index = computed;
    for (op, operand, neutral) in [(Add, address.known, 0), (ShiftRight, shift, 0), (And, mask, !0)]
    {
        if operand != neutral {
            let operand = b.literal(Literal::U32(operand));
            index = b.binary(op, index, operand);
        }
    }
    b.add(Expression::Access { base, index })
}

#[test]
fn a_matrix_of_two_rows_is_read_by_words() {
    let source = "
        struct U { turn: mat2x2f, shift: i32 }
        @group(0) @binding(0) var<uniform> u: U;
        @fragment fn main() -> @location(0) f32 {
            let column = &u.turn[1];
            return column.x + f32(u.shift);
        }";
    let text = crate::ir::edit::apply(&[flatten_uniforms], source).unwrap();
    assert!(text.contains("u: array<vec4<u32>, 2>"), "{text}");
    assert!(text.contains("u[0].z") && text.contains("u[1].x"), "{text}");
}
