//! All the notes that a shader's files and settings hold, and which of them have found their use.

use std::collections::HashMap;
use std::ops::Range;

use super::note::{self, Note};
use crate::model::interface::Declaration;
use crate::model::problem::Problem;
use crate::model::settings::Settings;
use crate::model::source::{Place, Probes, SourcePath};
use crate::reflect::comments::Comments;

pub struct Entry {
    pub note: Note,
    origin: Origin,
    /// The declaration that it stands above, or that its key names.
    pub subject: Option<Declaration>,
    pub is_applied: bool,
}

enum Origin {
    /// The note's own place, and the end of its comment.
    Comment(Place, usize),
    Settings(String),
}

impl Entry {
    /// Points `problem` at the note or, for one from the settings, at its subject.
    pub fn blame(&self, problem: Problem) -> Problem {
        let subject = self.subject.as_ref().map(|subject| subject.place.clone());
        match &self.origin {
            Origin::Comment(place, _) => problem.at(place.clone()).at(subject),
            Origin::Settings(key) => {
                problem.at(subject).note(format!("the settings give this note for `{key}`"))
            }
        }
    }

    pub fn misplaced(&self) -> Problem {
        let (name, subject) = (self.note.name(), self.note.subject());
        let message = match &self.subject {
            Some(it) => format!("the note `{name}` does not apply to `{}`", it.name),
            None => format!("the note `{name}` is not above a declaration that it applies to"),
        };
        self.blame(Problem::new(message))
            .help(format!("put it on a line of its own above {subject}"))
    }
}

