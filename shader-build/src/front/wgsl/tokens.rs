//! WGSL's tokens, without comments or blanks. Nothing here fails: naga judges what they mean.

use std::ops::Range;

use crate::reflect::comments::block_length;

/// Attributes whose arguments are fixed words, and no expressions.
pub const ATTRIBUTES_OF_WORDS: &[&str] =
    &["builtin", "interpolate", "diagnostic", "early_depth_test"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A number or a string.
    Literal,
    /// One ASCII character.
    Symbol(u8),
    /// Several characters, such as `->` or `::`, or one that has no place in WGSL.
    Operator,
    TemplateOpen,
    TemplateClose,
    /// The `/*` of a comment that never ends.
    OpenComment,
}

impl Kind {
    pub fn opens(self) -> bool {
        matches!(self, Self::Symbol(b'(' | b'[' | b'{') | Self::TemplateOpen)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::Symbol(b')' | b']' | b'}') | Self::TemplateClose)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Tokens beside their text. Past the end, every question has an empty answer.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: &'a [Token],
}

impl<'a> Tokens<'a> {
    pub fn text_of(self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| &self.text[token.span()])
    }

    /// The bytes from the first token of `range`, which has one, to its last.
    pub fn bytes(self, range: Range<usize>) -> Range<usize> {
        let last = self.list[range.end.min(self.list.len()) - 1];
        self.list[range.start].start as usize..last.end as usize
    }

    pub fn kind(self, index: usize) -> Option<Kind> {
        self.list.get(index).map(|token| token.kind)
    }

    pub fn is(self, index: usize, symbol: u8) -> bool {
        self.kind(index) == Some(Kind::Symbol(symbol))
    }

    /// The index after the token at `index` or, if it opens a bracket, after the one that closes it.
    pub fn skip(self, mut index: usize) -> usize {
        let mut depth = 0;
        while let Some(token) = self.list.get(index) {
            index += 1;
            depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
            if depth <= 0 {
                break;
            }
        }
        index
    }

    /// The index after the attributes that start at `index`.
    pub fn skip_attributes(self, mut index: usize) -> usize {
        while self.is(index, b'@') {
            index += 2;
            if self.is(index, b'(') {
                index = self.skip(index);
            }
        }
        index.min(self.list.len())
    }

    /// The first `symbol` in `range` that is outside all brackets.
    pub fn find(self, range: Range<usize>, symbol: u8) -> Option<usize> {
        let mut index = range.start;
        while index < range.end.min(self.list.len()) {
            if self.is(index, symbol) {
                return Some(index);
            }
            index = self.skip(index);
        }
        None
    }
}

/// Splits `text`, and tells the brackets of templates from comparisons as the specification does.
pub fn scan(text: &str) -> Vec<Token> {
    let bytes = text.as_bytes();
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 4);
    // Each `<` that may yet open a template, with the depth of brackets there.
    let mut candidates: Vec<(usize, u32)> = Vec::new();
    let (mut start, mut depth) = (0, 0u32);
    while start < bytes.len() {
        let rest = &bytes[start..];
        let closes_template = rest[0] == b'>' && candidates.last().is_some_and(|c| c.1 == depth);
        let (kind, length) = match rest {
            _ if closes_template => (Some(Kind::TemplateClose), 1),
            [b' ' | b'\t'..=b'\r', ..] => (None, 1),
            [b'/', b'/', ..] => (None, line_length(rest)),
            [b'/', b'*', ..] => match block_length(rest, true) {
                Some(length) => (None, length),
                None => {
                    let start = start as u32;
                    tokens.push(Token { kind: Kind::OpenComment, start, end: start + 2 });
                    break;
                }
            },
            _ if wide_blank(rest) > 0 => (None, wide_blank(rest)),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {
                (Some(Kind::Word), word_length(rest))
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                (Some(Kind::Literal), number_length(rest))
            }
            [b'"', ..] => (Some(Kind::Literal), string_length(rest)),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (Some(Kind::Operator), 3),
            [b'-', b'>', ..] => (Some(Kind::Operator), 2),
            [first, b'=', ..] if b"<>=!+-*/%&|^".contains(first) => (Some(Kind::Operator), 2),
            [first, second, ..] if first == second && b"<>+-&|:".contains(first) => {
                (Some(Kind::Operator), 2)
            }
            _ => (Some(Kind::Symbol(rest[0])), 1),
        };
        if let Some(kind) = kind {
            let mut drop_candidates = |from: u32| {
                while candidates.pop_if(|candidate| candidate.1 >= from).is_some() {}
            };
            match (kind, &rest[..length]) {
                (Kind::Word | Kind::Literal, _) => {}
                (Kind::TemplateClose, _) => {
                    if let Some((open, _)) = candidates.pop() {
                        tokens[open].kind = Kind::TemplateOpen;
                    }
                }
                (_, b"<") if tokens.last().is_some_and(|last| last.kind == Kind::Word) => {
                    candidates.push((tokens.len(), depth));
                }
                (_, b"(" | b"[") => depth += 1,
                (_, b")" | b"]") => {
                    drop_candidates(depth);
                    depth = depth.saturating_sub(1);
                }
                (_, b"&&" | b"||") => drop_candidates(depth),
                (_, b"==" | b"!=" | b"<=" | b">=") => {}
                (_, b";" | b"{" | b":" | [.., b'=']) => {
                    drop_candidates(0);
                    depth = 0;
                }
                _ => {}
            }
            tokens.push(Token { kind, start: start as u32, end: (start + length) as u32 });
        }
        start += length;
    }
    tokens
}

/// The length of the blank outside ASCII that `rest` starts with, or zero.
fn wide_blank(rest: &[u8]) -> usize {
    match rest {
        [0xc2, 0x85, ..] => 2,
        [0xe2, 0x80, 0x8e | 0x8f | 0xa8 | 0xa9, ..] => 3,
        _ => 0,
    }
}

fn line_length(rest: &[u8]) -> usize {
    let mut length = 0;
    loop {
        match rest[length..] {
            [] | [b'\n'..=b'\r', ..] | [0xc2, 0x85, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => {
                return length;
            }
            _ => length += 1,
        }
    }
}

fn word_length(rest: &[u8]) -> usize {
    let mut length = 1;
    while length < rest.len() {
        match rest[length] {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => length += 1,
            0x80.. if wide_blank(&rest[length..]) == 0 => length += 1,
            _ => break,
        }
    }
    length
}

/// It takes all that might belong to the number, so a malformed one reaches naga as it was written.
fn number_length(rest: &[u8]) -> usize {
    let exponent = if matches!(rest, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let mut length = 1;
    while length < rest.len() {
        match rest[length] {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' => length += 1,
            b'+' | b'-' if rest[length - 1].to_ascii_lowercase() == exponent => length += 1,
            _ => break,
        }
    }
    length
}

fn string_length(rest: &[u8]) -> usize {
    let end = rest[1..].iter().position(|byte| matches!(byte, b'"' | b'\n'));
    end.filter(|end| rest[end + 1] == b'"').map_or(1, |end| end + 2)
}
