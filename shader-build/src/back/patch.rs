//! The one editor of the text that naga's writers emit.
//!
//! Some faults of a writer, and some things that a target can say, cannot be reached through the IR.
//! They are mended in the text. That is sound because the text is regular: it has a statement a
//! line, no comments to speak of, and no name of the user's that equals a keyword or a name of the
//! writer's. What can go wrong is that a search misses, and leaves a shader that is valid but wrong.
//! So a search gives its matches only to a caller that says how many there must be:
//!
//! ```text
//! for [all, name] in find(patch.text, "groupshared $ ..;").exactly(workgroup_variables)? { … }
//! ```
//!
//! The number is counted in the IR or, where the IR cannot tell how often the writer spells
//! something, it is that of a word that must be in every match. Any other number stops the build
//! with an error that names the edit.
//!
//! A pattern is a row of tokens, between which the text may have any white space:
//!
//! | in a pattern | matches |
//! |---|---|
//! | `struct`, `) {` | itself, and never part of a longer word |
//! | `$` | any word or whole number |
//! | `Load$` | a word that starts with `Load` |
//! | `..` | all up to what follows it, with brackets in balance, and a `;` only inside braces |
//! | `..` first or last | the start or the rest of the line |
//!
//! A match is an array: the whole, then what each `$` and `..` took. All are slices of the text, so
//! they can be searched in turn, or handed to the [`Patch`] as the place of a change. The text is
//! never split into tokens as a whole. A search looks for the longest fixed part of its pattern and
//! reads only round that, so a shader that needs no edit pays for one quick scan an edit.

use std::cell::OnceCell;
use std::ops::Range;
use std::panic::Location;
use std::path::Path;

use naga::proc::{CaseInsensitiveKeywordSet, KeywordSet, NameKey, Namer};
use naga::{FastHashMap, GlobalVariable, Handle, Module, Span, TypeInner};

use super::pattern::matches;
pub use super::pattern::{operand_after, operand_before, words};
use crate::ir::edit::resource_type;
use crate::ir::marks::Mark;
use crate::ir::{Program, Refusal};
use crate::sort::Sort;

pub type Outcome = Result<(), Refusal>;
pub type Edits<'a> = &'a [&'a dyn Fn(&mut Patch) -> Outcome];

/// A text, what it was written from, and the changes that one edit has asked for.
pub struct Patch<'t> {
    /// With its string literals blank, as they are the user's.
    pub text: &'t str,
    pub program: &'t Program<'t>,
    pub module: &'t Module,
    names: &'t OnceCell<FastHashMap<String, NameKey>>,
    changes: Vec<(Range<usize>, String, &'static Location<'static>)>,
}

/// Runs each edit on what the one before it left.
pub fn run(mut text: String, program: &Program, edits: Edits) -> Result<String, Refusal> {
    let (module, names, has_strings) = (program.module(), &OnceCell::new(), text.contains('"'));
    for edit in edits {
        let blank = has_strings.then(|| blank_strings(&text));
        let shown = blank.as_deref().unwrap_or(&text);
        let mut patch = Patch { text: shown, program, module, names, changes: Vec::new() };
        edit(&mut patch)?;
        let mut changes = patch.changes;
        if changes.is_empty() {
            continue;
        }
        changes.order_by_key(|(range, ..)| (range.start, range.end));
        let (mut edited, mut copied) = (String::with_capacity(text.len() + 32 * changes.len()), 0);
        for (range, new, edit) in changes {
            let kept = text.get(copied..range.start).filter(|_| range.end <= text.len());
            edited.extend([kept.ok_or_else(|| fault(edit, "made changes that overlap"))?, &new]);
            copied = range.end;
        }
        text = edited + &text[copied..];
    }
    Ok(text)
}

fn blank_strings(text: &str) -> String {
    let (mut is_inside, mut is_escaped) = (false, false);
    let bytes = text.bytes().map(|byte| {
        is_inside ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        if is_inside || byte == b'"' || !byte.is_ascii() { ' ' } else { char::from(byte) }
    });
    bytes.collect()
}

impl<'t> Patch<'t> {
    /// Where a slice of the text is. Any other string is past the end.
    fn range(&self, piece: &str) -> Range<usize> {
        let start = piece.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        start..start.saturating_add(piece.len())
    }

