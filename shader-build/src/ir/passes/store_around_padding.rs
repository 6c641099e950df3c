//! Stores a value in a storage buffer part by part, where storing it whole would write its padding.
//! Those bytes belong to the host, or to another binding of the same buffer.

use naga::BinaryOperator::{Add, GreaterEqual};
use naga::{
    AddressSpace, ArraySize, Block, Expression, Handle, Literal, Module, Scalar, Statement,
    TypeInner, VectorSize,
};

use crate::ir::edit::{Builder, Value, Values};
use crate::ir::{Program, Refusal};

/// For a language in which only the gaps between a struct's members may be written.
pub fn store_around_gaps(program: &mut Program) -> Result<(), Refusal> {
    split_stores(program, false)
}

/// For a language in which a vector of three may also be stored as one of four.
pub fn store_around_padding(program: &mut Program) -> Result<(), Refusal> {
    split_stores(program, true)
}

struct Padding {
    follows_three: bool,
    /// Whether each type has any, by its index.
    in_type: Vec<bool>,
}

fn split_stores(program: &mut Program, follows_three: bool) -> Result<(), Refusal> {
    let module = program.module();
    let mut padding = Padding { follows_three, in_type: Vec::new() };
    for (_, ty) in module.types.iter() {
        padding.in_type.push(padding.is_in(module, &ty.inner));
    }
    let splits = |values: Values, it: &Statement| {
        let Statement::Store { pointer, value } = *it else { return false };
        matches!(values.ty(pointer).pointer_space(), Some(AddressSpace::Storage { .. }))
            && padding.is_in(values.module, values.ty(value))
    };
    program.replace_statements(splits, |b, old| {
        if let Statement::Store { pointer, value } = old {
            padding.store(b, pointer, value, &b.ty(value).clone());
        }
    })
}

impl Padding {
    fn is_in(&self, module: &Module, ty: &TypeInner) -> bool {
        match *ty {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { rows: size, .. } => {
                self.follows_three && size == VectorSize::Tri
            }
            TypeInner::Array { base, .. } => self.in_type[base.index()],
            TypeInner::Struct { ref members, span } => {
                let sizes =
                    members.iter().map(|it| module.types[it.ty].inner.size(module.to_ctx()));
                sizes.fold(0, u32::saturating_add) < span
                    || members.iter().any(|it| self.in_type[it.ty.index()])
            }
            _ => false,
        }
    }

    fn store(&self, b: &mut Builder, pointer: Value, value: Value, ty: &TypeInner) {
        let inner = |ty: Handle<naga::Type>| b.module.types[ty].inner.clone();
        let parts = match *ty {
            _ if !self.is_in(b.module, ty) => return b.push(Statement::Store { pointer, value }),
            TypeInner::Vector { scalar, .. } => vec![TypeInner::Scalar(scalar); 3],
            TypeInner::Matrix { columns, rows: size, scalar } => {
                vec![TypeInner::Vector { size, scalar }; columns as usize]
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().map(|it| inner(it.ty)).collect()
            }
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                let element = inner(base);
                return repeat(b, length.get(), |b, index| {
                    let [pointer, value] =
                        [pointer, value].map(|base| b.add(Expression::Access { base, index }));
                    self.store(b, pointer, value, &element);
                });
            }
            _ => unreachable!("a buffer holds nothing else that can be stored whole"),
        };
        for (index, part) in (0..).zip(parts) {
            let [pointer, value] = [pointer, value].map(|base| b.index(base, index));
            self.store(b, pointer, value, &part);
        }
    }
}

/// Pushes a loop, whose `body` is given each index below `count`.
fn repeat(b: &mut Builder, count: u32, body: impl FnOnce(&mut Builder, Value)) {
    let ty = b.add_type(TypeInner::Scalar(Scalar::U32));
    let pointer = b.local(ty);
    let [zero, one, count] = [0, 1, count].map(|it| b.literal(Literal::U32(it)));
    b.push(Statement::Store { pointer, value: zero });
    let body = b.block(|b| {
        let index = b.add(Expression::Load { pointer });
        let condition = b.binary(GreaterEqual, index, count);
        let accept = b.block(|b| b.push(Statement::Break));
        b.push(Statement::If { condition, accept, reject: Block::new() });
        body(b, index);
        let value = b.binary(Add, index, one);
        b.push(Statement::Store { pointer, value });
    });
    b.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
}

#[test]
fn only_what_has_padding_is_split() {
    let source = "
        struct Gap { a: f32, b: vec2f }
        struct All { gaps: array<Gap, 900>, three: vec3f, four: vec4f }
        @group(0) @binding(0) var<storage, read_write> whole: All;
        fn f(value: All) { whole = value; }";
    let text = crate::ir::edit::apply(&[store_around_gaps], source).unwrap();
    assert!(text.contains(">= 900u") && text.contains("].b = value.gaps["), "{text}");
    assert!(text.contains("whole.three = value.three;"), "{text}");
    let text = crate::ir::edit::apply(&[store_around_padding], source).unwrap();
    assert!(
        text.contains("whole.three.z = ") && text.contains("whole.four = value.four;"),
        "{text}"
    );
}
