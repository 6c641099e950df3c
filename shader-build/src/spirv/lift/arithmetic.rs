//! Spells out the arithmetic that naga lacks, or reads as something nearly the same.

use naga::Scalar;
use naga::ScalarKind::{Sint, Uint};
use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::draft::{Draft, Edit, Id, Instruction, Result};

const EXPONENT: u64 = 0x7f80_0000;

pub fn expand(module: &mut Draft) -> Result {
    module.rewrite(|module, instruction| {
        let Instruction { op, ty, ref args, .. } = *instruction;
        let compare = |op| module.compare(op, args[0], args[1]);
        let not = |value| module.unary(Op::LogicalNot, value);
        let differs = || {
            let less = compare(Op::FOrdLessThan);
            module.select(less, less, compare(Op::FOrdGreaterThan))
        };
        Ok(Edit::Replace(match op {
            // With a NaN, `!=` differs between naga's writers. Its other comparisons are false.
            Op::FOrdNotEqual => differs(),
            Op::FUnordNotEqual => not(compare(Op::FOrdEqual)),
            Op::FUnordEqual => not(differs()),
            Op::FUnordLessThan => not(compare(Op::FOrdGreaterThanEqual)),
            Op::FUnordLessThanEqual => not(compare(Op::FOrdGreaterThan)),
            Op::FUnordGreaterThan => not(compare(Op::FOrdLessThanEqual)),
            Op::FUnordGreaterThanEqual => not(compare(Op::FOrdLessThan)),

            Op::IsNan | Op::IsInf => classify(module, op, args[0]),
            Op::SMod => module.bitcast(floored_remainder(module, args[0], args[1]), ty),
            Op::QuantizeToF16 => module.by_component(ty, args[0], |value| {
                let (pair, uint) = (module.numeric(Scalar::F32, 2), module.numeric(Scalar::U32, 1));
                let packed = module.extended(
                    Glsl::PackHalf2x16,
                    uint,
                    &[module.construct(pair, &[value; 2])],
                );
                module.extract(module.extended(Glsl::UnpackHalf2x16, pair, &[packed]), 0)
            }),
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
                pair(module, ty, wide_result(module, op, args[0], args[1]))
            }
            Op::ExtInst => match instruction.extended() {
                Some(Glsl::ModfStruct) => {
                    let whole = module.extended(Glsl::Trunc, module.type_of(args[1]), &[args[1]]);
                    pair(module, ty, [module.binary(Op::FSub, args[1], whole), whole])
                }
                Some(Glsl::NMin) => passing_over_nan(module, Glsl::FMin, args[1], args[2]),
                Some(Glsl::NMax) => passing_over_nan(module, Glsl::FMax, args[1], args[2]),
                Some(Glsl::NClamp) => {
                    let raised = passing_over_nan(module, Glsl::FMax, args[1], args[2]);
                    passing_over_nan(module, Glsl::FMin, raised, args[3])
                }
                // naga has these for vectors only. A second component of zero changes nothing.
                Some(
                    op @ (Glsl::Normalize | Glsl::Reflect | Glsl::Refract | Glsl::FaceForward),
                ) if module.components(ty) == 1 => {
                    let (pair, zero) = (module.numeric(module.scalar(ty), 2), module.zero(ty));
                    let mut operands = args[1..].to_vec();
                    let vectors = if op == Glsl::Refract { 2 } else { operands.len() };
                    operands[..vectors]
                        .iter_mut()
                        .for_each(|it| *it = module.construct(pair, &[*it, zero]));
                    module.extract(module.extended(op, pair, &operands), 0)
                }
                Some(Glsl::FrexpStruct) => pair(module, ty, frexp(module, args[1])?),
                Some(Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32) => module.bitcast(args[1], ty),
                _ => return Ok(Edit::Keep),
            },
            _ => return Ok(Edit::Keep),
        }))
    })
}

fn pair(module: &Draft, ty: Id, parts: [Id; 2]) -> Id {
    let parts = [0, 1].map(|at| module.bitcast(parts[at as usize], module.part_type(ty, at)));
    module.construct(ty, &parts)
}

/// `OpIsNan` or `OpIsInf`. WGSL has neither, and fast math folds away a test that is made of floats.
fn classify(module: &Draft, op: Op, mut value: Id) -> Id {
    let ty = module.type_of(value);
    match module.scalar(ty) {
        Scalar::F32 => {}
        Scalar::F64 if op == Op::IsInf => {
            return module.op(op, module.shaped_like(ty, Scalar::BOOL), &[value]);
        }
        _ => value = module.op(Op::FConvert, module.shaped_like(ty, Scalar::F32), &[value]),
    }
    let magnitude = module.with_literal(Op::BitwiseAnd, module.as_kind(value, Uint), 0x7fff_ffff);
    let test = if op == Op::IsNan { Op::UGreaterThan } else { Op::IEqual };
    module.compare(test, magnitude, module.literal(module.type_of(magnitude), EXPONENT))
}

