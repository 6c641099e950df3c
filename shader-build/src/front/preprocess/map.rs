//! The way back from the text that a compiler reads to the files that the user wrote.

use std::ops::Range;
use std::sync::Arc;

use shader_cache::Hash;

use super::clean::{Clean, Shifts};
use crate::model::problem::Problem;
use crate::model::source::{Identity, Place, Source, SourcePath};
use crate::sort::Sort;

pub struct File {
    pub path: SourcePath,
    pub source: Arc<Source>,
    pub clean: Clean,
}

impl File {
    /// The same by whichever path or link the file was reached.
    pub fn identity(&self) -> (Hash, Identity) {
        (self.source.hash, self.source.identity.clone())
    }
}

/// A file, and the `#include`s that lead to it, nearest first.
pub struct Inclusion {
    pub file: Arc<File>,
    pub chain: Vec<Place>,
}

impl Inclusion {
    /// `span` is in the file's clean text.
    pub fn place(&self, span: Range<usize>) -> Place {
        let File { path, source, clean } = &*self.file;
        let start = source.text().floor_char_boundary(clean.shifts.origin(span.start));
        let end = if span.is_empty() { start } else { clean.shifts.origin(span.end - 1) + 1 };
        path.at(start..source.text().ceil_char_boundary(end).max(start))
    }
}

#[derive(Default)]
pub struct SourceMap {
    pub inclusions: Vec<Inclusion>,
    /// Where each inclusion starts or resumes in the flat text.
    owners: Vec<(usize, usize)>,
    /// From the flat text to the clean text of its owner.
    shifts: Shifts,
}

impl SourceMap {
    /// The flat text from `offset` on comes from `origin` in the clean text of an inclusion.
    pub fn push(&mut self, offset: usize, inclusion: usize, origin: usize) {
        if self.owners.last().is_none_or(|(_, last)| *last != inclusion) {
            self.owners.push((offset, inclusion));
        }
        self.shifts.push(offset, origin);
    }

    pub(super) fn owner(&self, offset: usize) -> &Inclusion {
        let before = &self.owners[..self.owners.partition_point(|(start, _)| *start <= offset)];
        &self.inclusions[before.last().map_or(0, |(_, inclusion)| *inclusion)]
    }

    /// `span` is in the flat text.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.shifts.origin(span.start);
        self.owner(span.start).place(start..start + span.len())
    }

    pub fn problem(&self, message: impl Into<String>, span: Range<usize>) -> Problem {
        let imported_by = self.owner(span.start).chain.clone();
        Problem { imported_by, ..Problem::new(message).at(self.place(span)) }
    }

    pub fn file(&self, path: &SourcePath) -> Option<&Arc<Source>> {
        self.inclusions.iter().find(|it| it.file.path == *path).map(|it| &it.file.source)
    }

    pub fn imported_by(&self, place: &Place) -> Vec<Place> {
        let first = self.inclusions.iter().find(|inclusion| inclusion.file.path == place.file);
        first.map(|inclusion| inclusion.chain.clone()).unwrap_or_default()
    }
}

/// Replaces a span of the flat text.
pub type Edit = (Range<usize>, String);

/// All that a compiler reads.
pub struct Snapshot {
    pub text: String,
    pub(super) pruned: Option<String>,
    pub map: Arc<SourceMap>,
    line_starts: Vec<usize>,
    /// Where each edit is in `text`, and the span of the flat text that it replaced.
    edits: Vec<(Range<usize>, Range<usize>)>,
}

impl Snapshot {
    pub(super) fn new(flat: &str, map: Arc<SourceMap>, mut changes: Vec<Edit>) -> Self {
        changes.order_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut edits, mut copied) = (String::new(), Vec::new(), 0);
        for (span, replacement) in changes {
            text.push_str(&flat[copied..span.start.max(copied)]);
            edits.push((text.len()..text.len() + replacement.len(), span.clone()));
            text.push_str(&replacement);
            copied = span.end.max(copied);
        }
        text.push_str(&flat[copied..]);
        let later_lines = text.match_indices('\n').map(|(end, _)| end + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        Self { text, pruned: None, map, line_starts, edits }
    }

    /// The same program on the same lines, less what its defines rule out.
    pub fn for_compiler(&self) -> &str {
        self.pruned.as_ref().unwrap_or(&self.text)
    }

    /// The span of a line, counted from 1, without its indentation. Past the end, the last line.
    pub fn line(&self, line: usize) -> Range<usize> {
        let next = line.max(1).min(self.line_starts.len() - 1);
        let start = self.line_starts[next.saturating_sub(1)];
        let text = self.text[start..self.line_starts[next]].trim_end();
        start + text.len() - text.trim_start().len()..start + text.len()
    }

    /// The span of the token at a line and a column in bytes, both from 1.
    pub fn token_at(&self, line: usize, column: usize) -> Range<usize> {
        let span = self.line(line);
        let line_start = self.text[..span.start].trim_end_matches([' ', '\t']).len();
        let offset = line_start.saturating_add(column.saturating_sub(1));
        let tokens = super::token::tokens(&self.text[span.clone()], span.start);
        tokens.take_while(|token| token.span.start <= offset).last().map_or(span, |t| t.span)
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        self.map.place(self.flat_span(span))
    }

    pub fn problem(&self, message: impl Into<String>, span: Range<usize>) -> Problem {
        self.map.problem(message, self.flat_span(span))
    }

    fn flat_span(&self, span: Range<usize>) -> Range<usize> {
        let flat = |offset: usize| match self.edits
            [..self.edits.partition_point(|(at, _)| at.start <= offset)]
            .last()
        {
            Some((at, replaced)) if offset < at.end => replaced.clone(),
            Some((at, replaced)) => {
                let offset = replaced.end + (offset - at.end);
                offset..offset + 1
            }
            None => offset..offset + 1,
        };
        flat(span.start).start..flat(span.end.saturating_sub(1).max(span.start)).end
    }
}
