//! What a GLSL or HLSL source declares outside its functions, as ranges of its tokens.
//!
//! SPIR-V knows every type and layout, but not where a name was written, a register, or whether a
//! sampler compares. This finds those. It judges nothing: what is malformed is the compiler's to say.

use std::collections::HashMap;
use std::ops::Range;

use crate::front::preprocess::{Flat, Token};
use crate::model::source::Place;

pub struct Declarations<'a> {
    pub flat: &'a Flat,
    /// The members of a `cbuffer` are in its record.
    pub variables: Vec<Variable>,
    pub records: Vec<Record>,
    pub functions: Vec<Function>,
    /// The record that each name of a struct, a block or a `cbuffer` stands for.
    pub(super) record_names: HashMap<&'a str, usize>,
    /// The type that each `typedef` stands for.
    pub(super) aliases: HashMap<&'a str, Range<usize>>,
    /// For each opening bracket the token after its partner, and for other tokens the next.
    pub(super) after: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Attributes, qualifiers and the type.
    pub lead: Range<usize>,
    pub name: usize,
    /// The brackets after the name.
    pub dimensions: Range<usize>,
    /// A semantic, a register or an initializer.
    pub tail: Range<usize>,
    /// The struct, block or `cbuffer` that is declared along with it.
    pub record: Option<usize>,
    pub is_in_namespace: bool,
}

pub struct Record {
    /// What stands before the brace.
    pub lead: Range<usize>,
    pub name: Option<usize>,
    pub base: Option<usize>,
    pub members: Vec<Variable>,
}

pub struct Function {
    /// Its name, with the type and the semantic of what it returns.
    pub result: Variable,
    pub parameters: Vec<Variable>,
    /// With its braces.
    pub body: Range<usize>,
}

impl<'a> Declarations<'a> {
    pub fn tokens(&self, range: &Range<usize>) -> &'a [Token] {
        self.flat.tokens.get(range.clone()).unwrap_or_default()
    }

    /// Empty past the end.
    pub fn text(&self, token: usize) -> &'a str {
        self.flat.tokens.get(token).map_or("", |token| &token.text)
    }

    pub fn place(&self, token: usize) -> Place {
        self.flat.map.place(self.flat.tokens[token].span.clone())
    }

    /// The tokens of `range` that are in no bracket. An opening bracket stands for its group.
    pub fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let steps = std::iter::successors(Some(range.start), |at| self.after.get(*at).copied());
        steps.take_while(move |at| *at < range.end)
    }

    /// What is between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.after.get(open).map_or(0, |after| after - 1).max(open + 1)
    }

    /// The partner of the closing bracket at `close`.
    pub fn opening(&self, close: usize) -> usize {
        (0..close).rev().find(|at| self.after[*at] == close + 1).unwrap_or(0)
    }

    pub fn has(&self, range: &Range<usize>, word: &str) -> bool {
        self.outer(range.clone()).any(|at| self.text(at) == word)
    }

    /// The arguments of an attribute, such as `[[vk::binding(…)]]`, with the token of its name.
    pub fn attribute(&self, lead: &Range<usize>, name: &str) -> Option<(usize, Range<usize>)> {
        let groups = self.outer(lead.clone()).filter(|at| self.text(*at) == "[");
        let mut tokens = groups.flat_map(|open| self.inside(open));
        let at =
            tokens.find(|at| self.text(*at) == name && matches!(self.text(at - 1), "[" | "::"))?;
        Some((at, if self.text(at + 1) == "(" { self.inside(at + 1) } else { at..at }))
    }

    /// The token that names the type in `lead`, through any `typedef`.
    pub fn type_token(&self, lead: &Range<usize>) -> Option<usize> {
        let aliased = |at: &usize| self.named_type(&self.alias(self.text(*at))?);
        // The bound ends a cycle of aliases.
        std::iter::successors(self.named_type(lead), aliased).take(16).last()
    }

    /// The token that names the type in `lead`, which may be a `typedef`.
    pub fn named_type(&self, lead: &Range<usize>) -> Option<usize> {
        let mut angles = 0;
        let names = self.outer(lead.clone()).filter(|at| {
            angles += angle_step(self.text(*at));
            angles == 0 && self.flat.tokens[*at].is_name() && self.text(*at) != "const"
        });
        names.last()
    }

    /// The tokens of the type that a `typedef` stands for.
    pub fn alias(&self, name: &str) -> Option<Range<usize>> {
        self.aliases.get(name).cloned()
    }

    pub fn type_name(&self, variable: &Variable) -> &'a str {
        self.type_token(&variable.lead).map_or("", |at| self.text(at))
    }

    /// Whether the source declares a type of this name.
    pub fn is_type(&self, name: &str) -> bool {
        self.record_names.contains_key(name) || self.aliases.contains_key(name)
    }

    pub fn record(&self, name: &str) -> Option<&Record> {
        self.record_names.get(name).map(|index| &self.records[*index])
    }

    pub fn record_of(&self, variable: &Variable) -> Option<&Record> {
        variable
            .record
            .map(|index| &self.records[index])
            .or_else(|| self.record(self.type_name(variable)))
    }

    /// Those that it inherits, then its own.
    pub fn members(&self, record: &'a Record) -> Vec<&Variable> {
        let base = |record: &&Record| self.record(self.text(record.base?));
        let line: Vec<_> = std::iter::successors(Some(record), base).take(16).collect();
        let members = line.into_iter().rev().flat_map(|record| &record.members);
        members.filter(|member| !self.has(&member.lead, "static")).collect()
    }

    /// Whether it is a `cbuffer` or a `tbuffer`, whose members are global names.
    pub fn is_buffer(&self, variable: &Variable) -> bool {
        self.has(&variable.lead, "cbuffer") || self.has(&variable.lead, "tbuffer")
    }

    /// Every global variable, with the closing brace of the `cbuffer` that it is in.
    pub fn globals(&self) -> impl Iterator<Item = (&Variable, Option<usize>)> {
        self.variables.iter().flat_map(|variable| {
            let record = variable.record.filter(|_| self.is_buffer(variable));
            let members = record.into_iter().flat_map(|index| {
                let Record { lead, members, .. } = &self.records[index];
                members.iter().map(|member| (member, Some(self.inside(lead.end).end)))
            });
            std::iter::once((variable, None)).chain(members)
        })
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| self.text(function.result.name) == name)
    }
}

pub fn angle_step(token: &str) -> i32 {
    match token {
        "<" => 1,
        ">" => -1,
        ">>" => -2,
        _ => 0,
    }
}