/// HLSL's `min` or `max`, which gives the other operand for a NaN.
fn passing_over_nan(module: &Draft, op: Glsl, a: Id, b: Id) -> Id {
    let ty = module.type_of(a);
    let is_number =
        |&bits: &u64| module.scalar(ty) == Scalar::F32 && !f32::from_bits(bits as u32).is_nan();
    let or_else = |value, other| match module.component_bits(value) {
        Some(constant) if constant.iter().all(is_number) => value,
        _ => module.select(classify(module, Op::IsNan, value), other, value),
    };
    module.extended(op, ty, &[or_else(a, b), or_else(b, a)])
}

/// The remainder with the divisor's sign. naga's reader computes it in floats.
fn floored_remainder(module: &Draft, dividend: Id, divisor: Id) -> Id {
    let (dividend, divisor) = (module.as_kind(dividend, Sint), module.as_kind(divisor, Sint));
    let zero = module.literal(module.type_of(divisor), 0);
    let rest = module.binary(Op::SRem, dividend, divisor);
    let signs_differ =
        module.compare(Op::SLessThan, module.binary(Op::BitwiseXor, rest, divisor), zero);
    let moved = module.select(signs_differ, module.binary(Op::IAdd, rest, divisor), rest);
    module.select(module.compare(Op::IEqual, rest, zero), zero, moved)
}

/// The low and the high half of a sum, a difference or a product.
fn wide_result(module: &Draft, op: Op, a: Id, b: Id) -> [Id; 2] {
    let (a, b) = (module.as_kind(a, Uint), module.as_kind(b, Uint));
    let ty = module.type_of(a);
    let is_below = |a, b| {
        module.select(
            module.compare(Op::ULessThan, a, b),
            module.literal(ty, 1),
            module.literal(ty, 0),
        )
    };
    let (add, multiply) =
        (|a, b| module.binary(Op::IAdd, a, b), |a, b| module.binary(Op::IMul, a, b));
    match op {
        Op::IAddCarry => {
            let sum = add(a, b);
            return [sum, is_below(sum, a)];
        }
        Op::ISubBorrow => return [module.binary(Op::ISub, a, b), is_below(a, b)],
        _ => {}
    }
    let half = 4 * u64::from(module.scalar(ty).width);
    let low = |value| module.with_literal(Op::BitwiseAnd, value, (1 << half) - 1);
    let high = |value| module.with_literal(Op::ShiftRightLogical, value, half);
    let first = add(multiply(high(a), low(b)), high(multiply(low(a), low(b))));
    let second = add(multiply(low(a), high(b)), low(first));
    let mut upper = add(multiply(high(a), high(b)), add(high(first), high(second)));
    if op == Op::SMulExtended {
        let sign = |value| module.with_literal(Op::ShiftRightLogical, value, 2 * half - 1);
        upper = module.binary(Op::ISub, upper, add(multiply(sign(a), b), multiply(sign(b), a)));
    }
    [multiply(a, b), upper]
}

/// The fraction and the exponent. A subnormal counts as zero, as GPUs may take it.
fn frexp(module: &Draft, value: Id) -> Result<[Id; 2]> {
    let ty = module.type_of(value);
    if module.scalar(ty) != Scalar::F32 {
        return module.refuse("`frexp` is translated only for 32-bit floats");
    }
    let bits = module.as_kind(value, Uint);
    let zero = module.literal(module.type_of(bits), 0);
    let biased = module.with_literal(Op::BitwiseAnd, bits, EXPONENT);
    let is_zero = module.compare(Op::IEqual, biased, zero);
    let exponent =
        module.with_literal(Op::ISub, module.with_literal(Op::ShiftRightLogical, biased, 23), 126);
    let mantissa = module.with_literal(Op::BitwiseAnd, bits, !EXPONENT);
    let fraction = module.with_literal(Op::BitwiseOr, mantissa, 0.5f32.to_bits().into());
    let sign = module.with_literal(Op::BitwiseAnd, bits, 1 << 31);
    Ok([module.select(is_zero, sign, fraction), module.select(is_zero, zero, exponent)])
}

#[test]
#[ignore = "needs glslang"]
fn a_remainder_stays_in_integers() {
    let source = "void main() { o.x = i.x % i.y; }";
    super::testing::check(expand as _, "frag", source, ["floor((f32(", "select(select("]);
}
