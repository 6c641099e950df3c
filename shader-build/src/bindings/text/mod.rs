//! Rust source as text.
//!
//! Callers write each statement on one line. [`Code`] indents it and breaks it where rustfmt
//! would, so the bindings are formatted on machines that have no rustfmt.

mod docs;
mod wrap;

const INDENT: usize = 4;

/// A piece of a Rust file.
#[derive(Default)]
pub struct Code {
    text: String,
    indent: usize,
    wants_gap: bool,
}

impl Code {
    /// Code that will stand inside `depth` modules.
    pub fn nested(depth: usize) -> Self {
        Self { indent: depth * INDENT, ..Self::default() }
    }

    /// One item, statement, field, arm, attribute or expression.
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.start_line();
        wrap::statement(&mut self.text, line.as_ref(), self.indent);
        self.text.push('\n');
    }

    /// A field whose type holds a `dyn`. Where that is too long for its line, rustfmt breaks it in
    /// edition 2021 and not in 2024, so it is told to keep the broken form.
    pub fn dyn_field(&mut self, line: String) {
        if self.indent + line.len() > wrap::MAX_WIDTH {
            self.verbatim("#[rustfmt::skip]");
        }
        self.line(line);
    }

    /// A line that rustfmt leaves alone: a comment, or one inside `a_macro! { … }`.
    pub fn verbatim(&mut self, line: impl AsRef<str>) {
        self.start_line();
        self.text.push_str(line.as_ref());
        self.text.push('\n');
    }

    /// `head { … }`, around what `body` writes.
    pub fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", head.as_ref()));
        let opened = self.text.len();
        self.indent += INDENT;
        body(self);
        self.indent -= INDENT;
        self.wants_gap = false;
        let brace_stands_alone = || self.text.lines().next_back().map(str::trim) == Some("{");
        if self.text.len() == opened && !brace_stands_alone() {
            self.text.insert(opened - 1, '}');
        } else {
            self.verbatim("}");
        }
    }

    /// An `impl` with no items, and `bounds` as its where clause.
    pub fn empty_impl(&mut self, head: &str, bounds: &[String]) {
        match bounds {
            [] => return self.block(head, |_| {}),
            [only]
                if self.indent + head.len() + only.len() + " where ".len() <= wrap::MAX_WIDTH =>
            {
                return self.verbatim(format!("{head} where {only} {{}}"));
            }
            _ => {}
        }
        self.verbatim(head);
        self.verbatim("where");
        bounds.iter().for_each(|bound| self.verbatim(format!("    {bound},")));
        self.verbatim("{");
        self.verbatim("}");
    }

    /// A blank line before whatever comes next, unless that is first or last in its block.
    pub fn gap(&mut self) {
        self.wants_gap = !self.text.is_empty() && !self.text.ends_with("{\n");
    }

    /// Rustdoc in our own words. Pass a user's name in it through [`quoted`].
    pub fn doc(&mut self, markdown: impl AsRef<str>) {
        for line in markdown.as_ref().lines() {
            self.verbatim(if line.is_empty() { "///".to_owned() } else { format!("/// {line}") });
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
        lints.sort_unstable();
        lints.dedup();
        if !lints.is_empty() {
            self.verbatim(format!("#[allow({})]", lints.join(", ")));
        }
    }

    /// Adds code that was written at this depth.
    pub fn append(&mut self, other: &Self) {
        if !other.is_empty() {
            self.close_gap();
            self.text.push_str(&other.text);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn into_text(self) -> String {
        self.text
    }

    fn close_gap(&mut self) {
        if std::mem::take(&mut self.wants_gap) {
            self.text.push('\n');
        }
    }

    fn start_line(&mut self) {
        self.close_gap();
        wrap::pad(&mut self.text, self.indent);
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

/// `()`, `(a,)` or `(a, b)`.
pub fn tuple(items: &[String]) -> String {
    format!("({}{})", list(items), if items.len() == 1 { "," } else { "" })
}

/// `None` or `Some(value)`.
pub fn option(value: Option<impl std::fmt::Display>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({value})"))
}
