//! The text that naga reads, which is also the `wgsl` artifact.
//!
//! It is written from tokens alone, so no edit to a comment or to the layout changes it. Each token
//! remembers where the user wrote it, which leads any span of naga's back to the user's file.

use std::ops::Range;

use super::tokens::{Kind, Token, Tokens};

/// Deeper blocks are indented no further, so that the text stays linear in the source.
const MAX_INDENT: usize = 12;

/// The bytes behind a token, in one of the files that were linked.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Origin {
    pub fn new(file: usize, token: Token) -> Self {
        Self { file: file as u32, start: token.start, end: token.end }
    }

    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Default)]
pub struct Text {
    pub text: String,
    list: Vec<Token>,
    pub origins: Vec<Origin>,
    /// The brackets that are open.
    open: Vec<Kind>,
    /// Whether the last token was an operator that stands before its only operand.
    after_prefix: bool,
    /// Whether the last token is part of a `case` or a `default`, before its block.
    in_case: bool,
}

impl Text {
    pub fn with_capacity(tokens: usize) -> Self {
        Self {
            text: String::with_capacity(tokens * 5),
            list: Vec::with_capacity(tokens),
            origins: Vec::with_capacity(tokens),
            ..Self::default()
        }
    }

    pub fn tokens(&self) -> Tokens<'_> {
        Tokens { text: &self.text, list: &self.list }
    }

    /// Adds source text that the user's files do not hold, on behalf of `origin`.
    pub fn push_source(&mut self, source: &str, origin: Origin) {
        for token in super::tokens::scan(source) {
            self.push(token.kind, &source[token.span()], origin);
        }
    }

    /// Adds a run of another text's tokens.
    pub fn copy(&mut self, from: &Self, range: Range<usize>) {
        range.for_each(|at| {
            self.push(from.list[at].kind, from.tokens().text_of(at), from.origins[at])
        });
    }

    pub fn push(&mut self, kind: Kind, text: &str, origin: Origin) {
        let last = self.list.last().copied();
        let follows_value = last.is_some_and(|last| match last.kind {
            Kind::Word => !is_keyword(&self.text[last.span()]),
            kind => matches!(kind, Kind::Literal | Kind::Symbol(b')' | b']') | Kind::TemplateClose),
        });
        if kind == Kind::Symbol(b'}') {
            self.open.pop();
        }
        if let Some(last) = last {
            self.separate(last, kind, text, follows_value);
        }
        match kind {
            Kind::Word => self.in_case |= matches!(text, "case" | "default"),
            Kind::Symbol(b'}') => {}
            _ if kind.opens() => {
                self.in_case &= kind != Kind::Symbol(b'{');
                self.open.push(kind);
            }
            _ if kind.closes() => drop(self.open.pop()),
            _ => {}
        }
        self.after_prefix =
            !follows_value && matches!(kind, Kind::Symbol(b'-' | b'!' | b'~' | b'*' | b'&'));
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.list.push(Token { kind, start, end: self.text.len() as u32 });
        self.origins.push(origin);
    }

    /// Ends the last line.
    pub fn finish(mut self) -> Self {
        self.text.push('\n');
        self
    }

    fn separate(&mut self, last: Token, kind: Kind, text: &str, follows_value: bool) {
        use Kind::Symbol;
        let in_block = matches!(self.open.last(), None | Some(Symbol(b'{')));
        let breaks_line = match (last.kind, kind) {
            (Symbol(b'{'), Symbol(b'}')) | (Symbol(b'}'), Symbol(b';')) => false,
            (Symbol(b'{'), _) | (_, Symbol(b'}')) => true,
            (Symbol(b'}'), _) => text != "else",
            (Symbol(b';'), _) => in_block,
            (Symbol(b','), _) => in_block && !self.in_case && !self.open.is_empty(),
            _ => false,
        };
        if breaks_line {
            let ends_item = last.kind == Symbol(b'}') && kind != Symbol(b'}');
            self.text.push_str(if ends_item && self.open.is_empty() { "\n\n" } else { "\n" });
            for _ in 0..self.open.len().min(MAX_INDENT) {
                self.text.push_str("    ");
            }
            return;
        }
        // Two tokens touch only where they cannot run together into another.
        let touches = match (last.kind, kind) {
            (Kind::Literal, Symbol(b'.')) | (Symbol(b'.'), Kind::Literal) => false,
            (Symbol(b':'), Symbol(b':')) => false,
            (_, Symbol(b',' | b';' | b')' | b']' | b'}' | b'.' | b':')) => true,
            (Symbol(b'(' | b'[' | b'.' | b'@'), _) | (_, Kind::TemplateOpen) => true,
            (Kind::TemplateOpen, Kind::Word | Kind::Literal) => true,
            (_, Kind::TemplateClose) => follows_value,
            (_, Symbol(b'(' | b'[')) => follows_value || self.after_prefix,
            (_, Kind::Word | Kind::Literal) => self.after_prefix,
            (_, Kind::Operator) => follows_value && matches!(text, "++" | "--"),
            _ => false,
        };
        if !touches {
            self.text.push(' ');
        }
    }

    /// The user's text behind a span of this text.
    pub fn origin(&self, span: Range<usize>) -> Option<Origin> {
        let last = self.list.len().checked_sub(1)?;
        let first = self.list.partition_point(|token| token.end as usize <= span.start).min(last);
        let after = self.list.partition_point(|token| (token.start as usize) < span.end);
        let (from, to) = (self.origins[first], self.origins[after.saturating_sub(1).max(first)]);
        let end = if to.file == from.file { to.end.max(from.end) } else { from.end };
        Some(Origin { end, ..from })
    }
}

/// The keywords that an expression may follow.
fn is_keyword(word: &str) -> bool {
    matches!(word, "return" | "if" | "while" | "for" | "switch" | "case" | "const_assert")
}
