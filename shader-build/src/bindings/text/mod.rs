//! Rust source as text.
//!
//! The layout is fixed and never depends on a width: a statement takes one line, and a list that
//! grows with the shader takes a line for each item, by [`rows`].

mod docs;

use std::sync::Arc;

use crate::sort::Sort;

const INDENT: usize = 4;

/// A piece of a Rust file.
#[derive(Default)]
pub struct Code {
    text: String,
    /// Text that other code has too, each with the offset in `text` where it belongs.
    shared: Vec<(usize, Arc<[u8]>)>,
    indent: usize,
    wants_gap: bool,
}

impl Code {
    /// Code that will stand inside `depth` modules.
    pub fn nested(depth: usize) -> Self {
        Self { indent: depth * INDENT, ..Self::default() }
    }

    /// One item, statement, field, arm, attribute or comment. Each of its lines is indented.
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.close_gap();
        for line in text.as_ref().split('\n') {
            self.text.extend([&" ".repeat(self.indent), line, "\n"]);
        }
    }

    /// `head { … }`, around what `body` writes.
    pub fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        let opened = self.open(head.as_ref());
        body(self);
        self.close(opened);
    }

    /// Gives the lengths by which `close` tells that the block is empty.
    fn open(&mut self, head: &str) -> (usize, usize) {
        self.line(format!("{head} {{"));
        self.indent += INDENT;
        (self.text.len(), self.shared.len())
    }

    fn close(&mut self, (opened, shared): (usize, usize)) {
        self.indent -= INDENT;
        self.wants_gap = false;
        if (self.text.len(), self.shared.len()) == (opened, shared) {
            self.text.insert(opened - 1, '}');
        } else {
            self.line("}");
        }
    }

    /// A blank line before whatever comes next, unless that is first or last in its block.
    pub fn gap(&mut self) {
        let follows_shared = self.shared.last().is_some_and(|(at, _)| *at == self.text.len());
        self.wants_gap = follows_shared || !self.text.is_empty() && !self.text.ends_with("{\n");
    }

    /// Rustdoc in our own words. Pass a user's name in it through [`quoted`].
    pub fn doc(&mut self, markdown: impl AsRef<str>) {
        for line in markdown.as_ref().lines() {
            self.line(if line.is_empty() { "///".to_owned() } else { format!("/// {line}") });
        }
    }

    /// Rustdoc from a shader's comment, which stays plain text, and then our own words, if any.
    pub fn comment(&mut self, comment: &str, ours: impl AsRef<str>) {
        let (theirs, ours) = (docs::inert(comment), ours.as_ref());
        let gap = if theirs.is_empty() || ours.is_empty() { "" } else { "\n\n" };
        self.doc(format!("{theirs}{gap}{ours}"));
    }

    /// Allows the lints that a user's name or value sets off. With none it writes nothing.
    pub fn allow<'a>(&mut self, lints: impl IntoIterator<Item = &'a str>) {
        let mut lints: Vec<_> = lints.into_iter().collect();
        lints.order();
        lints.dedup();
        if !lints.is_empty() {
            self.line(format!("#[allow({})]", lints.join(", ")));
        }
    }

    /// Adds code that was written at this depth.
    pub fn append(&mut self, other: &Self) {
        if !other.is_empty() {
            self.close_gap();
            let start = self.text.len();
            self.shared.extend(other.shared.iter().map(|(at, it)| (start + at, it.clone())));
            self.text.push_str(&other.text);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.shared.is_empty()
    }

    /// From now on, [`append`](Self::append) makes no copy of what it holds.
    pub fn share(&mut self) {
        self.shared = std::mem::take(self).into_pieces().into_iter().map(|it| (0, it)).collect();
    }

    pub fn into_pieces(self) -> Vec<Arc<[u8]>> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        let shared = self.shared.into_iter().map(|(at, piece)| (at, Some(piece)));
        for (at, piece) in shared.chain([(self.text.len(), None)]) {
            pieces.extend((start < at).then(|| self.text.as_bytes()[start..at].into()));
            pieces.extend(piece);
            start = at;
        }
        pieces
    }

    fn close_gap(&mut self) {
        if std::mem::take(&mut self.wants_gap) {
            self.text.push('\n');
        }
    }
}

/// A user's name or path as inline code in rustdoc.
pub fn quoted(name: &str) -> String {
    format!("`{}`", name.replace(|c| c == '`' || docs::is_invisible(c), "?"))
}

/// A string literal.
pub fn literal(text: &str) -> String {
    format!("{text:?}")
}

/// `a, b, c`.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    for item in items {
        text.push_str(if text.is_empty() { "" } else { ", " });
        text.push_str(item.as_ref());
    }
    text
}

/// The items of a list, to stand between its brackets: each on a line of its own, one level deeper.
pub fn rows<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    fn row(item: &str) -> String {
        format!("\n    {},", item.replace('\n', "\n    "))
    }
    let mut text = String::new();
    for item in items {
        text += &row(item.as_ref());
    }
    if text.is_empty() { text } else { text + "\n" }
}

/// `()`, `(a,)` or `(a, b)`.
pub fn tuple(items: &[String]) -> String {
    format!("({}{})", list(items), if items.len() == 1 { "," } else { "" })
}

/// `None` or `Some(value)`.
pub fn option(value: Option<impl std::fmt::Display>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({value})"))
}
