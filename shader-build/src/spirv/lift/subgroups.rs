//! The subgroup operations that are allowed, and those that can be said with them.

use naga::{Scalar, ScalarKind};
use rspirv::spirv::{GlslStd450Op as Glsl, GroupOperation, Op, Scope};

use super::allowed::untranslatable;
use super::draft::{Draft, Edit, Id, Instruction, Result};

pub fn mend(module: &mut Draft) -> Result {
    use Op::*;
    module.rewrite(|module, instruction| {
        let Instruction { op, ty, ref args, .. } = *instruction;
        if !instruction.is_subgroup() {
            return Ok(Edit::Keep);
        }
        let scope = args[0];
        if module.bits(scope) != Some(Scope::Subgroup as u64) {
            return module.refuse("a group operation reaches beyond the subgroup");
        }
        if instruction.has_group_operation() && args[1] > GroupOperation::ExclusiveScan as u32 {
            return module.refuse("clustered subgroup operations have no translation");
        }
        let is_arithmetic = matches!(
            op,
            GroupNonUniformIAdd | GroupNonUniformFAdd | GroupNonUniformIMul | GroupNonUniformFMul
        );
        if instruction.has_group_operation()
            && args[1] != GroupOperation::Reduce as u32
            && !is_arithmetic
        {
            return module.refuse("only sums and products are translated as subgroup scans");
        }
        let uint = module.numeric(Scalar::U32, 1);
        let through_numbers = |op, at: usize| {
            let numbers = module.shaped_like(ty, Scalar::U32);
            let mut args = args.clone();
            args[at] = as_number(module, args[at]);
            module.compare(INotEqual, module.op(op, numbers, &args), module.literal(numbers, 0))
        };
        Ok(Edit::Replace(match op {
            GroupNonUniformElect => {
                let earlier = [scope, GroupOperation::ExclusiveScan as u32, module.uint(1)];
                module.compare(
                    IEqual,
                    module.op(GroupNonUniformIAdd, uint, &earlier),
                    module.uint(0),
                )
            }
            GroupNonUniformAllEqual => {
                let own = as_number(module, args[1]);
                let value = module.type_of(own);
                let is_float = module.scalar(value).kind == ScalarKind::Float;
                let first = module.op(GroupNonUniformBroadcastFirst, value, &[scope, own]);
                let mut same =
                    module.compare(if is_float { FOrdEqual } else { IEqual }, own, first);
                if module.components(value) > 1 {
                    same = module.op(All, ty, &[same]);
                }
                module.op(GroupNonUniformAll, ty, &[scope, same])
            }
            GroupNonUniformBallotBitExtract => super::lanes::bit(module, args[1], args[2]),
            GroupNonUniformBallotBitCount => {
                let counts = module.unary(BitCount, args[2]);
                (1..4).fold(module.extract(counts, 0), |sum, at| {
                    module.binary(IAdd, sum, module.extract(counts, at))
                })
            }
            GroupNonUniformBallotFindLSB => find(module, args[1], Glsl::FindILsb, [3, 2, 1, 0]),
            GroupNonUniformBallotFindMSB => find(module, args[1], Glsl::FindUMsb, [0, 1, 2, 3]),
            GroupNonUniformLogicalAnd => through_numbers(GroupNonUniformBitwiseAnd, 2),
            GroupNonUniformLogicalOr => through_numbers(GroupNonUniformBitwiseOr, 2),
            GroupNonUniformLogicalXor => through_numbers(GroupNonUniformBitwiseXor, 2),
            GroupNonUniformQuadSwap if module.bits(args[2]).is_none_or(|way| way > 2) => {
                return module.refuse("the SPIR-V is malformed: a quad swap has no direction");
            }
            GroupNonUniformBroadcast
            | GroupNonUniformBroadcastFirst
            | GroupNonUniformShuffle
            | GroupNonUniformShuffleXor
            | GroupNonUniformShuffleUp
            | GroupNonUniformShuffleDown
            | GroupNonUniformQuadBroadcast
            | GroupNonUniformQuadSwap => {
                // naga's broadcast takes a constant lane, and a shuffle any.
                let is_shuffle = op == GroupNonUniformBroadcast && module.bits(args[2]).is_none();
                let op = if is_shuffle { GroupNonUniformShuffle } else { op };
                match module.scalar(ty) {
                    Scalar::BOOL => through_numbers(op, 1),
                    _ => module.op(op, ty, args),
                }
            }
            GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot => {
                return Ok(Edit::Keep);
            }
            _ if instruction.has_group_operation() => return Ok(Edit::Keep),
            _ => return untranslatable(module, "instruction", format_args!("Op{op:?}")),
        }))
    })
}

/// The lane that `op` finds in the last of `words` to have a vote.
fn find(module: &Draft, ballot: Id, op: Glsl, words: [u32; 4]) -> Id {
    let (uint, zero) = (module.numeric(Scalar::U32, 1), module.uint(0));
    words.into_iter().fold(module.uint(u32::MAX), |found, at| {
        let word = module.extract(ballot, at);
        let bit = module.extended(op, uint, &[word]);
        let lane = module.with_literal(Op::IAdd, bit, u64::from(32 * at));
        module.select(module.compare(Op::IEqual, word, zero), found, lane)
    })
}

/// naga reduces and moves only numbers.
fn as_number(module: &Draft, value: Id) -> Id {
    let ty = module.type_of(value);
    if module.scalar(ty) != Scalar::BOOL {
        return value;
    }
    let [zero, one] = [0, 1].map(|bits| module.literal(module.shaped_like(ty, Scalar::U32), bits));
    module.select(value, one, zero)
}

/// naga has no bitwise subgroup operation on 16-bit integers, and 32 bits give the same low half.
pub fn widen_shorts(module: &mut Draft) -> Result {
    module.rewrite(|module, instruction| {
        let at = 1 + usize::from(instruction.has_group_operation());
        let Some(&value) = instruction.args.get(at).filter(|_| instruction.is_subgroup()) else {
            return Ok(Edit::Keep);
        };
        let narrow = module.type_of(value);
        if !matches!(module.scalar(narrow), Scalar::I16 | Scalar::U16) {
            return Ok(Edit::Keep);
        }
        let is_signed = matches!(instruction.op, Op::GroupNonUniformSMin | Op::GroupNonUniformSMax);
        let mut args = instruction.args.clone();
        args[at] =
            module.as_32_bits(value, if is_signed { ScalarKind::Sint } else { ScalarKind::Uint });
        if instruction.ty != narrow {
            return Ok(Edit::Replace(module.op(instruction.op, instruction.ty, &args)));
        }
        let wide = module.op(instruction.op, module.type_of(args[at]), &args);
        Ok(Edit::Replace(module.op(Op::UConvert, narrow, &[wide])))
    })
}

#[test]
#[ignore = "needs glslang"]
fn a_short_is_reduced_in_32_bits() {
    let source = "void main() { o.x = subgroupXor(int16_t(i.x)); }";
    super::testing::check(widen_shorts as _, "frag", source, ["invalid type", "subgroupXor(u32("]);
}

#[test]
#[ignore = "needs glslang"]
fn the_first_lane_is_elected() {
    let source = "void main() { if (subgroupElect()) o = v; }";
    super::testing::check(mend as _, "frag", source, ["malformed", "subgroupExclusiveAdd(1u)"]);
}
