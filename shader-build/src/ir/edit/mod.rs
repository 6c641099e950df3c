//! What passes are written with: a module that is copied on its first change, ways to search it,
//! and a way to rewrite its functions.

mod builder;
mod known_range;
mod operands;
mod rename;
mod retype;
mod search;

use std::borrow::Cow;

use naga::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationFlags, Validator};
use naga::{Block, Expression, Function, Handle, Module, Span, Statement, TypeInner};

use super::naga_words;

pub use builder::{Builder, Rewrite, is_result, rewrite};
pub use known_range::known_range;
pub use operands::{expression_operands, statement_operands};
pub use retype::retype;
pub use search::{argument_span, first_value_of};

/// Why a target cannot hold a shader, and where in the IR.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub span: Span,
    pub help: Option<String>,
}

impl Refusal {
    pub fn new(reason: impl Into<String>, span: Span) -> Self {
        Self { reason: reason.into(), span, help: None }
    }

    /// Refuses the construct at `found`, if a search found one.
    pub fn any(found: Option<Span>, reason: &str) -> Result<(), Self> {
        found.map_or(Ok(()), |span| Err(Self::new(reason, span)))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// An error of naga's validator, told by its innermost cause at its narrowest span.
    pub fn invalid(error: &naga::WithSpan<naga::valid::ValidationError>) -> Self {
        let span = error.spans().last().map_or(Span::UNDEFINED, |(span, _)| *span);
        match naga_words::causes(error.as_inner()).find_map(naga_words::retell) {
            Some(retold) => {
                Self { help: retold.help.map(Into::into), ..Self::new(retold.message, span) }
            }
            None => {
                let cause = naga_words::causes(error.as_inner()).last().unwrap_or(error);
                Self::new(naga_words::tidy(&cause.to_string()), span)
            }
        }
    }
}

impl From<(Span, String)> for Refusal {
    fn from((span, reason): (Span, String)) -> Self {
        Self::new(reason, span)
    }
}

/// A valid module on its way to a writer.
#[derive(Clone)]
pub struct Program<'a> {
    pub(crate) module: Cow<'a, Module>,
    pub(crate) info: Cow<'a, ModuleInfo>,
    rules: ValidationFlags,
}

/// A function or an entry point, with what validation found out about it.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
}

impl<'a> Scope<'a> {
    pub fn ty(&self, expression: Handle<Expression>) -> &'a TypeInner {
        self.info[expression].ty.inner_with(&self.module.types)
    }
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module, info: &'a ModuleInfo) -> Self {
        // The source's control flow was judged when it was read.
        let rules = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
        Self { module: Cow::Borrowed(module), info: Cow::Borrowed(info), rules }
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn info(&self) -> &ModuleInfo {
        &self.info
    }

    /// The same program, whose changes leave this one as it is.
    pub fn fork(&self) -> Program<'_> {
        Program { rules: self.rules, ..Program::new(&self.module, &self.info) }
    }

    /// Lets later edits make expressions that WGSL forbids and the writer can write all the same.
    pub fn leave_wgsl_rules(&mut self) {
        self.rules -= ValidationFlags::EXPRESSIONS | ValidationFlags::BLOCKS;
    }

    pub fn run(&mut self, passes: &[super::Pass]) -> Result<(), Refusal> {
        passes.iter().try_for_each(|pass| pass(self))
    }

    /// Every function, then every entry point.
    pub fn scopes(&self) -> impl Iterator<Item = Scope<'_>> {
        let (module, info) = (self.module(), self.info());
        let functions = module.functions.iter().map(|(handle, body)| (body, &info[handle]));
        let entry_points = module.entry_points.iter().enumerate();
        functions
            .chain(entry_points.map(|(i, entry)| (&entry.function, info.get_entry_point(i))))
            .map(move |(function, info)| Scope { module, function, info })
    }

    /// Changes the module and validates it again. `change` is given the facts from before.
    pub fn edit(&mut self, change: impl FnOnce(&mut Module, &ModuleInfo)) -> Result<(), Refusal> {
        self.try_edit(|module, info| {
            change(module, info);
            Ok(())
        })
    }

    pub fn try_edit(
        &mut self,
        change: impl FnOnce(&mut Module, &ModuleInfo) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        change(self.module.to_mut(), &self.info)?;
        let info = Validator::new(self.rules, Capabilities::all()).validate(&self.module);
        self.info = Cow::Owned(info.map_err(|error| Refusal::invalid(&error))?);
        Ok(())
    }

    /// Replaces each expression for which `replace` builds another. See [`Rewrite::expression`].
    pub fn replace_expressions(
        &mut self,
        replace: impl FnMut(&mut Builder, &Expression) -> Option<Handle<Expression>>,
    ) -> Result<(), Refusal> {
        self.edit(|module, info| rewrite_expressions(module, info, replace))
    }

    /// Gives each statement to `replace`. See [`Rewrite::statement`].
    pub fn replace_statements(
        &mut self,
        replace: impl FnMut(&mut Builder, Statement),
    ) -> Result<(), Refusal> {
        struct Statements<F>(F);
        impl<F: FnMut(&mut Builder, Statement)> Rewrite for Statements<F> {
            fn statement(&mut self, b: &mut Builder, old: Statement) {
                self.0(b, old);
            }
        }
        self.edit(|module, info| rewrite(module, info, &mut Statements(replace)))
    }
}

