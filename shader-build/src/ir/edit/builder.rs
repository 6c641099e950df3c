//! Rewriting functions.
//!
//! An expression must follow its operands in naga's arena, so none can be put in the middle. A
//! rewrite copies the arena in order instead, and lets a pass build what it likes in the place of
//! any expression or statement. The `Emit` statements follow by themselves.

use std::mem;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, MathFunction,
    Module, Range, Scalar, Span, Statement, Type, TypeInner, VectorSize,
};

use super::operands::{expression_operands, statement_operands};
use super::values::{Value, Values};
use super::walk::blocks_mut;

/// What a pass does to each function. The operands that it is shown are already the new ones.
pub trait Rewrite {
    /// Builds the value that takes the place of `old`, or gives `None` to keep it.
    fn expression(&mut self, _b: &mut Builder, _old: &Expression) -> Option<Value> {
        None
    }

    /// Pushes what takes the place of `old`, whose own blocks are rewritten already.
    fn statement(&mut self, b: &mut Builder, old: Statement) {
        b.push(old);
    }
}

/// Adds to the function that is being rewritten, at the place and span of what is being replaced.
pub struct Builder<'a> {
    /// Without its functions and entry points.
    pub module: &'a mut Module,
    /// The new function, without its body.
    pub function: &'a mut Function,
    info: &'a FunctionInfo,
    scope: usize,
    replaced: Option<Value>,
    /// The old expression that each new one stands for.
    origins: Vec<Option<Value>>,
    block: Block,
    span: Span,
}

/// Rewrites every function and entry point. `info` describes `module` as it is now.
pub fn rewrite(module: &mut Module, info: &ModuleInfo, pass: &mut dyn Rewrite) {
    let mut functions = module.functions.take();
    let mut entry_points = mem::take(&mut module.entry_points);
    for (handle, function) in functions.iter_mut() {
        Builder::new(module, function, &info[handle]).rewrite(handle.index(), pass);
    }
    for (index, entry) in entry_points.iter_mut().enumerate() {
        Builder::new(module, &mut entry.function, info.get_entry_point(index))
            .rewrite(functions.len() + index, pass);
    }
    module.functions = functions;
    module.entry_points = entry_points;
}

/// What became of each old expression: its value, and the statements that compute it.
struct Copies {
    values: Vec<Value>,
    statements: Vec<Statement>,
    /// Where the statements of each expression start, and where the last ones end.
    starts: Vec<usize>,
}

impl<'a> Builder<'a> {
    fn new(module: &'a mut Module, function: &'a mut Function, info: &'a FunctionInfo) -> Self {
        let (origins, block, span) = (Vec::new(), Block::new(), Span::UNDEFINED);
        Self { module, function, info, scope: 0, replaced: None, origins, block, span }
    }

    fn rewrite(mut self, scope: usize, pass: &mut dyn Rewrite) {
        self.scope = scope;
        let mut old = mem::take(&mut self.function.expressions);
        let old_locals = self.function.local_variables.len();
        let mut copies = Copies { values: Vec::new(), statements: Vec::new(), starts: vec![0] };
        for (handle, mut expression, span) in old.drain() {
            expression_operands(&mut expression, |operand| {
                *operand = copies.values[operand.index()];
            });
            (self.span, self.replaced) = (span, Some(handle));
            let value = match pass.expression(&mut self, &expression) {
                Some(value) => value,
                None => self.add(expression),
            };
            self.origins[value.index()].get_or_insert(handle);
            copies.values.push(value);
            copies.statements.extend_from_slice(&self.block);
            copies.starts.push(copies.statements.len());
            self.block.cull(..);
        }
        for (_, local) in self.function.local_variables.iter_mut().take(old_locals) {
            local.init = local.init.map(|init| copies.values[init.index()]);
        }
        let names = mem::take(&mut self.function.named_expressions).into_iter();
        self.function.named_expressions =
            names.map(|(handle, name)| (copies.values[handle.index()], name)).collect();
        let mut body = mem::take(&mut self.function.body);
        self.rewrite_block(&mut body, &copies, pass);
        self.function.body = body;
    }

