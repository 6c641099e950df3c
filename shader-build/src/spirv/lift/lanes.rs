//! What depends on an invocation's lane in its subgroup: the masks, and counts within a ballot.
//!
//! naga has none of these, and gives the lane itself only in a workgroup of one dimension. So they
//! become private variables, which each entry point fills in first.

use naga::{FastHashSet, Scalar};
use rspirv::spirv::{
    BuiltIn, Decoration, GlslStd450Op as Glsl, GroupOperation, Op, Scope, StorageClass,
};

use super::draft::{Decorations, Draft, Edit, Global, Id, Instruction, Result};

pub fn resolve(module: &mut Draft) -> Result {
    use BuiltIn::*;
    let built_ins = module.globals.keys().filter_map(|&id| {
        let built_in = BuiltIn::from_u32(module.decoration(id, Decoration::BuiltIn)?)?;
        let is_mask = (SubgroupEqMask as u32..=SubgroupLtMask as u32).contains(&(built_in as u32));
        (is_mask || matches!(built_in, SubgroupLocalInvocationId | SubgroupSize))
            .then_some((id, built_in))
    });
    let built_ins: Vec<_> = built_ins.collect();
    let is_wide = |size: [u32; 3]| size[1] > 1 || size[2] > 1;
    let is_lacking = |&(_, built_in): &(Id, BuiltIn)| match built_in {
        SubgroupSize => false,
        SubgroupLocalInvocationId => {
            module.entry_points.iter().any(|it| is_wide(it.workgroup_size))
        }
        _ => true,
    };
    let ballots = module.instructions().filter(|it| it.op == Op::GroupNonUniformBallot);
    let ballots: FastHashSet<Id> = ballots.map(|it| it.id).collect();
    // Only the bits of the subgroup's lanes count, and a value like `~ballot` has others set.
    let may_have_stray_bits = |it: &Instruction| {
        matches!(it.op, Op::GroupNonUniformBallotBitCount | Op::GroupNonUniformBallotFindMSB)
            && it.args.last().is_some_and(|votes| !ballots.contains(votes))
    };
    let is_resolved = |it: &Instruction| needs_lane(it) || may_have_stray_bits(it);
    if !built_ins.iter().any(is_lacking) && !module.instructions().any(is_resolved) {
        return Ok(());
    }
    let has_lane = built_ins.iter().any(|&(_, built_in)| built_in != SubgroupSize)
        || module.instructions().any(needs_lane);
    for (id, _) in &built_ins {
        let class = StorageClass::Private;
        module.set_global(*id, Global { class, ..module.globals[id].clone() });
    }
    let own_lane = declare(module, StorageClass::Private, "subgroup_lane");
    let own_size = declare(module, StorageClass::Private, "subgroup_width");
    module.rewrite(|module, instruction| {
        let Instruction { op, ty, ref args, .. } = *instruction;
        let lane = || module.load(own_lane);
        Ok(Edit::Replace(match op {
            _ if !is_resolved(instruction) => return Ok(Edit::Keep),
            _ if !needs_lane(instruction) => {
                let (mut args, lanes) = (args.clone(), below(module, module.load(own_size)));
                let votes = args.len() - 1;
                args[votes] = module.binary(Op::BitwiseAnd, args[votes], lanes);
                module.op(op, ty, &args)
            }
            Op::GroupNonUniformInverseBallot => bit(module, args[1], lane()),
            _ if args[1] == GroupOperation::ExclusiveScan as u32 => count(module, args[2], lane()),
            _ => count(module, args[2], module.with_literal(Op::IAdd, lane(), 1)),
        }))
    })?;
    let [given_lane, given_size] = [SubgroupLocalInvocationId, SubgroupSize].map(|built_in| {
        let id = declare(module, StorageClass::Input, "subgroup_input");
        module.decorations.insert(id, Decorations(vec![(Decoration::BuiltIn, built_in as u32)]));
        id
    });
    for index in 0..module.entry_points.len() {
        let entry = &mut module.entry_points[index];
        let (function, is_wide) = (entry.function, is_wide(entry.workgroup_size));
        entry.variables.push(given_size);
        entry.variables.extend((has_lane && !is_wide).then_some(given_lane));
        let Some(at) = module.functions.iter().position(|it| it.id == function) else { continue };
        module.line.set(module.functions[at].line());
        let lane = match (has_lane, is_wide) {
            (false, _) => module.uint(0),
            (true, false) => module.load(given_lane),
            (true, true) => find_lane(module),
        };
        let size = module.load(given_size);
        module.store(own_lane, lane);
        module.store(own_size, size);
        for &(id, built_in) in &built_ins {
            let value = value_of(module, built_in, lane, size);
            module.store(id, module.bitcast(value, module.globals[&id].ty));
        }
        let prologue = module.take_emitted();
        module.functions[at].blocks[0].instructions.splice(0..0, prologue);
    }
    Ok(())
}

