//! Cuts tokens into [`Declarations`].

use std::collections::HashMap;
use std::mem;
use std::ops::Range;

use super::declarations::{Declarations, Function, Record, Variable, angle_step};
use crate::front::preprocess::Flat;
use crate::model::problem::Problem;

/// How deep brackets may lie in each other. The compilers have no more stack than this needs.
const MAX_NESTING: usize = 200;

impl<'a> Declarations<'a> {
    pub fn parse(flat: &'a Flat) -> Result<Self, Problem> {
        let mut declarations = Self {
            flat,
            variables: Vec::new(),
            records: Vec::new(),
            functions: Vec::new(),
            record_names: HashMap::new(),
            aliases: HashMap::new(),
            after: match_brackets(flat)?,
        };
        declarations.variables = declarations.scope(0..flat.tokens.len(), false);
        Ok(declarations)
    }

    fn scope(&mut self, range: Range<usize>, is_record: bool) -> Vec<Variable> {
        let (mut variables, mut start) = (Vec::new(), range.start);
        while start < range.end {
            start = self.statement(start..range.end, is_record, &mut variables);
        }
        variables
    }

    /// Reads the statement that `range` starts with, and gives the start of the next.
    fn statement(
        &mut self,
        range: Range<usize>,
        is_record: bool,
        variables: &mut Vec<Variable>,
    ) -> usize {
        let (start, mut at) = (range.start, range.start);
        let (mut is_initializer, mut has_braces, mut angles) = (false, false, 0);
        let (mut parameters, mut record, mut declarators) = (None, None, start);
        while at < range.end && self.text(at) != ";" {
            match self.text(at) {
                _ if is_initializer => {}
                "=" if angles == 0 => {
                    is_initializer = !self.text(at.saturating_sub(1)).starts_with("operator")
                }
                "(" if angles == 0
                    && at > start
                    && parameters.is_none()
                    && !takes_arguments(self.text(at - 1)) =>
                {
                    parameters = Some(at);
                }
                "{" => {
                    let lead = start..at;
                    if let Some(open) = parameters {
                        if !is_record {
                            self.function_definition(start, open, at);
                        }
                        return self.after[at];
                    } else if mem::replace(&mut has_braces, true) {
                        // Only the first braces tell what the statement is.
                    } else if self.has(&lead, "namespace") {
                        let inner = self.scope(self.inside(at), is_record).into_iter();
                        variables.extend(inner.map(|it| Variable { is_in_namespace: true, ..it }));
                        return self.after[at];
                    } else if self.has(&lead, "cbuffer") || self.has(&lead, "tbuffer") {
                        let record = Some(self.record_definition(lead.clone()));
                        variables.extend(
                            self.declarator(lead, None).map(|it| Variable { record, ..it }),
                        );
                        return self.after[at];
                    } else if !self.has(&lead, "SamplerState") {
                        (record, declarators) =
                            (Some(self.record_definition(lead)), self.after[at]);
                    }
                }
                // `operator<` opens no angle.
                other if at == start || self.text(at - 1) != "operator" => {
                    angles += angle_step(other)
                }
                _ => {}
            }
            at = self.after[at];
        }
        let end = at.min(range.end);
        if parameters.is_none() {
            let lead = record.map(|_| start..declarators);
            let found = self.declarators(declarators..end, lead);
            self.file(found.into_iter().map(|it| Variable { record, ..it }), start..end, variables);
        }
        end + 1
    }

    /// Files what a statement declares as aliases or as variables.
    fn file(
        &mut self,
        found: impl Iterator<Item = Variable>,
        statement: Range<usize>,
        variables: &mut Vec<Variable>,
    ) {
        let is_alias = self.has(&statement, "typedef");
        for variable in found {
            let name = self.text(variable.name);
            match (self.text(statement.start), variable.record) {
                (_, Some(record)) if is_alias => _ = self.record_names.insert(name, record),
                _ if is_alias => _ = self.aliases.insert(name, variable.lead),
                ("using", _) => _ = self.aliases.insert(name, variable.tail),
                _ if matches!(self.text(variable.name - 1), "struct" | "class") => {}
                _ => variables.push(variable),
            }
        }
    }

