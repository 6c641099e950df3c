//! The contents of a buffer, as its declaration gives them.
//!
//! This is no compiler. For what it cannot be sure of, such as a template, an enum, a bit field or
//! a branch that only DXC can decide, it gives nothing.

use std::cell::Cell;
use std::ops::Range;

use super::globals::{GLOBALS, Globals, class_of, packoffset};
use super::layout::{Field, Number, Packing, Shape};
use super::setup::Setup;
use crate::front::compiled::{Record, Variable, angle_step};

/// Bound the walk through a struct that holds itself, or another many times over.
const MAX_DEPTH: usize = 32;
const MAX_FIELDS: usize = 1 << 14;

pub struct Reader<'a> {
    globals: &'a Globals<'a>,
    setup: &'a Setup,
    /// Where each `#pragma pack_matrix` stands, and whether it says `row_major`.
    pragmas: Vec<(usize, bool)>,
    fields: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(globals: &'a Globals<'a>, setup: &'a Setup) -> Self {
        let text = &globals.source.flat.text;
        let line = |at: usize| text[at..].lines().next().unwrap_or_default();
        let pragmas =
            text.match_indices("pack_matrix").map(|(at, _)| (at, line(at).contains("row_major")));
        Self { globals, setup, pragmas: pragmas.collect(), fields: Cell::new(0) }
    }

    /// Of the buffer that DXC calls `name`, with every offset. A raw buffer has none.
    pub fn contents(&self, name: &str) -> Option<(Packing, Field)> {
        let (source, variable) = (self.globals.source, *self.globals.declared.get(name)?);
        let is_loose = name == GLOBALS;
        let is_buffer = is_loose || source.is_buffer(variable);
        let shape = if is_loose {
            Shape::Struct(GLOBALS[1..].into(), self.members(self.globals.loose.iter().copied(), 0)?)
        } else if class_of(source, variable).is_some() && !is_buffer {
            // A matrix that is itself the element heeds only `-Zpr`.
            let element = self.arguments(variable)?.into_iter().next()?;
            self.shape(element, Some(self.setup.is_row_major()), variable.name, 0)?
        } else {
            self.field(variable, 0)?.shape
        };
        let is_structured = !is_loose && source.type_name(variable).ends_with("StructuredBuffer");
        let packing = if is_structured { Packing::Tight } else { Packing::Rows };
        let mut field =
            Field { name: name.to_owned(), offset: Some(0), lengths: Vec::new(), shape };
        if let Shape::Struct(_, members) = &mut field.shape {
            packing.place(members, is_buffer);
        }
        Some((packing, field)).filter(|(_, field)| packing.size(field) < i32::MAX as u32)
    }

    /// What a texture or a typed buffer holds.
    pub fn texel(&self, variable: &Variable) -> Option<Number> {
        let Some(arguments) = self.arguments(variable) else {
            return Number::parse("float4", false);
        };
        match self.shape(arguments.into_iter().next()?, None, variable.name, 0)? {
            Shape::Number(number) => Some(number),
            Shape::Struct(..) => None,
        }
    }

    fn arguments(&self, variable: &Variable) -> Option<Vec<Range<usize>>> {
        self.arguments_at(self.globals.source.type_token(&variable.lead)?)
    }

    /// What stands between the angle brackets after the name of a type.
    fn arguments_at(&self, name: usize) -> Option<Vec<Range<usize>>> {
        let (source, mut depth) = (self.globals.source, 0);
        let mut rest =
            (name + 1..source.flat.tokens.len()).filter(|_| source.text(name + 1) == "<");
        let close = rest.find(|at| {
            depth += angle_step(source.text(*at));
            depth <= 0
        })?;
        Some(source.split(name + 2..close))
    }

    fn members<'b>(
        &self,
        variables: impl Iterator<Item = &'b Variable>,
        depth: usize,
    ) -> Option<Vec<Field>> {
        let source = self.globals.source;
        let data = variables
            .filter(|it| !source.has(&it.lead, "static") && class_of(source, it).is_none());
        data.map(|variable| self.field(variable, depth + 1)).collect()
    }

    fn field(&self, variable: &Variable, depth: usize) -> Option<Field> {
        let (source, tail) = (self.globals.source, &variable.tail);
        let is_bit_field = source.text(tail.start) == ":"
            && self.globals.evaluate(&(tail.start + 1..tail.end)).is_some();
        if self.fields.replace(self.fields.get() + 1) > MAX_FIELDS
            || is_bit_field
            || !source.flat.is_certain(variable.lead.start..tail.end)
        {
            return None;
        }
        let name = source.text(variable.name);
        let shape = match variable.record {
            Some(record) => self.structure(&source.records[record], name, depth)?,
            None => self.shape(variable.lead.clone(), None, variable.name, depth)?,
        };
        let lengths = self.globals.lengths(variable).filter(|it| !it.contains(&0))?;
        Some(Field { name: name.to_owned(), offset: packoffset(source, variable), lengths, shape })
    }

    fn structure(&self, record: &Record, name: &str, depth: usize) -> Option<Shape> {
        let source = self.globals.source;
        let is_odd = ["enum", "template"].iter().any(|word| source.has(&record.lead, word));
        if is_odd || depth > MAX_DEPTH || !source.flat.is_certain(record.lead.clone()) {
            return None;
        }
        let mut members = self.members(record.members.iter(), depth)?;
        if let Some(base) = record.base {
            let shape = self.shape(base..base + 1, None, base, depth + 1)?;
            members
                .insert(0, Field { name: String::new(), offset: None, lengths: Vec::new(), shape });
        }
        Some(Shape::Struct(record.name.map_or(name, |it| source.text(it)).to_owned(), members))
    }

    /// The type that `lead` names, for the variable at the token `user`.
    fn shape(
        &self,
        lead: Range<usize>,
        row_major: Option<bool>,
        user: usize,
        depth: usize,
    ) -> Option<Shape> {
        let source = self.globals.source;
        let mut stated = [("row_major", true), ("column_major", false)].into_iter();
        let row_major = row_major.or(stated.find(|it| source.has(&lead, it.0)).map(|it| it.1));
        let at = source
            .named_type(&lead)
            .filter(|_| depth <= MAX_DEPTH && source.flat.is_certain(lead.clone()))?;
        let name = source.text(at);
        if let Some(alias) = source.alias(name) {
            // A `typedef` may have brackets of its own.
            let is_plain = [alias.end, alias.end + 1].iter().any(|it| source.text(*it) == ";");
            return self.shape(alias, row_major, user, depth + 1).filter(|_| is_plain);
        } else if let Some(record) = source.record(name) {
            return self.structure(record, name, depth);
        }
        let spelt = match (name, self.arguments_at(at).as_deref()) {
            ("vector", None) => "float4".to_owned(),
            ("matrix", None) => "float4x4".to_owned(),
            ("vector" | "matrix", Some([scalar, sizes @ ..])) if scalar.len() == 1 => {
                let sizes = sizes.iter().map(|it| Some(self.globals.evaluate(it)?.to_string()));
                format!(
                    "{}{}",
                    source.text(scalar.start),
                    sizes.collect::<Option<Vec<_>>>()?.join("x")
                )
            }
            _ if source.has(&lead, "unsigned") => format!("u{name}"),
            _ => name.to_owned(),
        };
        let number = Number::parse(&spelt, self.setup.has_16_bit_types)?;
        let by_default = |token: usize| {
            let before =
                self.pragmas.iter().rfind(|it| it.0 < source.flat.tokens[token].site.start);
            before.map_or(self.setup.is_row_major(), |it| it.1)
        };
        let row_major = match number.rows {
            Some(_) => row_major.or(Some(by_default(at)).filter(|it| *it == by_default(user)))?,
            None => false,
        };
        Some(Shape::Number(Number { row_major, ..number }))
    }
}