fn needs_lane(instruction: &Instruction) -> bool {
    let scans = [GroupOperation::InclusiveScan as u32, GroupOperation::ExclusiveScan as u32];
    instruction.op == Op::GroupNonUniformInverseBallot
        || instruction.op == Op::GroupNonUniformBallotBitCount
            && scans.contains(&instruction.args[1])
}

fn declare(module: &mut Draft, class: StorageClass, name: &str) -> Id {
    let id = module.new_id();
    module.set_global(id, Global::new(class, module.numeric(Scalar::U32, 1)));
    module.names.insert(id, name.to_owned());
    id
}

fn value_of(module: &Draft, built_in: BuiltIn, lane: Id, size: Id) -> Id {
    let next = || module.with_literal(Op::IAdd, lane, 1);
    let between = |from, to| module.binary(Op::BitwiseXor, below(module, from), below(module, to));
    match built_in {
        BuiltIn::SubgroupLtMask => below(module, lane),
        BuiltIn::SubgroupLeMask => below(module, next()),
        BuiltIn::SubgroupEqMask => between(lane, next()),
        BuiltIn::SubgroupGeMask => between(lane, size),
        BuiltIn::SubgroupGtMask => between(next(), size),
        BuiltIn::SubgroupSize => size,
        _ => lane,
    }
}

/// A ballot of the lanes before `end`.
fn below(module: &Draft, end: Id) -> Id {
    let ty = module.numeric(Scalar::U32, 4);
    let starts = [0, 32, 64, 96].map(|lane| module.uint(lane));
    let starts = module.intern_constant(Op::ConstantComposite, ty, starts.into());
    let ends = module.extended(Glsl::UMax, ty, &[module.construct(ty, &[end; 4]), starts]);
    let bits = module.binary(Op::ISub, ends, starts);
    let shift = module.with_literal(Op::BitwiseAnd, bits, 31);
    let beyond = module.binary(Op::ShiftLeftLogical, module.literal(ty, 1), shift);
    let is_partial = module.compare(Op::ULessThan, bits, module.literal(ty, 32));
    module.with_literal(Op::ISub, module.select(is_partial, beyond, module.literal(ty, 0)), 1)
}

/// The votes of the lanes before `end`.
fn count(module: &Draft, ballot: Id, end: Id) -> Id {
    let votes = module.binary(Op::BitwiseAnd, ballot, below(module, end));
    let args = [module.uint(Scope::Subgroup as u32), GroupOperation::Reduce as u32, votes];
    module.op(Op::GroupNonUniformBallotBitCount, module.type_of(end), &args)
}

/// One lane's vote.
pub fn bit(module: &Draft, ballot: Id, lane: Id) -> Id {
    let lane = module.as_32_bits(lane, naga::ScalarKind::Uint);
    let word = module.with_literal(Op::ShiftRightLogical, lane, 5);
    let word = module.op(Op::VectorExtractDynamic, module.type_of(lane), &[ballot, word]);
    let shift = module.with_literal(Op::BitwiseAnd, lane, 31);
    let vote = module.binary(Op::ShiftRightLogical, word, shift);
    module.compare(Op::INotEqual, module.with_literal(Op::BitwiseAnd, vote, 1), module.uint(0))
}

/// An invocation knows which lanes are active and how many come before it, so a binary search
/// finds its own.
fn find_lane(module: &Draft) -> Id {
    let (scope, uint) = (module.uint(Scope::Subgroup as u32), module.numeric(Scalar::U32, 1));
    let vote = module.literal(module.numeric(Scalar::BOOL, 1), 1);
    let active =
        module.op(Op::GroupNonUniformBallot, module.numeric(Scalar::U32, 4), &[scope, vote]);
    let scan = [scope, GroupOperation::ExclusiveScan as u32, module.uint(1)];
    let rank = module.op(Op::GroupNonUniformIAdd, uint, &scan);
    let zero = module.binary(Op::ISub, rank, rank);
    (0..7).rev().fold(zero, |lane, power| {
        let later = module.with_literal(Op::IAdd, lane, 1 << power);
        let fits = module.compare(Op::ULessThanEqual, count(module, active, later), rank);
        module.select(fits, later, lane)
    })
}

#[test]
#[ignore = "needs glslang"]
fn a_mask_is_computed_from_the_lane() {
    let source = "void main() { o = vec4(gl_SubgroupLtMask); }";
    super::testing::check(
        resolve as _,
        "frag",
        source,
        ["`SubgroupLtMask` has no", "gl_SubgroupLtMask = (select("],
    );
}