pub struct Sheet<'a> {
    pub entries: Vec<Entry>,
    pub problems: Vec<Problem>,
    /// Where notes do not count for the declarations that are being visited.
    pub ruled_out: Vec<Place>,
    files: &'a Probes,
    settings: &'a Settings,
    blocks_nest: bool,
    comments: HashMap<&'a SourcePath, Comments<'a>>,
    /// Indices into `entries`, by file and the end of their comment.
    by_comment: HashMap<(&'a SourcePath, usize), Range<usize>>,
    by_key: HashMap<&'a str, Range<usize>>,
    /// The keys that name a declaration, gathered when the settings have notes.
    keys: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub fn new(files: &'a Probes, settings: &'a Settings, blocks_nest: bool) -> Self {
        let mut sheet = Self {
            entries: Vec::new(),
            problems: Vec::new(),
            ruled_out: Vec::new(),
            files,
            settings,
            blocks_nest,
            comments: HashMap::new(),
            by_comment: HashMap::new(),
            by_key: HashMap::new(),
            keys: Vec::new(),
        };
        for (path, source) in files {
            if let Some(source) = source.as_ref().filter(|it| note::is_mentioned(it.text())) {
                sheet.read_file(path, Comments::new(source.text(), blocks_nest));
            }
        }
        for (key, lines) in &settings.notes {
            let first = sheet.entries.len();
            for (note, _) in lines.iter().flat_map(|line| note::parse(line)) {
                let note = note.map_err(|it| it.note(format!("the settings give it for `{key}`")));
                sheet.add(note, Origin::Settings(key.clone()));
            }
            sheet.by_key.insert(key, first..sheet.entries.len());
        }
        sheet
    }

    fn read_file(&mut self, path: &'a SourcePath, comments: Comments<'a>) {
        for comment in comments.all() {
            let first = self.entries.len();
            for (offset, line) in comments.lines(comment.clone()) {
                let Some(notes) = note::after_marker(line) else { continue };
                let offset = offset + line.len() - notes.len();
                for (note, bytes) in note::parse(notes) {
                    let place = path.at(offset + bytes.start..offset + bytes.end);
                    let note = note.map_err(|problem| problem.at(place.clone()));
                    self.add(note, Origin::Comment(place, comment.end));
                }
            }
            if !comments.starts_its_line(&comment) {
                self.problems.extend(self.entries.drain(first..).map(|entry| entry.misplaced()));
            } else if self.entries.len() > first {
                self.by_comment.insert((path, comment.end), first..self.entries.len());
            }
        }
        self.comments.insert(path, comments);
    }

    fn add(&mut self, note: Result<Note, Problem>, origin: Origin) {
        match note {
            Ok(note) => self.entries.push(Entry { note, origin, subject: None, is_applied: false }),
            Err(problem) => self.problems.push(problem),
        }
    }

    /// Gives a declaration its docs, and returns its notes as indices into `entries`. `parent` is
    /// the struct that it is a member of.
    pub fn visit(&mut self, declaration: &mut Declaration, parent: Option<&str>) -> Vec<usize> {
        let mut found = Vec::new();
        let Place { file, span } = &declaration.place;
        let source = self.files.get_key_value(file).filter(|_| !span.is_empty());
        if let Some((path, Some(source))) = source {
            let comments = self.comments.entry(path);
            let comments =
                comments.or_insert_with(|| Comments::new(source.text(), self.blocks_nest));
            let mut lines = Vec::new();
            for (comment, is_adjacent) in comments.above(span.start) {
                let holds_it = |it: &Place| it.file == *path && it.span.contains(&comment.start);
                let notes = self.by_comment.get(&(path, comment.end));
                let notes = notes.filter(|_| !self.ruled_out.iter().any(holds_it));
                found.extend(notes.cloned().unwrap_or_default());
                let prose = comments.lines(comment).map(|line| line.1);
                lines
                    .extend(prose.filter(|line| is_adjacent && note::after_marker(line).is_none()));
            }
            declaration.docs = lines.join("\n").trim_matches('\n').to_owned();
        }
        if !self.by_key.is_empty() {
            let name = &declaration.name;
            let key = parent.map_or_else(|| name.clone(), |parent| format!("{parent}.{name}"));
            found.extend(self.by_key.get(key.as_str()).cloned().unwrap_or_default());
            self.keys.push(key);
        }
        for index in &found {
            self.entries[*index].subject.get_or_insert_with(|| declaration.clone());
        }
        found
    }

    /// Reports the notes that did nothing, unless another variant or importer may have a use for them.
    pub fn finish(mut self, may_serve_others: impl Fn(&SourcePath) -> bool) -> Vec<Problem> {
        for entry in self.entries.iter().filter(|entry| !entry.is_applied) {
            let problem = match (&entry.origin, &entry.subject) {
                (Origin::Comment(place, end), subject) => {
                    let code = self.comments[&place.file].code_after(*end);
                    let is_excused = subject.is_none()
                        || entry.note.is_for_vertex_inputs() && may_serve_others(&place.file);
                    (!is_excused || !could_take(&code, &entry.note)).then(|| entry.misplaced())
                }
                // A table for many shaders may name what only some of them have.
                (Origin::Settings(key), subject) if !self.settings.required_notes.contains(key) => {
                    let is_wrong = subject.is_some() && !entry.note.is_for_vertex_inputs();
                    is_wrong.then(|| entry.misplaced())
                }
                (Origin::Settings(_), Some(_)) => Some(entry.misplaced()),
                (Origin::Settings(key), None) => self.unknown_key(key),
            };
            self.problems.extend(problem);
        }
        self.problems.dedup();
        self.problems
    }

    /// A name that the text holds may be declared in another variant.
    fn unknown_key(&self, key: &str) -> Option<Problem> {
        let is_in_text = |name: &str| {
            let texts = self.files.values().flatten().map(|source| source.text());
            let mut words =
                texts.flat_map(|it| it.split(|it: char| it != '_' && !it.is_alphanumeric()));
            words.any(|word| word == name)
        };
        let is_conditional = self.files.values().flatten().any(|it| has_conditions(it.text()));
        (!is_conditional || !key.split('.').all(is_in_text)).then(|| {
            Problem::new(format!(
                "the settings give notes for `{key}`, which the shader does not declare"
            ))
            .suggest(key, self.keys.iter().map(String::as_str))
        })
    }
}

pub fn has_conditions(text: &str) -> bool {
    text.contains("@if") || text.contains("#if")
}

/// Whether code that is no part of this shader looks like a declaration for `note`.
fn could_take(code: &str, note: &Note) -> bool {
    let words: Vec<_> =
        code.split(|it: char| !it.is_alphanumeric() && !"@_".contains(it)).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    if has(&["fn", "let", "return", "const", "override", "alias", "import"]) {
        return false;
    }
    let is_hlsl_object =
        |word: &&str| ["Buffer", "Texture", "Sampler"].iter().any(|it| word.contains(it));
    let is_resource =
        has(&["@group", "immediate", "uniform", "buffer", "cbuffer", "register", "vk"])
            || !has(&["struct", "var"]) && words.iter().any(is_hlsl_object);
    let has_semantic =
        code.split_once(':').is_some_and(|(before, _)| before.split_whitespace().count() > 1);
    let is_input =
        has(&["@location", "in"]) || has_semantic && !code.contains('@') && !has(&["var"]);
    match note {
        Note::Instance => {
            !is_resource && (has(&["struct"]) || has(&["in"]) || code.contains("@if"))
        }
        Note::Format(_) => is_input || is_resource && !has(&["var"]),
        _ => is_resource,
    }
}