    fn rewrite_block(&mut self, block: &mut Block, copies: &Copies, pass: &mut dyn Rewrite) {
        let outer = mem::take(&mut self.block);
        for (mut statement, span) in mem::take(block).span_into_iter() {
            self.span = span;
            if let Statement::Emit(range) = &statement {
                let range = range.index_range();
                let [start, end] = [range.start, range.end].map(|i| copies.starts[i as usize]);
                copies.statements[start..end].iter().for_each(|new| self.push(new.clone()));
                continue;
            }
            for inner in blocks_mut(&mut statement) {
                self.rewrite_block(inner, copies, pass);
            }
            statement_operands(&mut statement, |operand| *operand = copies.values[operand.index()]);
            self.span = span;
            pass.statement(self, statement);
        }
        *block = mem::replace(&mut self.block, outer);
    }

    pub fn values(&self) -> Values<'_> {
        let (module, arena) = (&*self.module, &self.function.expressions);
        Values { module, arena, info: self.info, origins: Some(&self.origins) }
    }

    /// The type that an operand had before this rewrite.
    pub fn ty(&self, operand: Value) -> &TypeInner {
        self.values().ty(operand)
    }

    /// The function's position in `Program::scopes`.
    pub fn scope(&self) -> usize {
        self.scope
    }

    /// The function's position in `Program::scopes`, and the old expression that is being replaced.
    pub fn replaced(&self) -> (usize, Value) {
        (self.scope, self.replaced.expect("an expression is being replaced"))
    }

    pub fn add(&mut self, expression: Expression) -> Value {
        let is_emitted = !is_result(&expression) && !expression.needs_pre_emit();
        let value = self.function.expressions.append(expression, self.span);
        self.origins.push(None);
        if is_emitted {
            self.push(Statement::Emit(Range::new_from_bounds(value, value)));
        }
        value
    }

    pub fn push(&mut self, statement: Statement) {
        if let (Some(Statement::Emit(last)), Statement::Emit(next)) =
            (self.block.last_mut(), &statement)
            && last.index_range().end == next.index_range().start
        {
            let joined = last.index_range().start..next.index_range().end;
            *last = Range::from_index_range(joined, &self.function.expressions);
        } else {
            self.block.push(statement, self.span);
        }
    }

    /// Takes back the last statement of the block.
    pub fn pop(&mut self) -> Option<Statement> {
        let last = self.block.last()?.clone();
        self.block.cull(self.block.len() - 1..);
        Some(last)
    }

    /// What `build` pushes, as a block of its own.
    pub fn block(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        let outer = mem::take(&mut self.block);
        build(self);
        mem::replace(&mut self.block, outer)
    }

    pub fn add_type(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner }, self.span)
    }

    /// A pointer to a new local variable.
    pub fn local(&mut self, ty: Handle<Type>) -> Value {
        let variable = LocalVariable { name: None, ty, init: None };
        let variable = self.function.local_variables.append(variable, self.span);
        self.add(Expression::LocalVariable(variable))
    }

    pub fn literal(&mut self, literal: Literal) -> Value {
        self.add(Expression::Literal(literal))
    }

    /// `value` in each component of a vector or, with no `size`, as it is.
    pub fn splat(&mut self, size: Option<VectorSize>, value: Value) -> Value {
        size.map_or(value, |size| self.add(Expression::Splat { size, value }))
    }

    pub fn splat_literal(&mut self, size: Option<VectorSize>, literal: Literal) -> Value {
        let value = self.literal(literal);
        self.splat(size, value)
    }

    pub fn binary(&mut self, op: BinaryOperator, left: Value, right: Value) -> Value {
        self.add(Expression::Binary { op, left, right })
    }

    pub fn math(&mut self, fun: MathFunction, arguments: &[Value]) -> Value {
        let [arg1, arg2, arg3] = [1, 2, 3].map(|index| arguments.get(index).copied());
        self.add(Expression::Math { fun, arg: arguments[0], arg1, arg2, arg3 })
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.add(Expression::Select { condition, accept, reject })
    }

    pub fn convert(&mut self, expr: Value, target: Scalar) -> Value {
        self.add(Expression::As { expr, target })
    }

    /// A component, column, element or member.
    pub fn index(&mut self, base: Value, index: u32) -> Value {
        self.add(Expression::AccessIndex { base, index })
    }

    pub fn compose(&mut self, ty: TypeInner, components: Vec<Value>) -> Value {
        let ty = self.add_type(ty);
        self.add(Expression::Compose { ty, components })
    }
}

/// Whether a statement gives the expression its value.
pub fn is_result(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::CallResult(_)
            | Expression::AtomicResult { .. }
            | Expression::WorkGroupUniformLoadResult { .. }
            | Expression::RayQueryProceedResult
            | Expression::SubgroupBallotResult
            | Expression::SubgroupOperationResult { .. }
    )
}
