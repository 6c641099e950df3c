//! Takes out of a text what its defines rule out, so that variants which come to the same program
//! give the compiler the same bytes, and share one run of it.
//!
//! Elsewhere a condition is only followed, and the compiler has the last word. Here it is decided, so
//! this takes only those that no preprocessor could read otherwise: small whole numbers, plain
//! operators, and macros that the text itself is certain to have defined. Every other condition
//! stays. Lines are emptied and never removed, so each position in a message holds for the whole text.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::expression::evaluate;
use super::files::directive;
use super::token::{Token, tokens};

/// With these alone, numbers of [`MAX_DIGITS`] and [`MAX_STEPS`] of them, nothing leaves 32 bits.
const OPERATORS: &[&str] =
    &["(", ")", "!", "&&", "||", "==", "!=", "<", ">", "<=", ">=", "+", "-", "&", "|"];
const MAX_DIGITS: usize = 6;
const MAX_STEPS: usize = 256;

/// `defines` are the macros that the text starts by defining, and `arguments` may name any macro.
/// Gives nothing for a text that is malformed, or that changes macros in other ways.
pub fn prune(text: &str, defines: &[(String, String)], arguments: &str) -> Option<String> {
    if text.contains("pop_macro") || text.contains("\\\n") {
        return None;
    }
    let mut branches = Branches::default();
    let mut lines = text.lines().map(|line| branches.keep(line)).collect::<Option<Vec<_>>>()?;
    branches.chains.is_empty().then_some(())?;
    for index in unused(&lines, defines, arguments) {
        lines[index] = "".into();
    }
    Some(lines.join("\n") + "\n")
}

/// An `#if` with its `#elif`s and its `#else`.
#[derive(Default)]
struct Chain {
    /// Whether the lines of the present branch are emptied.
    is_ruled_out: bool,
    /// Whether no later branch can be taken.
    is_done: bool,
    /// Whether one of its conditions is left to the compiler.
    is_open: bool,
    has_else: bool,
    /// Where the macros that its open branch changes start in [`Branches::changed`].
    first_change: usize,
}

#[derive(Default)]
struct Branches<'a> {
    chains: Vec<Chain>,
    /// The macros that are certain to be defined here, each with what follows its name.
    known: HashMap<&'a str, &'a str>,
    changed: Vec<&'a str>,
}

