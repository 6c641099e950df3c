//! Which branches of `#if` are taken, where that can be told without the compiler.

use std::collections::HashSet;
use std::rc::Rc;

use super::expression::evaluate;
use super::macros::{Macro, Macros, Overflow};
use super::token::Token;

/// `None` stands for what only the compiler knows, such as whether it has an extension.
pub type Truth = Option<bool>;

/// The macros that a compiler defines by itself.
pub struct Predefined<'a> {
    pub known: Vec<(&'a str, &'a str)>,
    /// How the names start whose values only the compiler knows.
    pub unknown: &'static [&'static str],
}

struct Branch {
    /// With the branches around it.
    is_taken: Truth,
    is_earlier_taken: Truth,
    /// Where the macros that it changes start in [`Conditions::changed`].
    first_change: usize,
}

pub struct Conditions {
    pub macros: Macros,
    unknown: &'static [&'static str],
    branches: Vec<Branch>,
    changed: Vec<Rc<str>>,
    /// Changed in a branch that may not have been taken.
    uncertain: HashSet<Rc<str>>,
}

impl Conditions {
    pub fn new(predefined: &Predefined) -> Self {
        let (macros, uncertain) = Default::default();
        Self {
            macros,
            unknown: predefined.unknown,
            branches: Vec::new(),
            changed: Vec::new(),
            uncertain,
        }
    }

    pub fn is_live(&self) -> Truth {
        self.branches.last().map_or(Some(true), |branch| branch.is_taken)
    }

    /// Defines a macro or, with `None`, removes it.
    pub fn define(&mut self, name: Rc<str>, definition: Option<Macro>) {
        let is_certain = self.is_live().is_some();
        let has_rival = self.macros.table.contains_key(&name) && !is_certain;
        self.uncertain.remove(&name);
        if !is_certain {
            self.changed.push(name.clone());
        }
        match definition {
            Some(mut definition) => {
                definition.has_rival = has_rival;
                self.macros.table.insert(name, definition.into())
            }
            None => self.macros.table.remove(&name),
        };
    }

    pub fn is_defined(&self, name: &str) -> Truth {
        let is_defined = self.macros.table.contains_key(name);
        let is_builtin = !is_defined && self.unknown.iter().any(|b| name.starts_with(b));
        (!is_builtin && !self.uncertain.contains(name)).then_some(is_defined)
    }

    /// Whether the condition of an `#if` holds.
    pub fn test(&mut self, condition: &[Token]) -> Result<Truth, Overflow> {
        // No macro has this name, and it has no value.
        const UNKNOWN: &str = "__unknown__";
        let (mut rest, mut tokens) = (condition, Vec::new());
        while let [first, ..] = rest {
            let (text, length) = match tested_name(rest) {
                Some((name, length)) => match self.is_defined(&name.text) {
                    Some(is_defined) => (if is_defined { "1" } else { "0" }, length),
                    None => (UNKNOWN, length),
                },
                None => (&*first.text, 1),
            };
            tokens.push(first.with_text(text));
            rest = &rest[length..];
        }
        if self.hangs_on_uncertain(&tokens) {
            return Ok(None);
        }
        let tokens = self.macros.expand(tokens)?;
        let lookup = |name: &str| match name {
            UNKNOWN | "true" => None,
            _ => self.is_defined(name).map(|_| 0),
        };
        Ok(evaluate(&tokens, &lookup).map(|value| value != 0))
    }

    /// Whether expanding `tokens` could meet a macro whose definition is not known for sure.
    pub fn hangs_on_uncertain(&self, tokens: &[Token]) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(tokens), HashSet::new());
        while let Some(token) = pending.pop().filter(|_| !self.uncertain.is_empty()) {
            if self.uncertain.contains(&token.text) {
                return true;
            }
            if let Some(known) = self.macros.table.get(&token.text)
                && seen.insert(&token.text)
            {
                pending.extend(&known.body);
            }
        }
        false
    }

    pub fn open(&mut self, holds: Truth) {
        self.enter(Some(false), holds);
    }

    /// Moves on to an `#elif` or `#else`. `holds` runs once the last branch is closed.
    pub fn switch(
        &mut self,
        holds: impl FnOnce(&mut Self) -> Result<Truth, Overflow>,
    ) -> Result<(), Overflow> {
        let is_earlier_taken = self.close();
        let holds = holds(self)?;
        self.enter(is_earlier_taken, holds);
        Ok(())
    }

    /// Gives whether any branch so far was taken.
    pub fn close(&mut self) -> Truth {
        let branch = self.branches.pop()?;
        self.uncertain.extend(self.changed.drain(branch.first_change..));
        branch.is_earlier_taken
    }

    fn enter(&mut self, is_earlier_taken: Truth, holds: Truth) {
        let not = |truth: Truth| truth.map(|value| !value);
        let and = |a: Truth, b: Truth| {
            if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
        };
        self.branches.push(Branch {
            is_taken: and(self.is_live(), and(not(is_earlier_taken), holds)),
            is_earlier_taken: not(and(not(is_earlier_taken), not(holds))),
            first_change: self.changed.len(),
        });
    }
}

/// The name in the `defined NAME` or `defined(NAME)` that `tokens` start with, and its length.
pub fn tested_name(tokens: &[Token]) -> Option<(&Token, usize)> {
    match tokens {
        [first, ..] if !first.is("defined") => None,
        [_, open, name, _, ..] if open.is("(") => Some((name, 4)),
        [_, name, ..] => Some((name, 2)),
        _ => None,
    }
}
