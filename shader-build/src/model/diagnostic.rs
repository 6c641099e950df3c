//! Errors and warnings as people and programs read them.

use std::fmt;
use std::path::{Path, PathBuf};

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle, Severity};
use codespan_reporting::files::{Files, SimpleFiles};
use codespan_reporting::term::{self, termcolor};
use shader_runtime::Target;

use super::problem::Problem;
use super::source::{Place, Reader};

/// A longer line is generated or minified, and would bury the message.
const LONGEST_EXCERPT: usize = 1000;

/// An error or a warning. It displays as rustc's do, with an excerpt.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it fails the build.
    pub level: Level,
    /// The shader's name, unless it is about the settings or the disk.
    pub shader: Option<String>,
    /// The one target that it is about.
    pub target: Option<Target>,
    /// An absolute path.
    pub file: Option<PathBuf>,
    /// From 1.
    pub line: Option<usize>,
    /// In characters, from 1.
    pub column: Option<usize>,
    /// The first line, without its level.
    pub message: String,
    rendered: String,
    colored: String,
    /// Whether a source is at fault, and not the machine, so that only an edit can mend it.
    pub(crate) in_source: bool,
}

/// How grave a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// The build fails.
    Error,
    /// The build goes on.
    Warning,
}

impl Diagnostic {
    /// One that has no excerpt.
    #[doc(hidden)]
    pub fn plain(level: Level, message: impl Into<String>) -> Self {
        Self::unplaced(level, Problem::new(message))
    }

    #[doc(hidden)]
    pub fn colored(&self) -> &str {
        &self.colored
    }

    /// As it displays, less its `error: ` or `warning: `, for a program that puts its own in front.
    pub(crate) fn without_level(&self) -> &str {
        self.rendered.split_once(": ").map_or(&*self.rendered, |(_, rest)| rest).trim_end()
    }

    pub(crate) fn unplaced(level: Level, problem: Problem) -> Self {
        let report = report(level, &problem.message).with_notes(problem.notes);
        Self::draw(level, &report, &SimpleFiles::new(), &term::Config::default())
    }

    pub(crate) fn render(level: Level, problem: &Problem, reader: &Reader) -> Self {
        let places = || problem.labels.iter().map(|(place, _)| place).chain(&problem.imported_by);
        let mut sources = Vec::new();
        for place in places() {
            if sources.iter().all(|(file, _)| *file != &place.file) {
                sources.push((&place.file, reader.bytes(&place.file).ok().flatten()));
            }
        }
        let mut files = SimpleFiles::new();
        for (file, source) in &sources {
            files.add(reader.display(file), source.as_ref().map_or("", |source| source.text()));
        }
        let text = |id| files.source(id).unwrap_or_default();
        let find = |place: &Place| {
            let id = sources.iter().position(|(file, _)| **file == place.file).unwrap_or(0);
            let start = text(id).floor_char_boundary(place.span.start);
            let span = start..text(id).ceil_char_boundary(place.span.end).max(start);
            (
                id,
                span,
                files.location(id, start).map_or((1, 1), |at| (at.line_number, at.column_number)),
            )
        };

        let mut report = report(level, &problem.message);
        for (index, (place, message)) in problem.labels.iter().enumerate() {
            let style = if index == 0 { LabelStyle::Primary } else { LabelStyle::Secondary };
            let (id, span, (line, column)) = find(place);
            let excerpt = text(id).lines().nth(line - 1).unwrap_or_default();
            if text(id).is_empty() || excerpt.len() > LONGEST_EXCERPT {
                let file = reader.display(&place.file);
                report.notes.push(format!("at {file}:{line}:{column} {message}").trim_end().into());
            } else {
                report.labels.push(Label::new(style, id, span).with_message(message));
            }
        }
        for place in &problem.imported_by {
            let (_, _, (line, _)) = find(place);
            report.notes.push(format!("imported by {}:{line}", reader.display(&place.file)));
        }
        report.notes.extend(problem.notes.iter().cloned());

        let mut diagnostic = Self::draw(level, &report, &files, &term::Config::default());
        if let Some((place, _)) = problem.labels.first() {
            let (_, _, (line, column)) = find(place);
            diagnostic.file = Some(reader.roots.resolve(&place.file));
            (diagnostic.line, diagnostic.column) = (Some(line), Some(column));
        }
        diagnostic
    }

    fn draw(
        level: Level,
        report: &codespan::Diagnostic<usize>,
        files: &SimpleFiles<String, &str>,
        config: &term::Config,
    ) -> Self {
        let rendered = term::emit_into_string(config, files, report)
            .unwrap_or_else(|_| report.message.clone());
        let mut colored = termcolor::Ansi::new(Vec::new());
        let colored = match term::emit_to_write_style(&mut colored, config, files, report) {
            Ok(()) => String::from_utf8_lossy(colored.get_ref()).into_owned(),
            Err(_) => rendered.clone(),
        };
        Self {
            level,
            shader: None,
            target: None,
            file: None,
            line: None,
            column: None,
            message: report.message.clone(),
            rendered,
            colored,
            in_source: false,
        }
    }
}

fn report(level: Level, message: &str) -> codespan::Diagnostic<usize> {
    let severity = if level == Level::Error { Severity::Error } else { Severity::Warning };
    codespan::Diagnostic::new(severity).with_message(message)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rendered.trim_end())
    }
}

/// Drops the repeats of a fault in a file that many shaders import.
pub fn distinct<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<&'a Diagnostic> {
    let mut seen = std::collections::HashSet::new();
    let is_new = |d: &&'a Diagnostic| seen.insert((d.level, &d.file, d.line, d.column, &d.message));
    diagnostics.into_iter().filter(is_new).collect()
}

/// Why a build failed. It displays every diagnostic.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }

    pub(crate) fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        Problem::new(format!("cannot {action} {}: {error}", path.display())).into()
    }

    /// The errors, and the warnings that came with them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(vec![Diagnostic::unplaced(Level::Error, problem)])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        distinct(&self.diagnostics).iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}\n"))
    }
}

// `unwrap` and `?` in a build script print this form, so it is the readable one too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
