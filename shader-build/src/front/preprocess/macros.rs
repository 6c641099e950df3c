//! Macros, and their expansion by C's rules.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::token::{Token, spell};

/// The most tokens that the macros of one shader may give.
const MAX_EXPANSION: usize = 1 << 20;
/// How deep the uses of macros may lie in each other's arguments.
const MAX_NESTING: usize = 64;

pub struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    is_variadic: bool,
    pub body: Vec<Token>,
    /// Another definition may be the one that holds.
    pub has_rival: bool,
}

impl Macro {
    pub fn plain(body: Vec<Token>) -> Self {
        Self { parameters: None, is_variadic: false, body, has_rival: false }
    }

    /// `rest` is what follows the name in a `#define`.
    pub fn parse(name: &Token, rest: &[Token]) -> Self {
        let opens = rest.first().is_some_and(|t| t.is("(") && t.span.start == name.span.end);
        let Some(close) = rest.iter().position(|token| token.is(")")).filter(|_| opens) else {
            return Self::plain(rest.to_vec());
        };
        let list = &rest[1..close];
        let mut parameters: Vec<_> =
            list.iter().filter(|token| token.is_name()).map(|token| token.text.clone()).collect();
        let is_variadic = list.last().is_some_and(|token| token.is("..."));
        if is_variadic && !matches!(list, [.., named, _] if named.is_name()) {
            parameters.push("__VA_ARGS__".into());
        }
        Self {
            parameters: Some(parameters),
            is_variadic,
            ..Self::plain(rest[close + 1..].to_vec())
        }
    }
}

/// A limit that an expansion passed, and where.
pub struct Overflow {
    pub message: String,
    pub site: Range<usize>,
}

#[derive(Default)]
pub struct Macros {
    pub table: HashMap<Rc<str>, Rc<Macro>>,
    expanding: HashSet<Rc<str>>,
    spent: usize,
}

enum Pending {
    Token(Token),
    EndOf(Rc<str>),
}

impl Macros {
    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>, Overflow> {
        self.expand_at(tokens, 0)
    }

    fn expand_at(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>, Overflow> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut stack: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        while let Some(mut name) = self.next(&mut stack) {
            let known = self.table.get(&name.text).filter(|_| !name.is_final).cloned();
            name.is_final |= known.is_some() && self.expanding.contains(&name.text);
            let Some(definition) = known.filter(|_| !name.is_final) else {
                output.push(name);
                continue;
            };
            let mut arguments = Vec::new();
            if definition.parameters.is_some() {
                let next = self.next(&mut stack);
                if !next.as_ref().is_some_and(|token| token.is("(")) {
                    stack.extend(next.map(Pending::Token));
                    output.push(name);
                    continue;
                }
                arguments = self.arguments(&definition, &mut name, &mut stack);
            }
            if depth > MAX_NESTING {
                let message = format!("macros are nested deeper than the limit of {MAX_NESTING}");
                return Err(Overflow { message, site: name.site });
            }
            let result = self.substitute(&definition, &name, &arguments, depth)?;
            self.expanding.insert(name.text.clone());
            stack.push(Pending::EndOf(name.text));
            let is_doubtful = name.is_doubtful || definition.has_rival;
            let moved = |token: Token| {
                let is_doubtful = is_doubtful || token.is_doubtful;
                Pending::Token(Token { site: name.site.clone(), is_doubtful, ..token })
            };
            stack.extend(result.into_iter().rev().map(moved));
        }
        Ok(output)
    }

