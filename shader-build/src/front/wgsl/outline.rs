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
        let rest = keyword..tokens.list.len();
        let last = tokens.find(rest, if matches!(word, "fn" | "struct") { b'{' } else { b';' });
        let end = last.map_or(tokens.list.len(), |last| tokens.skip(last));
        let name = match (word, tokens.kind(keyword + 1)) {
            ("var", Some(Kind::TemplateOpen)) => Some(tokens.skip(keyword + 1)),
            ("var" | "fn" | "struct" | "const" | "override" | "alias", _) => Some(keyword + 1),
            _ => None,
        };
        if word != ";" {
            let name = name.filter(|name| tokens.kind(*name) == Some(Kind::Word));
            items.push(Item { tokens: start..end, keyword, name });
        }
        start = end;
    }
    items
}

impl Item {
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
