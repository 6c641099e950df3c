//! Barriers and atomics.

use std::mem;

use naga::{AtomicFunction, BinaryOperator, Block, Expression, ScalarKind, Statement};
use rspirv::spirv::{MemorySemantics as Memory, Op, Scope};

use super::draft::{Draft, Edit, Instruction, Result, Type};
use super::read::{Read, for_each_block};

pub fn mend_atomics(module: &mut Draft) -> Result {
    module.rewrite(|module, instruction| {
        if !instruction.is_atomic() {
            return Ok(Edit::Keep);
        }
        check_operation(module, instruction)?;
        check_memory(module, instruction)?;
        if instruction.op != Op::AtomicCompareExchange {
            return Ok(Edit::Keep);
        }
        // The variable takes the old value out of the loop of `retry_weak_exchanges`.
        let old = module.local(instruction.ty);
        module.store(old, module.op(instruction.op, instruction.ty, &instruction.args));
        Ok(Edit::Replace(module.load(old)))
    })
}

/// Makes each run of barriers one barrier, since only some targets have one for memory alone.
/// The reader goes by the memory and not the scope, so the memory is made to say both.
pub fn join_barriers(module: &mut Draft) -> Result {
    module.each_function(|module, function| {
        function.blocks.iter_mut().try_for_each(|block| join(module, &mut block.instructions))
    })
}

fn join(module: &Draft, instructions: &mut Vec<Instruction>) -> Result {
    let is_barrier = |it: &Instruction| matches!(it.op, Op::ControlBarrier | Op::MemoryBarrier);
    if !instructions.iter().any(is_barrier) {
        return Ok(());
    }
    for run in mem::take(instructions).chunk_by(|a, b| is_barrier(a) && is_barrier(b)) {
        if !is_barrier(&run[0]) {
            module.put_back(run[0].clone());
            continue;
        }
        module.line.set(run[0].line);
        let (mut memory, mut waits_for) = (Memory::empty(), None);
        for barrier in run {
            let semantics = module.bits(barrier.args[barrier.args.len() - 1]).unwrap_or(0);
            memory |= Memory::from_bits_truncate(semantics as u32);
            if barrier.op == Op::ControlBarrier {
                waits_for =
                    match module.bits(barrier.args[0]).and_then(|s| Scope::from_u32(s as u32)) {
                        Some(Scope::Subgroup) => waits_for.or(Some(Scope::Subgroup)),
                        Some(Scope::Workgroup) => Some(Scope::Workgroup),
                        _ => return module.refuse("a barrier reaches beyond the workgroup"),
                    };
            }
        }
        memory &= Memory::UNIFORM_MEMORY | Memory::WORKGROUP_MEMORY | Memory::IMAGE_MEMORY;
        let scope = module.uint(waits_for.unwrap_or(Scope::Workgroup) as u32);
        let memory = match waits_for {
            Some(Scope::Subgroup) => Memory::SUBGROUP_MEMORY,
            Some(_) if memory.is_empty() => Memory::WORKGROUP_MEMORY,
            _ => memory,
        };
        match waits_for {
            Some(_) => {
                module.statement(Op::ControlBarrier, &[scope, scope, module.uint(memory.bits())])
            }
            None => module.statement(Op::MemoryBarrier, &[scope, module.uint(memory.bits())]),
        }
    }
    *instructions = module.take_emitted();
    Ok(())
}

pub fn check_operation(module: &Draft, atomic: &Instruction) -> Result {
    let ordered = Memory::ACQUIRE
        | Memory::RELEASE
        | Memory::ACQUIRE_RELEASE
        | Memory::SEQUENTIALLY_CONSISTENT;
    if module.bits(atomic.args[2]).is_none_or(|semantics| semantics as u32 & ordered.bits() != 0) {
        return module
            .refuse("only relaxed atomics are translated, and this one acquires or releases");
    }
    let sign = match atomic.op {
        Op::AtomicSMin | Op::AtomicSMax => Some(ScalarKind::Sint),
        Op::AtomicUMin | Op::AtomicUMax => Some(ScalarKind::Uint),
        _ => None,
    };
    if sign.is_some_and(|kind| kind != module.scalar(atomic.ty).kind) {
        return module.refuse("an atomic minimum or maximum differs in sign from its memory");
    }
    Ok(())
}

fn check_memory(module: &Draft, atomic: &Instruction) -> Result {
    let chain = module.chain(atomic.args[0]);
    let Some(global) = module.globals.get(&chain.root) else {
        return module.refuse("an atomic operation works on a local variable");
    };
    chain.indices.iter().try_fold(global.ty, |ty, &index| match module.ty(ty) {
        Type::Vector(..) => {
            module.refuse("an atomic operation works on a component of a shared vector")
        }
        _ => Ok(module.part_type(ty, module.bits(index).unwrap_or(0) as u32)),
    })?;
    Ok(())
}

/// naga's compare-and-exchange may fail for no reason, and SPIR-V's may not: so it tries again.
pub fn retry_weak_exchanges(read: &mut Read) {
    let exchange = |statement: &Statement| match *statement {
        Statement::Atomic { fun: AtomicFunction::Exchange { compare }, result, .. } => {
            compare.zip(result)
        }
        _ => None,
    };
    for (_, function) in read.ir.functions.iter_mut() {
        let expressions = &mut function.expressions;
        for_each_block(&mut function.body, &mut |block| {
            if !block.iter().any(|statement| exchange(statement).is_some()) {
                return;
            }
            let mut statements = mem::take(block).span_into_iter();
            while let Some((statement, span)) = statements.next() {
                let Some((expected, result)) = exchange(&statement) else {
                    block.push(statement, span);
                    continue;
                };
                // The exchange, the `Emit` of its old value, and the store of that.
                let mut body = Block::from_vec(vec![statement]);
                statements
                    .by_ref()
                    .take(2)
                    .for_each(|(statement, span)| body.push(statement, span));
                let start = expressions.len();
                let mut add = |expression| expressions.append(expression, span);
                let [old, exchanged] =
                    [0, 1].map(|index| add(Expression::AccessIndex { base: result, index }));
                let differs = add(Expression::Binary {
                    op: BinaryOperator::NotEqual,
                    left: old,
                    right: expected,
                });
                let condition = add(Expression::Binary {
                    op: BinaryOperator::LogicalOr,
                    left: exchanged,
                    right: differs,
                });
                body.push(Statement::Emit(expressions.range_from(start)), span);
                let accept = Block::from_vec(vec![Statement::Break]);
                body.push(Statement::If { condition, accept, reject: Block::new() }, span);
                block
                    .push(Statement::Loop { body, continuing: Block::new(), break_if: None }, span);
            }
        });
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_run_of_barriers_is_one() {
    let source = "void main() { memoryBarrierShared(); barrier(); }";
    super::testing::check(
        join_barriers as _,
        "comp",
        source,
        ["workgroupBarrier(); workgroupBarrier();", "{ workgroupBarrier(); return;"],
    );
}

#[test]
#[ignore = "needs glslang"]
fn an_atomic_on_a_vector_is_refused_in_plain_words() {
    let source = "shared ivec2 n; void main() { atomicAdd(n.y, 1); }";
    super::testing::check(
        mend_atomics as _,
        "comp",
        source,
        ["malformed", "a component of a shared vector"],
    );
}

#[test]
#[ignore = "needs glslang"]
fn an_exchange_is_tried_again() {
    let source = "shared int n; void main() { atomicCompSwap(n, 1, 2); }";
    super::testing::check(retry_weak_exchanges as _, "comp", source, ["i32; let", "loop {"]);
}