    fn next(&mut self, stack: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match stack.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => self.expanding.remove(&name),
            };
        }
    }

    /// Takes what follows the opening bracket, and widens the site of `name` to cover it.
    fn arguments(
        &mut self,
        definition: &Macro,
        name: &mut Token,
        stack: &mut Vec<Pending>,
    ) -> Vec<Vec<Token>> {
        let count = definition.parameters.as_ref().map_or(0, Vec::len);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(token) = self.next(stack) {
            name.site.end = name.site.end.max(token.site.end);
            match &*token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && !(definition.is_variadic && arguments.len() + 1 == count) => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
        arguments.push(current);
        arguments.resize(count, Vec::new());
        arguments
    }

    fn substitute(
        &mut self,
        definition: &Macro,
        name: &Token,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>, Overflow> {
        let (body, mut result) = (&definition.body, Vec::<Token>::new());
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut can_paste = false;
        self.spend(1 + arguments.iter().map(Vec::len).sum::<usize>(), name)?;
        for (index, token) in body.iter().enumerate().filter(|(_, t)| !t.is("##") && !t.is("#")) {
            let follows = |text| index > 0 && body[index - 1].is(text);
            let is_pasted = follows("##") || body.get(index + 1).is_some_and(|next| next.is("##"));
            let mut piece = match definition.parameters.iter().flatten().position(|p| token.is(p)) {
                None => vec![Token { text: token.text.clone(), ..name.clone() }],
                Some(at) if follows("#") => {
                    vec![name.with_text(&format!("{:?}", spell(&arguments[at])))]
                }
                Some(at) if is_pasted => arguments[at].clone(),
                Some(at) => match &expanded[at] {
                    Some(known) => known.clone(),
                    None => {
                        let argument = self.expand_at(arguments[at].clone(), depth + 1)?;
                        expanded[at].insert(argument).clone()
                    }
                },
            };
            // Pasting doubles a token's length as nesting doubles their number.
            let cost: usize = piece.iter().map(|token| 1 + token.text.len() / 16).sum();
            self.spend(cost.max(1), name)?;
            let pastes = follows("##") && can_paste;
            can_paste = pastes || !piece.is_empty();
            if let Some(left) =
                result.last_mut().filter(|l| pastes && !piece.is_empty() && !l.is(","))
            {
                *left = left.with_text(&format!("{}{}", left.text, piece.remove(0).text));
            }
            result.append(&mut piece);
        }
        Ok(result)
    }

    fn spend(&mut self, tokens: usize, name: &Token) -> Result<(), Overflow> {
        self.spent += tokens;
        if self.spent <= MAX_EXPANSION {
            return Ok(());
        }
        let message = format!("macros give more than the limit of {MAX_EXPANSION} tokens");
        Err(Overflow { message, site: name.site.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::super::token::tokens;
    use super::*;

    fn expand(definitions: &[&str], text: &str) -> Option<String> {
        let mut macros = Macros::default();
        for definition in definitions {
            let line: Vec<_> = tokens(definition, 0).collect();
            macros.table.insert(line[0].text.clone(), Macro::parse(&line[0], &line[1..]).into());
        }
        macros.expand(tokens(text, 0).collect()).ok().map(|tokens| spell(&tokens))
    }

    #[test]
    fn expansion_follows_c() {
        let definitions = [
            "PASTE(a, b) a ## b",
            "SLOT(n) register(PASTE(t, n))",
            "FIRST 3",
            "SELF SELF + 1",
            "ALIAS SLOT",
            "TEXT(x) #x",
            "ALL(head, ...) f(__VA_ARGS__)",
            "GROUP (1)",
        ];
        for (text, wanted) in [
            ("SLOT(FIRST)", "register(t3)"),
            ("PASTE(t, FIRST) PASTE(, x) y PASTE(,)", "tFIRST x y"),
            ("ALIAS(2) SLOT;", "register(t2) SLOT;"),
            ("ALL(0, SELF, (1, 2))", "f(SELF + 1,(1, 2))"),
            ("TEXT(FIRST) GROUP", "\"FIRST\"(1)"),
        ] {
            assert_eq!(expand(&definitions, text).as_deref(), Some(wanted));
        }
    }

    #[test]
    fn runaway_expansion_is_refused() {
        let nest = |depth| format!("{}x{}", "F(".repeat(depth), ")".repeat(depth));
        assert_eq!(expand(&["F(a) a a a a a a a a"], &nest(20)), None);
        assert_eq!(expand(&["F(a) G(a)", "G(a) a ## a"], &nest(50)), None);
        assert_eq!(expand(&["F(a) a"], &nest(100)), None);
    }
}
