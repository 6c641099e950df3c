//! The limits of a WGSL source.
//!
//! naga and our own parsers recurse, and a stack that overflows ends the process. naga also expands constants
//! in full. Both are measured on the tokens, before any parser sees them.

use std::collections::HashMap;

use super::linked::Index;
use super::tokens::{Kind, Tokens};
use crate::model::problem::Problem;

/// Of a file together with those that it imports from.
const MAX_TOKENS: usize = 1 << 20;
const MAX_BRACKETS: usize = 127;
/// Operators, indices and member accesses that are nested in one another, as in `a + b + c`.
const MAX_OPERATORS: u32 = 1024;
/// Arms of `else if` that are nested in one another.
const MAX_ARMS: u32 = 1024;
const MAX_DECLARATIONS: usize = 16_384;
/// Structs, aliases and arrays of constants that are made of one another.
const MAX_TYPE_DEPTH: u32 = 128;
/// The tokens of a type or a constant, with those that it is made of written out.
const MAX_EXPANSION: u64 = 1 << 22;
pub const MAX_IMPORT_DEPTH: usize = 256;
pub const MAX_LINKED_SIZE: usize = 16 << 20;

/// How deep a tree grows within one bracket.
#[derive(Clone, Copy, Default)]
struct Chain {
    /// The links of the chain that is being read, and the depth of the deepest bracket in it.
    links: u32,
    inner: u32,
    /// The depth of the deepest chain before it.
    earlier: u32,
}

impl Chain {
    fn depth(self) -> u32 {
        self.earlier.max(self.links + self.inner)
    }

    fn end(&mut self) {
        *self = Self { earlier: self.depth(), ..Self::default() };
    }
}

pub fn check_token_count(count: usize) -> Result<(), Problem> {
    if count <= MAX_TOKENS {
        return Ok(());
    }
    Err(Problem::new(format!("the shader's files are past the limit of {MAX_TOKENS} tokens")))
}

/// On failure, also gives the token at which a limit is passed.
pub fn check_nesting(tokens: Tokens) -> Result<(), (Problem, usize)> {
    check_token_count(tokens.list.len()).map_err(|problem| (problem, MAX_TOKENS))?;
    let mut outer = Vec::new();
    let (mut operators, mut arms) = (Chain::default(), Chain::default());
    for (index, token) in tokens.list.iter().enumerate() {
        match token.kind {
            Kind::Word | Kind::Literal => continue,
            Kind::Symbol(b',' | b';' | b'@') => operators.end(),
            Kind::Symbol(b'(' | b'[' | b'{') | Kind::TemplateOpen => {
                operators.links += u32::from(token.kind == Kind::Symbol(b'['));
                outer.push((operators, arms));
                (operators, arms) = Default::default();
            }
            Kind::Symbol(b')' | b']' | b'}') | Kind::TemplateClose => {
                let depths = (operators.depth(), arms.depth());
                (operators, arms) = outer.pop().unwrap_or_default();
                operators.inner = operators.inner.max(depths.0);
                arms.inner = arms.inner.max(depths.1);
                if token.kind == Kind::Symbol(b'}') {
                    operators.end();
                    if tokens.text_of(index + 1) == "else" { arms.links += 1 } else { arms.end() }
                }
            }
            _ => operators.links += 1,
        }
        let message = if outer.len() > MAX_BRACKETS {
            format!("brackets are nested past the limit of {MAX_BRACKETS}")
        } else if operators.depth() > MAX_OPERATORS {
            format!("an expression is nested past the limit of {MAX_OPERATORS} operators")
        } else if arms.depth() > MAX_ARMS {
            format!("a chain of `else if` is past the limit of {MAX_ARMS} arms")
        } else {
            continue;
        };
        return Err((Problem::new(message), index));
    }
    Ok(())
}

pub fn check_linked_size(text: &super::text::Text) -> Result<(), Problem> {
    if text.text.len() <= MAX_LINKED_SIZE {
        return Ok(());
    }
    let limit = MAX_LINKED_SIZE >> 20;
    Err(Problem::new(format!("with its imports and defines, it is past the limit of {limit} MiB")))
}

/// A type or a constant, written out in full. A scalar or a vector has no size here.
#[derive(Clone, Copy, Default)]
struct Expansion {
    tokens: u64,
    depth: u32,
}

/// Checks the number of declarations, and what those that are made of others grow to.
pub fn check_declarations(index: &Index) -> Result<(), Problem> {
    let tokens = index.linked.text.tokens();
    let at = |token: usize| index.linked.place(index.linked.text.origins[token]);
    if let Some(item) = index.items.get(MAX_DECLARATIONS) {
        let message = format!("the shader is past the limit of {MAX_DECLARATIONS} declarations");
        return Err(Problem::new(message).at(at(item.tokens.start)));
    }
    let mut sizes = Sizes { index, tokens, known: HashMap::new() };
    for (keyword, token) in tokens.list.iter().enumerate() {
        let word = if token.kind == Kind::Word { &tokens.text[token.span()] } else { continue };
        if !matches!(word, "const" | "struct" | "alias") {
            continue;
        }
        let (name, size) = (tokens.text_of(keyword + 1), sizes.measure(keyword));
        let message = if size.depth > MAX_TYPE_DEPTH {
            format!("`{name}` is nested past the limit of {MAX_TYPE_DEPTH} types")
        } else if size.tokens > MAX_EXPANSION {
            format!("written out in full, `{name}` is past the limit of {MAX_EXPANSION} tokens")
        } else {
            continue;
        };
        return Err(Problem::new(message).at(at((keyword + 1).min(tokens.list.len() - 1))));
    }
    Ok(())
}

struct Sizes<'a> {
    index: &'a Index<'a>,
    tokens: Tokens<'a>,
    /// By name, so a local constant stands for all of its name until the next.
    known: HashMap<&'a str, Expansion>,
}

impl Sizes<'_> {
    fn measure(&mut self, keyword: usize) -> Expansion {
        let (tokens, name) = (self.tokens, self.tokens.text_of(keyword + 1));
        // A cycle ends here, and is naga's to report.
        self.known.entry(name).or_default();
        let is_type = tokens.text_of(keyword) != "const";
        let (mut is_compound, mut size) = (is_type, Expansion::default());
        let mut at = keyword + 2;
        while tokens.kind(at).is_some_and(|kind| !matches!(kind, Kind::Symbol(b';' | b'}'))) {
            let word = tokens.text_of(at);
            if matches!(word, "const" | "struct" | "alias") {
                break;
            }
            at += 1;
            size.tokens = size.tokens.saturating_add(1);
            let is_member = tokens.is(at, b':') || tokens.is(at - 2, b'.');
            if tokens.list[at - 1].kind == Kind::Word && !is_member {
                let part = self.named(word);
                // One element of an array is no larger than the tokens that pick it.
                let is_whole = part.tokens > 0 && !tokens.is(at, b'[');
                is_compound |= is_whole || word == "array";
                size.tokens = size.tokens.saturating_add(part.tokens);
                size.depth = size.depth.max(part.depth);
            }
        }
        size = if is_compound {
            Expansion { depth: size.depth + 1, ..size }
        } else {
            Expansion::default()
        };
        self.known.insert(name, size);
        size
    }

    fn named(&mut self, name: &str) -> Expansion {
        if let Some(size) = self.known.get(name) {
            return *size;
        }
        let keyword = self.index.item(name).map(|item| item.keyword);
        let keyword =
            keyword.filter(|at| matches!(self.tokens.text_of(*at), "const" | "struct" | "alias"));
        keyword.map_or_else(Expansion::default, |keyword| self.measure(keyword))
    }
}