    pub fn before(&self, piece: &str) -> &'t str {
        self.text.get(..self.range(piece).start).unwrap_or_default()
    }

    pub fn after(&self, piece: &str) -> &'t str {
        self.text.get(self.range(piece).end..).unwrap_or_default()
    }

    /// From the start of `first` to the end of `last`.
    pub fn through(&self, first: &str, last: &str) -> &'t str {
        self.text.get(self.range(first).start..self.range(last).end).unwrap_or_default()
    }

    /// The white space with which the line of `piece` starts.
    pub fn indent(&self, piece: &str) -> &'t str {
        let line = self.through(self.before(piece).rsplit('\n').next().unwrap_or_default(), piece);
        &line[..line.len() - line.trim_start().len()]
    }

    #[track_caller]
    pub fn replace(&mut self, piece: &str, new: impl Into<String>) {
        self.changes.push((self.range(piece), new.into(), Location::caller()));
    }

    #[track_caller]
    pub fn prepend(&mut self, piece: &str, new: impl Into<String>) {
        self.replace(&piece[..0], new);
    }

    #[track_caller]
    pub fn append(&mut self, piece: &str, new: impl Into<String>) {
        self.replace(&piece[piece.len()..], new);
    }

    /// Removes the lines that hold `piece` and, if they are several, an empty line after them.
    #[track_caller]
    pub fn remove_lines(&mut self, piece: &str) {
        let (mut rest, indent) = (self.after(piece).split_inclusive('\n'), self.indent(piece));
        let end = rest.next().unwrap_or(piece);
        let end = rest.next().filter(|it| *it == "\n" && piece.contains('\n')).unwrap_or(end);
        self.replace(self.through(indent, end), "");
    }

    /// The declaration that the writer gave this name. A struct's members are left out.
    pub fn named(&self, word: &str) -> Option<&'t NameKey> {
        let names = self.names.get_or_init(|| {
            let (none, mut names) = (KeywordSet::empty(), FastHashMap::default());
            Namer::default().reset(
                self.module,
                none,
                none,
                CaseInsensitiveKeywordSet::empty(),
                &[],
                &mut names,
            );
            let names =
                names.into_iter().filter(|(key, _)| !matches!(key, NameKey::StructMember(..)));
            names.map(|(key, name)| (name, key)).collect()
        });
        // naga keeps its lists of keywords to itself. All that they do is add a `_` to a name.
        names.get(word).or_else(|| names.get(word.strip_suffix('_')?))
    }

    pub fn global(&self, word: &str) -> Option<Handle<GlobalVariable>> {
        if let NameKey::GlobalVariable(it) = self.named(word)? { Some(*it) } else { None }
    }

    /// The type of the global or the parameter that `word` names or, for a binding array, of its elements.
    pub fn type_of(&self, word: &str) -> Option<&'t TypeInner> {
        let ty = match *self.named(word)? {
            NameKey::GlobalVariable(it) => self.module.global_variables[it].ty,
            NameKey::FunctionArgument(of, it) => {
                self.module.functions[of].arguments[it as usize].ty
            }
            _ => return None,
        };
        Some(resource_type(self.module, ty))
    }

    /// Whether `word` names a declaration that has the mark.
    pub fn has(&self, mark: Mark, word: &str) -> bool {
        let Module { functions, global_variables, .. } = self.module;
        let span = match self.named(word) {
            Some(&NameKey::GlobalVariable(it)) => global_variables.get_span(it),
            Some(&NameKey::Function(it)) => functions.get_span(it),
            Some(&NameKey::FunctionLocal(of, it)) => functions[of].local_variables.get_span(it),
            _ => return false,
        };
        self.program.marks.has(mark, span)
    }
}

/// The matches of a pattern, in the order of the text. One may lie inside another.
#[must_use]
pub struct Found<'t, const N: usize> {
    pattern: String,
    matches: Vec<[&'t str; N]>,
}

/// Captures past the first `N` are dropped.
pub fn find<'t, const N: usize>(text: &'t str, pattern: &str) -> Found<'t, N> {
    Found { pattern: pattern.to_owned(), matches: matches(text, pattern) }
}

pub fn count(text: &str, pattern: &str) -> usize {
    matches::<0>(text, pattern).len()
}

impl<'t, const N: usize> Found<'t, N> {
    pub fn only(mut self, wanted: impl Fn([&'t str; N]) -> bool) -> Self {
        self.matches.retain(|it| wanted(*it));
        self
    }

    pub fn count(self) -> usize {
        self.matches.len()
    }

    #[track_caller]
    pub fn exactly(self, expected: usize) -> Result<Vec<[&'t str; N]>, Refusal> {
        expect(&self.pattern, self.matches.len(), expected).map(|()| self.matches)
    }

    #[track_caller]
    pub fn one(self) -> Result<[&'t str; N], Refusal> {
        Ok(self.exactly(1)?[0])
    }

    /// The match that is nearest to the end, which must be there.
    #[track_caller]
    pub fn last(mut self) -> Result<[&'t str; N], Refusal> {
        self.matches.drain(..self.matches.len().saturating_sub(1));
        self.one()
    }
}

/// Holds what an edit has found by other means than a pattern to its number.
#[track_caller]
pub fn expect(what: &str, found: usize, expected: usize) -> Outcome {
    if found == expected {
        return Ok(());
    }
    Err(fault(Location::caller(), &format!("expected {expected} of `{what}`, and found {found}")))
}

/// An edit has a file of its own, and is known by that file's name.
fn fault(edit: &Location, what: &str) -> Refusal {
    let name = Path::new(edit.file()).file_stem().unwrap_or_default().display();
    Refusal::new(format!("internal error: the edit `{name}` {what}"), Span::UNDEFINED)
        .help("this is a fault of shader-build and not of the shader, so please report it")
}

#[test]
fn a_miss_or_an_overlap_is_an_error_and_a_string_is_left_alone() {
    let ir = crate::ir::Ir::marked_by_names(Module::default());
    let edit = |pattern, expected| {
        let edit = |patch: &mut Patch| {
            let found = find(patch.text, pattern).exactly(expected)?;
            found.into_iter().for_each(|[all]| patch.replace(all, "y"));
            Ok(())
        };
        let text = r#"f(f(x), "é\" x");"#.to_owned();
        run(text, &Program::new(&ir), &[&edit]).unwrap_or_else(|it| it.reason)
    };
    assert_eq!(edit("x", 1), r#"f(f(y), "é\" x");"#);
    assert_eq!(edit("x", 2), "internal error: the edit `patch` expected 2 of `x`, and found 1");
    assert_eq!(edit("f(..)", 2), "internal error: the edit `patch` made changes that overlap");
}