/// [`Program::replace_expressions`], as one step of a larger edit.
pub fn rewrite_expressions(
    module: &mut Module,
    info: &ModuleInfo,
    replace: impl FnMut(&mut Builder, &Expression) -> Option<Handle<Expression>>,
) {
    struct Expressions<F>(F);
    impl<F: FnMut(&mut Builder, &Expression) -> Option<Handle<Expression>>> Rewrite for Expressions<F> {
        fn expression(&mut self, b: &mut Builder, old: &Expression) -> Option<Handle<Expression>> {
            self.0(b, old)
        }
    }
    rewrite(module, info, &mut Expressions(replace));
}

/// Visits the statements of `block` and of the blocks in it, in source order.
pub fn visit_statements_mut(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        visit(statement, span.map_or(Span::UNDEFINED, |span| *span));
        match statement {
            Statement::Block(inner) => visit_statements_mut(inner, visit),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                visit_statements_mut(first, visit);
                visit_statements_mut(second, visit);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| visit_statements_mut(&mut case.body, visit));
            }
            _ => {}
        }
    }
}

/// The statements of `block` and of the blocks in it, in source order.
pub fn statements(block: &Block) -> impl Iterator<Item = (&Statement, Span)> {
    let mut open = vec![block.span_iter()];
    std::iter::from_fn(move || {
        let (statement, span) = loop {
            match open.last_mut()?.next() {
                Some(next) => break next,
                None => open.pop(),
            };
        };
        match statement {
            Statement::Block(inner) => open.push(inner.span_iter()),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                open.extend([second.span_iter(), first.span_iter()]);
            }
            Statement::Switch { cases, .. } => {
                open.extend(cases.iter().rev().map(|case| case.body.span_iter()));
            }
            _ => {}
        }
        Some((statement, *span))
    })
}

/// Every function, then every entry point.
pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entry_points)
}

/// Runs `passes` on WGSL and gives the result as WGSL, on one line.
#[cfg(test)]
pub fn apply(passes: &[super::Pass], source: &str) -> Result<String, Refusal> {
    apply_to(passes, &naga::front::wgsl::parse_str(source).unwrap())
}

#[cfg(test)]
pub fn apply_to(passes: &[super::Pass], module: &Module) -> Result<String, Refusal> {
    use naga::back::wgsl::{WriterFlags, write_string};

    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(module).unwrap();
    let mut program = Program::new(module, &info);
    program.run(passes)?;
    let text = write_string(program.module(), program.info(), WriterFlags::empty()).unwrap();
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}
