//! Where each declaration of a module stands among its tokens, which naga's IR does not keep.

use std::ops::Range;

use super::tokens::{Kind, Tokens};

/// A declaration or a directive at the top of a module. All numbers are indices of tokens.
#[derive(Clone, Debug)]
pub struct Item {
    /// From its first attribute to its last `;` or `}`.
    pub tokens: Range<usize>,
    /// `fn`, `struct`, `var` and so on.
    pub keyword: usize,
    pub name: Option<usize>,
}

pub fn items(tokens: Tokens) -> Vec<Item> {
    let mut items = Vec::new();
    let mut start = 0;
    while start < tokens.list.len() {
        let keyword = tokens.skip_attributes(start);
        let word = tokens.text_of(keyword);
        let end = item_end(tokens, keyword);
        let name = match (word, tokens.kind(keyword + 1)) {
            ("var", Some(Kind::TemplateOpen)) => Some(tokens.skip(keyword + 1)),
            ("var" | "fn" | "struct" | "const" | "override" | "alias", _) => Some(keyword + 1),
            _ => None,
        };
        if word != ";" {
            let name = name.filter(|name| *name < end && tokens.kind(*name) == Some(Kind::Word));
            items.push(Item { tokens: start..end, keyword, name });
        }
        start = end;
    }
    items
}

/// The index after the item whose keyword is at `keyword`.
pub fn item_end(tokens: Tokens, keyword: usize) -> usize {
    let last = if matches!(tokens.text_of(keyword), "fn" | "struct") { b'{' } else { b';' };
    let last = tokens.find(keyword..tokens.list.len(), last);
    last.map_or(tokens.list.len(), |last| tokens.skip(last))
}

impl Item {
    /// The argument of one of its attributes.
    pub fn attribute(&self, tokens: Tokens, name: &str) -> Option<Range<usize>> {
        let mut attributes = (self.tokens.start..self.keyword).filter(|at| tokens.is(*at, b'@'));
        let open = attributes.find(|at| tokens.text_of(at + 1) == name)? + 2;
        let close = tokens.skip(open) - 1;
        Some(open + 1..close - usize::from(tokens.is(close - 1, b',')))
    }

    /// The expression after its `=`.
    pub fn initializer(&self, tokens: Tokens) -> Option<Range<usize>> {
        Some(tokens.find(self.keyword..self.tokens.end, b'=')? + 1..self.tokens.end - 1)
    }

    /// The names of a struct's members or of a function's parameters.
    pub fn fields(&self, tokens: Tokens) -> Vec<usize> {
        let open = self.keyword + 2;
        let close = tokens.skip(open) - 1;
        let mut fields = Vec::new();
        let mut start = open + 1;
        while start < close {
            fields.push(tokens.skip_attributes(start));
            start = tokens.find(start..close, b',').map_or(close, |comma| comma + 1);
        }
        fields
    }
}
