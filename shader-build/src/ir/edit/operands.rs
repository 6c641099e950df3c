//! The expressions that each expression and statement refers to.
//!
//! The matches have no catch-all, so a new naga with a new operation does not compile until it is
//! listed here.

use naga::{
    AtomicFunction, Expression, GatherMode, HitObjectFunction, ImageQuery, RayPipelineFunction,
    RayQueryFunction, SampleLevel, Statement,
};

use super::values::Value;

/// Calls `visit` on each operand, whether it is a value or an optional one.
macro_rules! each {
    ($visit:ident: $($operand:expr),*) => {{
        $(Operand::get($operand).map(&mut $visit);)*
    }};
}

trait Operand {
    fn get(&mut self) -> Option<&mut Value>;
}

impl Operand for Value {
    fn get(&mut self) -> Option<&mut Value> {
        Some(self)
    }
}

impl Operand for Option<Value> {
    fn get(&mut self) -> Option<&mut Value> {
        self.as_mut()
    }
}

pub fn expression_operands(expression: &mut Expression, mut f: impl FnMut(&mut Value)) {
    use Expression as E;
    match expression {
        E::Literal(_)
        | E::Constant(_)
        | E::Override(_)
        | E::ZeroValue(_)
        | E::FunctionArgument(_)
        | E::GlobalVariable(_)
        | E::LocalVariable(_)
        | E::CallResult(_)
        | E::AtomicResult { .. }
        | E::WorkGroupUniformLoadResult { .. }
        | E::RayQueryProceedResult
        | E::SubgroupBallotResult
        | E::SubgroupOperationResult { .. } => {}
        E::AccessIndex { base: only, .. }
        | E::Splat { value: only, .. }
        | E::Swizzle { vector: only, .. }
        | E::Load { pointer: only }
        | E::Unary { expr: only, .. }
        | E::Derivative { expr: only, .. }
        | E::Relational { argument: only, .. }
        | E::As { expr: only, .. }
        | E::Bitcast { expr: only, .. }
        | E::ArrayLength(only)
        | E::RayQueryVertexPositions { query: only, .. }
        | E::RayQueryGetIntersection { query: only, .. }
        | E::HitObjectQuery { hit_object: only, .. } => f(only),
        E::Compose { components, .. } => components.iter_mut().for_each(f),
        E::Access { base, index } => each!(f: base, index),
        E::ImageSample {
            image,
            sampler,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            ..
        } => {
            each!(f: image, sampler, coordinate, array_index, offset, depth_ref);
            match level {
                SampleLevel::Auto | SampleLevel::Zero => {}
                SampleLevel::Exact(level) | SampleLevel::Bias(level) => f(level),
                SampleLevel::Gradient { x, y } => each!(f: x, y),
            }
        }
        E::ImageLoad { image, coordinate, array_index, sample, level } => {
            each!(f: image, coordinate, array_index, sample, level);
        }
        E::ImageQuery { image, query } => match query {
            ImageQuery::Size { level } => each!(f: image, level),
            ImageQuery::NumLevels | ImageQuery::NumLayers | ImageQuery::NumSamples => f(image),
        },
        E::Binary { left, right, .. } => each!(f: left, right),
        E::Select { condition, accept, reject } => each!(f: condition, accept, reject),
        E::Math { arg, arg1, arg2, arg3, .. } => each!(f: arg, arg1, arg2, arg3),
        E::CooperativeLoad { data, .. } => each!(f: &mut data.pointer, &mut data.stride),
        E::CooperativeMultiplyAdd { a, b, c } => each!(f: a, b, c),
    }
}

/// Its own operands and results: not what it emits, nor those of the blocks in it.
pub fn statement_operands(statement: &mut Statement, mut f: impl FnMut(&mut Value)) {
    use Statement as S;
    match statement {
        S::Emit(_)
        | S::Block(_)
        | S::Break
        | S::Continue
        | S::Kill
        | S::ControlBarrier(_)
        | S::MemoryBarrier(_) => {}
        S::If { condition: only, .. } | S::Switch { selector: only, .. } => f(only),
        S::Loop { break_if: only, .. } | S::Return { value: only } => each!(f: only),
        S::Store { pointer, value } => each!(f: pointer, value),
        S::ImageStore { image, coordinate, array_index, value } => {
            each!(f: image, coordinate, array_index, value);
        }
        S::Atomic { pointer, fun, value, result } => {
            each!(f: pointer, value, result);
            if let AtomicFunction::Exchange { compare } = fun {
                each!(f: compare);
            }
        }
        S::ImageAtomic { image, coordinate, array_index, fun, value } => {
            each!(f: image, coordinate, array_index, value);
            if let AtomicFunction::Exchange { compare } = fun {
                each!(f: compare);
            }
        }
        S::WorkGroupUniformLoad { pointer, result } => each!(f: pointer, result),
        S::Call { arguments, result, .. } => arguments.iter_mut().chain(result).for_each(f),
        S::DebugPrintf { arguments, .. } => arguments.iter_mut().for_each(f),
        S::RayQuery { query, fun } => match fun {
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                each!(f: query, acceleration_structure, descriptor);
            }
            RayQueryFunction::Proceed { result: other }
            | RayQueryFunction::GenerateIntersection { hit_t: other } => each!(f: query, other),
            RayQueryFunction::ConfirmIntersection
            | RayQueryFunction::Terminate
            | RayQueryFunction::Begin => f(query),
        },
        S::RayPipelineFunction(fun) => match fun {
            RayPipelineFunction::TraceRay { acceleration_structure, descriptor, payload } => {
                each!(f: acceleration_structure, descriptor, payload);
            }
            RayPipelineFunction::ReorderThread { hint, bits } => each!(f: hint, bits),
        },
        S::HitObject { hit_object, fun } => match fun {
            HitObjectFunction::TraceRay { acceleration_structure, descriptor, payload } => {
                each!(f: hit_object, acceleration_structure, descriptor, payload);
            }
            HitObjectFunction::RecordMiss { descriptor: other }
            | HitObjectFunction::RecordFromQuery { query: other }
            | HitObjectFunction::ExecuteShader { payload: other } => each!(f: hit_object, other),
            HitObjectFunction::Reorder { hint: Some(hint) } => {
                each!(f: hit_object, &mut hint.hint, &mut hint.bits);
            }
            HitObjectFunction::RecordEmpty | HitObjectFunction::Reorder { hint: None } => {
                f(hit_object);
            }
        },
        S::SubgroupBallot { result, predicate } => each!(f: result, predicate),
        S::SubgroupGather { mode, argument, result } => match mode {
            GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => each!(f: argument, result),
            GatherMode::Broadcast(lane)
            | GatherMode::Shuffle(lane)
            | GatherMode::ShuffleDown(lane)
            | GatherMode::ShuffleUp(lane)
            | GatherMode::ShuffleXor(lane)
            | GatherMode::QuadBroadcast(lane) => each!(f: lane, argument, result),
        },
        S::SubgroupCollectiveOperation { argument, result, .. }
        | S::SubgroupBallotFindBit { argument, result, .. } => each!(f: argument, result),
        S::CooperativeStore { target, data } => {
            each!(f: target, &mut data.pointer, &mut data.stride);
        }
    }
}
