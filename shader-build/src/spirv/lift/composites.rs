//! Spells out the operations on whole composites that naga or its writers lack.

use naga::Scalar;
use rspirv::spirv::{GlslStd450Op, Op};

use super::draft::{Draft, Edit, Id, Instruction, Result, Type};

/// The most parts that one value is taken apart into.
pub const MAX_PARTS: u32 = 16_384;

pub fn expand(module: &mut Draft) -> Result {
    module.rewrite(|module, instruction| {
        let Instruction { op, ty, ref args, .. } = *instruction;
        let is_numeric = || matches!(module.ty(ty), Type::Scalar(_) | Type::Vector(..));
        Ok(Edit::Replace(match op {
            Op::CopyMemory => {
                module.store(args[0], module.load(args[1]));
                return Ok(Edit::Remove);
            }
            Op::CopyLogical => convert(module, args[0], ty, &mut 0)?,
            Op::Undef => module.zero(ty),
            Op::Select if !is_numeric() => {
                let both = module.intern(Type::Array(ty, Some(module.uint(2))));
                let variable = module.local(both);
                module.store(variable, module.construct(both, &[args[2], args[1]]));
                let index = module.select(args[0], module.uint(1), module.uint(0));
                module.load(module.access(variable, &[index]))
            }
            Op::OuterProduct => {
                let column =
                    |at| module.binary(Op::VectorTimesScalar, args[0], module.extract(args[1], at));
                module.construct(ty, &(0..module.part_count(ty)).map(column).collect::<Vec<_>>())
            }
            // These two write through a pointer, which may lead into a buffer.
            Op::ExtInst => match instruction.extended() {
                Some(GlslStd450Op::Modf) => split(module, GlslStd450Op::ModfStruct, instruction),
                Some(GlslStd450Op::Frexp) => split(module, GlslStd450Op::FrexpStruct, instruction),
                _ => return Ok(Edit::Keep),
            },
            // `&&` and `||` take no vectors.
            Op::LogicalAnd | Op::LogicalOr if module.ty(ty) != Type::Scalar(Scalar::BOOL) => {
                match op {
                    Op::LogicalAnd => module.select(args[0], args[1], args[0]),
                    _ => module.select(args[0], args[0], args[1]),
                }
            }
            _ => return Ok(Edit::Keep),
        }))
    })
}

/// `value` as a type with the same parts.
fn convert(module: &Draft, value: Id, ty: Id, made: &mut u32) -> Result<Id> {
    if module.type_of(value) == ty {
        return Ok(value);
    }
    let count = module.part_count(ty);
    *made = made.saturating_add(count);
    if *made > MAX_PARTS {
        return module.refuse(format!("a value of over {MAX_PARTS} parts is copied whole"));
    }
    let part = |at| convert(module, module.extract(value, at), module.part_type(ty, at), made);
    Ok(module.construct(ty, &(0..count).map(part).collect::<Result<Vec<_>>>()?))
}

/// Uses the form of an instruction that returns both results, and stores the second.
fn split(module: &Draft, both: GlslStd450Op, instruction: &Instruction) -> Id {
    let (value, pointer) = (instruction.args[1], instruction.args[2]);
    let types = [instruction.ty, module.pointee(module.type_of(pointer)).unwrap_or(0)];
    let members = types.map(|ty| super::draft::Member { ty, ..Default::default() });
    let results = module.extended(both, module.intern(Type::Struct(members.into())), &[value]);
    module.store(pointer, module.extract(results, 1));
    module.extract(results, 0)
}

#[test]
#[ignore = "needs glslang"]
fn an_outer_product_is_made_by_columns() {
    let source = "void main() { o = outerProduct(v, v)[i.x]; }";
    super::testing::check(expand as _, "frag", source, ["Outer", "mat4x4<f32>(("]);
}
