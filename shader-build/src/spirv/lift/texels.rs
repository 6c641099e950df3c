//! What naga's reader cannot do with a texel: an atomic, and a load or a store in one of an array
//! of textures.
//!
//! Each goes through the reader as a call of a helper, and then becomes naga's own operation. Its
//! atomic has no result and cannot exchange, so where more is needed the call stays, as a [`Mark`].

use std::mem;

use naga::{Arena, AtomicFunction, Expression, FastHashSet, Handle, Literal, Span, Statement};
use rspirv::spirv::Op;

use super::allowed::untranslatable;
use super::draft::{Access, Chain, Draft, Edit, Id, Image, Instruction, Purpose, Result, Type};
use super::operands::texel_coordinate;
use super::read::{Read, for_each_block};
use super::{handles, helpers, synchronization};
use crate::ir::marks::Mark;

/// `whole` is a [coordinate](texel_coordinate) with its layer.
pub fn call(
    module: &Draft,
    access: Access,
    (texture, image): (&Chain, Image),
    whole: Id,
    operands: &[Id],
) -> Id {
    let layer = if image.arrayed { module.extract(whole, image.axes()) } else { module.int(0) };
    let place = [handles::load(module, texture), module.head(whole, image.axes()), layer];
    let args = [&place, operands].concat();
    let result = match access {
        Access::Load => module.numeric(image.scalar, if image.depth { 1 } else { 4 }),
        _ => module.type_of(operands[0]),
    };
    helpers::call(module, Purpose::Texel(access), result, &args)
}

pub fn call_for_atomics(module: &mut Draft) -> Result {
    if !module.instructions().any(|it| it.op == Op::ImageTexelPointer) {
        return Ok(());
    }
    let used: FastHashSet<Id> = module.instructions().flat_map(|it| it.ids()).collect();
    module.rewrite(|module, atomic| {
        let texel = |id| module.definition(id).filter(|it| it.op == Op::ImageTexelPointer);
        if texel(atomic.id).is_some() {
            return Ok(Edit::Remove);
        }
        let Some(pointer) = atomic.ids().find_map(texel) else { return Ok(Edit::Keep) };
        let access = operation(module, atomic, used.contains(&atomic.id))?;
        synchronization::check_operation(module, atomic)?;
        let (texture, image) = handles::texture(module, pointer.args[0])?;
        let operands = match atomic.args[..] {
            [_, _, _, _, value, comparand] => vec![comparand, value],
            _ => atomic.args[3..].to_vec(),
        };
        let at = texel_coordinate(module, image, pointer.args[1], None);
        Ok(Edit::Replace(call(module, access, (&texture, image), at, &operands)))
    })
}

fn operation(module: &Draft, atomic: &Instruction, is_used: bool) -> Result<Access> {
    let function = match atomic.op {
        Op::AtomicIAdd => AtomicFunction::Add,
        Op::AtomicAnd => AtomicFunction::And,
        Op::AtomicOr => AtomicFunction::InclusiveOr,
        Op::AtomicXor => AtomicFunction::ExclusiveOr,
        Op::AtomicSMin | Op::AtomicUMin => AtomicFunction::Min,
        Op::AtomicSMax | Op::AtomicUMax => AtomicFunction::Max,
        Op::AtomicExchange => {
            return Ok(Access::Atomic(AtomicFunction::Add, Some(Mark::Exchanged)));
        }
        Op::AtomicCompareExchange => {
            return Ok(Access::Atomic(AtomicFunction::Add, Some(Mark::Compared)));
        }
        op => return untranslatable(module, "texel operation", format_args!("Op{op:?}")),
    };
    Ok(Access::Atomic(function, is_used.then_some(Mark::Returned)))
}

pub fn restore(read: &mut Read) {
    for helper in read.source.helpers.borrow().iter() {
        let Purpose::Texel(access) = helper.purpose else { continue };
        let Some(&handle) = read.functions.get(&helper.id) else { continue };
        let Type::Image(image) = read.source.ty(helper.types[1]) else { continue };
        reduce(&mut read.ir.functions[handle], access.mark());
        if let Some(mark) = access.mark() {
            read.marks.add(mark, read.ir.functions.get_span(handle));
        }
        for (_, caller) in read.ir.functions.iter_mut() {
            let expressions = &mut caller.expressions;
            for_each_block(&mut caller.body, &mut |block| {
                for (mut statement, span) in mem::take(block).span_into_iter() {
                    if let Statement::Call { function, arguments, result: Some(result) } =
                        &mut statement
                        && *function == handle
                    {
                        block.push(own(access, image, arguments, *result, expressions), span);
                        if access.mark().is_none() {
                            continue;
                        }
                    }
                    block.push(statement, span);
                }
            });
        }
    }
}

/// naga's own statement for a call, whose `arguments` are left with the operands alone.
fn own(
    access: Access,
    texture: Image,
    arguments: &mut Vec<Handle<Expression>>,
    result: Handle<Expression>,
    expressions: &mut Arena<Expression>,
) -> Statement {
    let place: Vec<_> = arguments.drain(..3).collect();
    let (image, coordinate, array_index) = (place[0], place[1], texture.arrayed.then(|| place[2]));
    let zero = Expression::Literal(Literal::zero(texture.scalar).unwrap_or(Literal::U32(0)));
    let mut value = arguments[0];
    match access.mark() {
        Some(_) => value = expressions.append(zero, Span::UNDEFINED),
        None => expressions[result] = zero,
    }
    match access {
        Access::Load => {
            let sample = texture.multisampled.then_some(value);
            let level = (!texture.multisampled && !texture.storage).then_some(value);
            expressions[result] =
                Expression::ImageLoad { image, coordinate, array_index, sample, level };
            Statement::Emit(naga::Range::new_from_bounds(result, result))
        }
        Access::Store => Statement::ImageStore { image, coordinate, array_index, value },
        Access::Atomic(fun, _) => {
            Statement::ImageAtomic { image, coordinate, array_index, fun, value }
        }
    }
}

/// Leaves a helper that takes only the operands or, with no mark and so no calls, nothing.
fn reduce(function: &mut naga::Function, mark: Option<Mark>) {
    let (mut arguments, result) = (mem::take(&mut function.arguments), function.result.take());
    *function = naga::Function { name: Some("unused".to_owned()), ..Default::default() };
    if mark.is_some() {
        function.name = Some("texel_result".to_owned());
        (function.arguments, function.result) = (arguments.split_off(3), result);
        let value = function.expressions.append(Expression::FunctionArgument(0), Span::UNDEFINED);
        function.body.push(Statement::Return { value: Some(value) }, Span::UNDEFINED);
    }
}

#[test]
#[ignore = "needs glslang"]
fn an_atomic_passes_the_reader_as_a_call() {
    let source = "layout(binding = 0, r32i) uniform iimage2D t;
        void main() { imageAtomicMax(t, i.xy, 2); }";
    super::testing::check(
        call_for_atomics as _,
        "frag",
        source,
        ["a local variable", "textureAtomicMax(t, "],
    );
    super::testing::check(restore as _, "frag", source, ["Argument 0", "textureAtomicMax(t, "]);
}