    fn record_definition(&mut self, lead: Range<usize>) -> usize {
        let colon = self.outer(lead.clone()).find(|at| self.text(*at) == ":");
        let last_name = |range: Range<usize>| {
            self.outer(range)
                .last()
                .filter(|at| self.flat.tokens[*at].is_name() && self.text(*at) != "struct")
        };
        let name = last_name(lead.start..colon.unwrap_or(lead.end));
        let base = colon.and_then(|colon| last_name(colon..lead.end));
        let members = if self.has(&lead, "enum") {
            Vec::new()
        } else {
            self.scope(self.inside(lead.end), true)
        };
        if let Some(name) = name {
            self.record_names.entry(self.text(name)).or_insert(self.records.len());
        }
        self.records.push(Record { lead, name, base, members });
        self.records.len() - 1
    }

    fn function_definition(&mut self, start: usize, open: usize, brace: usize) {
        let (name, tail) = (open - 1, self.after[open]..brace);
        let result = Variable {
            lead: start..name,
            name,
            dimensions: open..open,
            tail,
            record: None,
            is_in_namespace: false,
        };
        let pieces = self.split(self.inside(open));
        let parameters =
            pieces.into_iter().filter_map(|piece| self.declarator(piece, None)).collect();
        self.functions.push(Function { result, parameters, body: brace..self.after[brace] });
    }

    fn declarators(&self, range: Range<usize>, mut lead: Option<Range<usize>>) -> Vec<Variable> {
        let mut variables = Vec::new();
        for piece in self.split(range) {
            if let Some(variable) = self.declarator(piece, lead.clone()) {
                lead = Some(variable.lead.clone());
                variables.push(variable);
            }
        }
        variables
    }

    /// With no `lead`, the piece has its own.
    fn declarator(&self, piece: Range<usize>, lead: Option<Range<usize>>) -> Option<Variable> {
        let cut = self.outer(piece.clone()).find(|at| matches!(self.text(*at), ":" | "=" | "{"));
        let cut = cut.unwrap_or(piece.end);
        let name = self.outer(piece.start..cut).filter(|at| self.text(*at) != "[").last()?;
        let lead = lead.unwrap_or(piece.start..name);
        (self.flat.tokens[name].is_name() && !lead.is_empty()).then_some(Variable {
            lead,
            name,
            dimensions: name + 1..cut,
            tail: cut..piece.end,
            record: None,
            is_in_namespace: false,
        })
    }

    /// The pieces between commas.
    pub fn split(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut pieces, mut start, mut angles, mut is_initializer) =
            (Vec::new(), range.start, 0, false);
        for at in self.outer(range.clone()) {
            match self.text(at) {
                "," if angles <= 0 => {
                    pieces.push(start..at);
                    (start, is_initializer) = (at + 1, false);
                }
                "=" => is_initializer = true,
                other if !is_initializer => angles += angle_step(other),
                _ => {}
            }
        }
        pieces.push(start..range.end);
        pieces
    }
}

/// Whether a bracket after the word makes no function.
fn takes_arguments(word: &str) -> bool {
    matches!(word, "layout" | "register" | "packoffset") || word.starts_with("spirv_")
}

fn match_brackets(flat: &Flat) -> Result<Vec<usize>, Problem> {
    let mut after: Vec<_> = (1..=flat.tokens.len()).collect();
    let mut open = Vec::new();
    for (index, token) in flat.tokens.iter().enumerate() {
        match &*token.text {
            "(" | "[" | "{" if open.len() == MAX_NESTING => {
                let message = format!("brackets are nested deeper than the limit of {MAX_NESTING}");
                return Err(flat.map.problem(message, token.span.clone()));
            }
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" => {
                open.pop().into_iter().for_each(|partner| after[partner] = index + 1)
            }
            _ => {}
        }
    }
    Ok(after)
}
