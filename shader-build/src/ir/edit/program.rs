//! A module that is copied on its first change, and validated after each.

use std::borrow::Cow;

use naga::compact::{KeepUnused, compact};
use naga::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Function, Module, Statement, TypeInner};

use super::builder::{Builder, Rewrite, rewrite};
use super::values::{Value, Values};
use super::walk::statements;
use super::workgroups::Flattened;
use crate::ir::marks::Marks;
use crate::ir::{Ir, Refusal};

/// A transformation of naga's IR, or a check that only refuses.
pub type Pass = fn(&mut Program) -> Result<(), Refusal>;

/// For a list of passes: one that runs only under a condition.
pub fn when(is_wanted: bool, pass: Pass) -> Pass {
    if is_wanted { pass } else { |_| Ok(()) }
}

/// A valid module on its way to a writer.
#[derive(Clone)]
pub struct Program<'a> {
    pub(crate) module: Cow<'a, Module>,
    pub(crate) info: Cow<'a, ModuleInfo>,
    pub marks: &'a Marks,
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
    pub fn values(&self) -> Values<'a> {
        let Self { module, function, info } = *self;
        Values { module, arena: &function.expressions, info, origins: None }
    }

    pub fn ty(&self, value: Value) -> &'a TypeInner {
        self.values().ty(value)
    }
}

impl<'a> Program<'a> {
    pub fn new(Ir { module, info, marks, .. }: &'a Ir) -> Self {
        // The source's control flow was judged when it was read.
        let rules = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
        Self { module: Cow::Borrowed(module), info: Cow::Borrowed(info), marks, rules }
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn info(&self) -> &ModuleInfo {
        &self.info
    }

    /// The same program, whose changes leave this one as it is.
    pub fn fork(&self) -> Program<'_> {
        let (module, info) = (Cow::Borrowed(self.module()), Cow::Borrowed(self.info()));
        Program { module, info, marks: self.marks, rules: self.rules }
    }

    /// Lets later edits make expressions that WGSL forbids and the writer can write all the same.
    pub fn leave_wgsl_rules(&mut self) {
        self.rules -= ValidationFlags::EXPRESSIONS | ValidationFlags::BLOCKS;
    }

    pub fn run(&mut self, passes: &[Pass]) -> Result<(), Refusal> {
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
        self.validate_again()
    }

    fn has_scope_where(&self, applies: &dyn Fn(Values) -> bool) -> bool {
        self.scopes().any(|scope| applies(scope.values()))
    }

    fn validate_again(&mut self) -> Result<(), Refusal> {
        let flattened = Flattened::new(self.module.to_mut());
        let info = Validator::new(self.rules, Capabilities::all()).validate(&self.module);
        flattened.restore(self.module.to_mut());
        self.info = Cow::Owned(info.map_err(|error| Refusal::invalid(&error))?);
        Ok(())
    }

    /// Removes all that no entry point reaches.
    pub fn prune(&mut self) -> Result<(), Refusal> {
        self.edit(|module, _| compact(module, KeepUnused::No))
    }

    /// One entry point and what it reaches.
    pub fn alone(&self, index: usize) -> Result<Program<'_>, Refusal> {
        let mut alone = self.fork();
        let entry_points = &mut alone.module.to_mut().entry_points;
        *entry_points = vec![entry_points.swap_remove(index)];
        alone.prune().map(|()| alone)
    }

    /// Replaces each expression for which `plan` gives a way to build another. If there is none, the
    /// module is not copied.
    pub fn replace_expressions<Build: FnOnce(&mut Builder) -> Value>(
        &mut self,
        plan: impl Fn(Values, &Expression) -> Option<Build>,
    ) -> Result<(), Refusal> {
        let applies = |it: Values| it.arena.iter().any(|(_, old)| plan(it, old).is_some());
        if !self.has_scope_where(&applies) {
            return Ok(());
        }
        self.edit(|module, info| {
            rewrite_expressions(module, info, |b, old| Some(plan(b.values(), old)?(b)))
        })
    }

    /// Gives `replace` each statement that `wanted` holds for. See [`Rewrite::statement`].
    pub fn replace_statements(
        &mut self,
        wanted: impl Fn(Values, &Statement) -> bool,
        mut replace: impl FnMut(&mut Builder, Statement),
    ) -> Result<(), Refusal> {
        struct Statements<F>(F);
        impl<F: FnMut(&mut Builder, Statement)> Rewrite for Statements<F> {
            fn statement(&mut self, b: &mut Builder, old: Statement) {
                self.0(b, old);
            }
        }
        let applies =
            |it: Scope| statements(&it.function.body).any(|old| wanted(it.values(), old.0));
        if !self.scopes().any(applies) {
            return Ok(());
        }
        let each = |b: &mut Builder, old| {
            if wanted(b.values(), &old) { replace(b, old) } else { b.push(old) }
        };
        self.edit(|module, info| rewrite(module, info, &mut Statements(each)))
    }
}

/// Replaces each expression for which `replace` builds another, as one step of a larger edit.
pub fn rewrite_expressions(
    module: &mut Module,
    info: &ModuleInfo,
    replace: impl FnMut(&mut Builder, &Expression) -> Option<Value>,
) {
    struct Expressions<F>(F);
    impl<F: FnMut(&mut Builder, &Expression) -> Option<Value>> Rewrite for Expressions<F> {
        fn expression(&mut self, b: &mut Builder, old: &Expression) -> Option<Value> {
            self.0(b, old)
        }
    }
    rewrite(module, info, &mut Expressions(replace));
}

/// Runs `passes` on WGSL and gives the result as WGSL, on one line.
#[cfg(test)]
pub fn apply(passes: &[Pass], source: &str) -> Result<String, Refusal> {
    apply_to(passes, &naga::front::wgsl::parse_str(source).unwrap())
}

#[cfg(test)]
pub fn apply_to(passes: &[Pass], module: &Module) -> Result<String, Refusal> {
    use naga::back::wgsl::{WriterFlags, write_string};

    let ir = Ir::marked_by_names(module.clone());
    let mut program = Program::new(&ir);
    program.run(passes)?;
    let text = write_string(program.module(), program.info(), WriterFlags::empty()).unwrap();
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}
