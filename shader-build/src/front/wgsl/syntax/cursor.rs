//! Reading tokens in order, with an error at the first that does not fit.

use std::ops::Range;

use super::Fault;
use crate::front::wgsl::tokens::{Kind, Tokens};

pub type Parsed<T = ()> = Result<T, Fault>;

pub struct Cursor<'a> {
    pub tokens: Tokens<'a>,
    /// The index of the next token.
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> &'a str {
        self.tokens.text_of(self.at)
    }

    pub fn kind(&self) -> Option<Kind> {
        self.tokens.kind(self.at)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.eat_if(self.peek() == text)
    }

    pub fn eat_symbol(&mut self, symbol: u8) -> bool {
        self.eat_if(self.tokens.is(self.at, symbol))
    }

    pub fn eat_any(&mut self, texts: &[&str]) -> bool {
        self.eat_if(texts.contains(&self.peek()))
    }

    pub fn eat_if(&mut self, fits: bool) -> bool {
        self.at += usize::from(fits);
        fits
    }

    pub fn expect(&mut self, text: &str) -> Parsed {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    /// Any word but a keyword.
    pub fn name(&mut self) -> Parsed<&'a str> {
        let text = self.peek();
        if self.eat_if(self.is_at_name()) { Ok(text) } else { Err(self.unexpected("a name")) }
    }

    pub fn is_at_name(&self) -> bool {
        self.kind() == Some(Kind::Word) && !is_keyword(self.peek())
    }

    /// Elements with commas between them, and maybe after the last, up to and with `close`.
    pub fn list(&mut self, close: &str, mut element: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        while !self.eat(close) {
            element(self)?;
            if !self.eat(",") && self.peek() != close {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    /// As [`list`](Self::list), and keeps the elements.
    pub fn collect<T>(
        &mut self,
        close: &str,
        element: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        self.list(close, |it| element(it).map(|element| elements.push(element)))?;
        Ok(elements)
    }

    pub fn unexpected(&self, expected: &str) -> Fault {
        let found = match self.peek() {
            "" => "end of file".to_owned(),
            text => format!("token `{text}`"),
        };
        Fault::new(self.bytes(), format!("unexpected {found}, expected {expected}"))
    }

    /// Of the next token, or of the last one at the end.
    pub fn bytes(&self) -> Range<usize> {
        let list = self.tokens.list;
        list.get(self.at).or(list.last()).map_or(0..0, |token| token.span())
    }
}

fn is_keyword(word: &str) -> bool {
    #[rustfmt::skip]
    return matches!(
        word,
        "alias" | "break" | "case" | "const" | "const_assert" | "continue" | "continuing"
            | "default" | "diagnostic" | "discard" | "else" | "enable" | "fn" | "for" | "if"
            | "import" | "let" | "loop" | "override" | "requires" | "return" | "struct"
            | "switch" | "var" | "while"
    );
}