impl<'a> Branches<'a> {
    /// What stands in the place of `line`.
    fn keep(&mut self, line: &'a str) -> Option<Cow<'a, str>> {
        let is_ruled_out = self.chains.last().is_some_and(|chain| chain.is_ruled_out);
        let (name, rest) = directive(line).unwrap_or_default();
        match name {
            "if" | "ifdef" | "ifndef" => {
                self.chains.push(Chain { is_done: is_ruled_out, ..Chain::default() });
                self.branch(line, name, rest)
            }
            "else" | "endif" if !rest.trim().is_empty() => None,
            "elifdef" | "elifndef" => None,
            "elif" | "else" => self.branch(line, name, rest),
            "endif" => {
                self.leave_branch();
                Some(if self.chains.pop()?.is_open { line } else { "" }.into())
            }
            _ if is_ruled_out => Some("".into()),
            "define" | "undef" => {
                let (defined, body) = split_name(rest);
                (body.is_empty() || body.starts_with([' ', '('])).then_some(())?;
                self.changed.push(defined);
                self.known.remove(defined);
                self.known.extend((name == "define").then_some((defined, body)));
                Some(line.into())
            }
            _ => Some(line.into()),
        }
    }

    /// What a branch did that the compiler may not take is not known after it.
    fn leave_branch(&mut self) {
        if let Some(chain) = self.chains.last().filter(|chain| chain.is_open) {
            self.changed.drain(chain.first_change..).for_each(|name| _ = self.known.remove(name));
        }
    }

    fn branch(&mut self, line: &'a str, name: &str, rest: &str) -> Option<Cow<'a, str>> {
        self.leave_branch();
        let holds = match name {
            _ if self.chains.last()?.is_done => Some(false),
            "else" => Some(true),
            "ifdef" | "ifndef" => self.known.contains_key(rest.trim()).then_some(name == "ifdef"),
            _ => self.decide(rest),
        };
        let chain = self.chains.last_mut().filter(|chain| !chain.has_else)?;
        let kept = match (holds, chain.is_open) {
            (None, false) if name == "elif" => line.replacen("elif", "if  ", 1).into(),
            (None, _) => line.into(),
            (Some(true), true) => "#else".into(),
            (Some(_), _) => "".into(),
        };
        chain.is_ruled_out = holds == Some(false);
        chain.is_done |= holds == Some(true);
        chain.is_open |= holds.is_none();
        (chain.has_else, chain.first_change) = (name == "else", self.changed.len());
        Some(kept)
    }

    fn decide(&self, condition: &str) -> Option<bool> {
        let mut expanded = Vec::new();
        self.expand(condition, true, &mut expanded, &mut 0)?;
        evaluate(&expanded, &|_| None).map(|value| value != 0)
    }

    fn expand(
        &self,
        text: &str,
        is_outermost: bool,
        expanded: &mut Vec<Token>,
        steps: &mut usize,
    ) -> Option<()> {
        let mut rest = tokens(text, 0);
        while let Some(token) = rest.next() {
            *steps += 1;
            let is_number = token.text.bytes().all(|byte| byte.is_ascii_digit())
                && token.text.len() <= MAX_DIGITS
                && (token.is("0") || !token.text.starts_with('0'));
            if *steps > MAX_STEPS {
                return None;
            } else if is_number || OPERATORS.contains(&&*token.text) {
                expanded.push(token);
            } else if token.is("defined") && is_outermost {
                let mut name = rest.next()?;
                if name.is("(") {
                    name = rest.next()?;
                    rest.next().filter(|close| close.is(")"))?;
                }
                // The compiler, or a script around it, may define any name that the text does not.
                let is_known = name.is_name().then(|| self.known.contains_key(&*name.text))?;
                expanded.push(name.with_text(if is_known { "1" } else { "unknown" }));
            } else {
                let body = self.known.get(&*token.text).filter(|body| !body.starts_with('('))?;
                self.expand(body, false, expanded, steps)?;
            }
        }
        Some(())
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

/// The name in a `#define`, and all that follows it.
fn split_name(rest: &str) -> (&str, &str) {
    let rest = rest.trim_start();
    rest.split_at(rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()))
}

/// The lines that define those of `defines` which nothing can lead to.
fn unused(lines: &[Cow<str>], defines: &[(String, String)], arguments: &str) -> Vec<usize> {
    let mut definitions = HashMap::<_, Vec<_>>::new();
    let mut used: HashSet<_> = words(arguments).collect();
    for (index, line) in lines.iter().enumerate() {
        match directive(line).filter(|it| it.0 == "define").map(|it| split_name(it.1)) {
            Some((name, body)) => definitions.entry(name).or_default().push((index, body)),
            None => used.extend(words(line)),
        }
    }
    let pastes = lines.iter().any(|line| line.contains("##"));
    let pieces = lines.iter().filter(|_| pastes).flat_map(|line| words(line));
    let pieces: HashSet<_> = pieces.collect();
    // A number can also come from a macro of the compiler's own.
    let can_be_pasted = |name: &str| {
        let halves = || name.char_indices().skip(1).map(|(at, _)| name.split_at(at));
        halves().any(|(start, _)| pieces.contains(start))
            && halves().any(|(_, end)| pieces.contains(end) || end.parse::<u8>().is_ok())
    };
    // A second definition is an error unless it equals the first.
    let roots = definitions
        .iter()
        .filter(|(name, all)| used.contains(*name) || all.len() > 1 || can_be_pasted(name));
    let mut pending: Vec<&str> = roots.map(|(name, _)| *name).collect();
    while let Some(name) = pending.pop() {
        let bodies = definitions.remove(name).into_iter().flatten();
        pending.extend(bodies.flat_map(|(_, body)| words(body)));
    }
    defines.iter().filter_map(|(name, _)| Some(definitions.get(name.as_str())?[0].0)).collect()
}

#[cfg(test)]
mod tests;
