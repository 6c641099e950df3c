//! One pass over the tokens, for the calls that demand uniformity and the filters that cover them.
//!
//! A module with no such call is not analysed any further.

use std::collections::BTreeMap;

use super::builtins::{Collective, needs_subgroups};
use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::restate::Symbols;
use crate::front::wgsl::tokens::{Kind, Tokens};

#[derive(Clone, Copy)]
pub struct Demand {
    pub kind: Collective,
    /// A filter has made it a warning.
    pub is_advice: bool,
}

/// By the first token of the call. Those that a filter has silenced are left out.
pub type Demands = BTreeMap<usize, Demand>;

/// A `diagnostic` directive or attribute.
struct Filter<'a> {
    severity: &'a str,
    rule: &'a str,
    /// The first token of what it stands before. A directive has none.
    subject: Option<usize>,
    /// How many braces are open round it.
    depth: usize,
}

struct Scan<'a, 'b> {
    tokens: Tokens<'a>,
    /// Those in force, the innermost last.
    filters: Vec<Filter<'a>>,
    depth: usize,
    /// That of the last attribute.
    subject: usize,
    flaws: &'b mut Vec<Flaw>,
}

pub fn scan(symbols: &Symbols, mut has_subgroups: bool, flaws: &mut Vec<Flaw>) -> Demands {
    let (tokens, mut demands) = (symbols.tokens, Demands::new());
    let mut scan = Scan { tokens, filters: Vec::new(), depth: 0, subject: 0, flaws };
    let mut last = Kind::Operator;
    for (at, token) in tokens.list.iter().enumerate() {
        match (last, token.kind) {
            (_, Kind::Symbol(b'{')) => scan.depth += 1,
            (_, Kind::Symbol(b'}')) => scan.close(at),
            (_, Kind::Literal) => scan.literal(at),
            (Kind::Word, Kind::Symbol(b'(')) if symbols.meaning(at - 1).is_none() => {
                let name = tokens.text_of(at - 1);
                if name == "diagnostic" {
                    scan.filter(at - 1);
                } else if let Some(kind) = Collective::named(name) {
                    demands.extend(scan.demand(kind).map(|it| (at - 1, it)));
                }
                if !has_subgroups && needs_subgroups(tokens, at - 1) {
                    has_subgroups = true;
                    let help = "add `enable subgroups;`, which only the artifact for the web keeps";
                    let what = "subgroups in a shader that does not enable them";
                    scan.flaws.push(Flaw::new(&(at - 1..at), what, help));
                }
            }
            _ => {}
        }
        last = token.kind;
    }
    demands
}

impl Scan<'_, '_> {
    fn demand(&self, kind: Collective) -> Option<Demand> {
        let filter = self.filters.iter().rev().find(|it| Some(it.rule) == kind.rule());
        let severity = filter.map_or("error", |it| it.severity);
        matches!(severity, "error" | "warning")
            .then_some(Demand { kind, is_advice: severity == "warning" })
    }

    fn filter(&mut self, at: usize) {
        let (tokens, whole) = (self.tokens, at..self.tokens.skip(at + 1));
        let is_attribute = tokens.is(at.wrapping_sub(1), b'@');
        // An attribute that follows another has the same subject.
        if is_attribute && self.subject < at {
            self.subject = tokens.skip_attributes(at - 1);
        }
        let subject = is_attribute.then_some(self.subject);
        let (severity, rule) = (tokens.text_of(at + 2), tokens.text_of(at + 4));
        let word = subject.map_or("fn", |it| tokens.text_of(it));
        if !matches!(word, "fn" | "{" | "if" | "switch" | "loop" | "for" | "while") {
            let help = "put it on a block, an `if`, a `switch`, a loop or a function";
            self.flaws.push(Flaw::new(&whole, "a `@diagnostic` on this statement", help));
        } else if matches!(rule, "derivative_uniformity" | "subgroup_uniformity") {
            let mut beside = self.filters.iter().rev().take_while(|it| it.subject == subject);
            match beside.find(|it| it.rule == rule) {
                Some(other) if !is_attribute && other.severity == severity => {}
                Some(_) => {
                    self.flaws.push(Flaw::new(&whole, "two filters for one rule", "remove one"));
                }
                None => self.filters.push(Filter { severity, rule, subject, depth: self.depth }),
            }
        }
    }

    /// A filter ends with the first block of its subject, or with the last one of an `if`.
    fn close(&mut self, at: usize) {
        self.depth = self.depth.saturating_sub(1);
        let (tokens, depth) = (self.tokens, self.depth);
        let ends = |filter: &mut Filter| {
            let goes_on = |it| tokens.text_of(it) == "if" && tokens.text_of(at + 1) == "else";
            filter.depth >= depth && filter.subject.is_some_and(|it| !goes_on(it))
        };
        while self.filters.pop_if(ends).is_some() {}
    }

    /// naga rounds a number that is a little too large for its suffix.
    fn literal(&mut self, at: usize) {
        let text = self.tokens.text_of(at);
        let largest = match text.as_bytes() {
            [.., b'f'] => f32::MAX.into(),
            [.., b'h'] => half::f16::MAX.to_f64_const(),
            _ => return,
        };
        if text[..text.len() - 1].parse::<f64>().is_ok_and(|it| it > largest) {
            self.flaws.push(super::expressions::too_large(&(at..at + 1)));
        }
    }
}
