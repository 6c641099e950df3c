//! `@if`, `@elif` and `@else`: which tokens each one guards, and which of them a variant keeps.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::condition::{Condition, FlagIs, Flags, both};
use crate::front::wgsl::syntax::Fault;
use crate::front::wgsl::syntax::cursor::Cursor;
use crate::front::wgsl::tokens::{Kind, Token, Tokens};
use crate::model::condition::Condition as Variants;
use crate::sort::Sort;

/// The guarded parts of one file.
#[derive(Default)]
pub struct Branches {
    /// In the order of the text.
    branches: Vec<Branch>,
    pub flags: Flags,
}

struct Branch {
    /// The declaration, member, parameter, statement or clause, with all its attributes.
    node: Range<usize>,
    attribute: Range<usize>,
    /// Whether the node is `{ … }` around declarations, and so loses its braces when it is chosen.
    is_section: bool,
    /// Whether the node is a statement that is only `{ … }`.
    is_block: bool,
    /// `None` for `@else`.
    condition: Option<Condition>,
    /// The branch that an `@elif` or an `@else` follows.
    previous: Option<usize>,
}

impl Branch {
    fn section_marks(&self) -> [Range<usize>; 2] {
        [self.attribute.start..self.attribute.end + 1, self.node.end - 1..self.node.end]
    }
}

impl Branches {
    pub fn find(tokens: Tokens) -> Result<Self, Fault> {
        let mut found = Self::default();
        let mut ending_at = HashMap::new();
        // For each open bracket, whether commas part what is in it.
        let mut lists = Vec::new();
        let mut index = 0;
        while let Some(kind) = tokens.kind(index) {
            if kind != Kind::Symbol(b'@') {
                if kind.opens() {
                    let is_struct = tokens.text_of(index.wrapping_sub(2)) == "struct";
                    lists.push(is_struct || kind != Kind::Symbol(b'{'));
                } else if kind.closes() {
                    lists.pop();
                }
                index += 1;
                continue;
            }
            let (start, body) = (index, tokens.skip_attributes(index));
            index = body;
            let mut guards = (start..body).filter(|at| is_condition(tokens, *at));
            let Some(at) = guards.next() else { continue };
            let fault = |at: usize, message: &str| Fault::new(tokens.bytes(at..at + 2), message);
            if let Some(second) = guards.next() {
                return Err(fault(
                    second,
                    "one `@if`, `@elif` or `@else` is all that this may have",
                ));
            }
            let is_section = lists.is_empty() && tokens.is(body, b'{');
            // What is in a section is still at the top of the file.
            index += usize::from(is_section);
            let end = match lists.last() {
                None if is_section => tokens.skip(body),
                None if matches!(tokens.text_of(body), "fn" | "struct") => {
                    through(tokens, body, b'{')
                }
                None => through(tokens, body, b';'),
                Some(true) => through(tokens, body, b','),
                Some(false) => statement_end(tokens, body),
            };
            let word = tokens.text_of(at + 1);
            let previous = ending_at.get(&start).copied().filter(|_| word != "if");
            if word != "if" && previous.is_none() {
                return Err(fault(at, &format!("`@{word}` must follow an `@if` or an `@elif`")));
            }
            let (attribute, condition) = match word {
                "else" => (at..at + 2, None),
                _ if tokens.is(at + 2, b'(') => {
                    ending_at.insert(end, found.branches.len());
                    let mut cursor = Cursor { tokens, at: at + 2 };
                    let condition = Condition::parse(&mut cursor, &mut found.flags)?;
                    (at..cursor.at, Some(condition))
                }
                _ => return Err(fault(at, &format!("`@{word}` needs a condition"))),
            };
            if is_section && (attribute != (start..body) || !tokens.is(end - 1, b'}')) {
                return Err(fault(
                    at,
                    "a section is a condition alone, then declarations in braces",
                ));
            }
            let starts_statement = b";{}".iter().any(|it| tokens.is(start.wrapping_sub(1), *it));
            let is_block = starts_statement
                && !is_section
                && attribute == (start..body)
                && tokens.is(body, b'{');
            found.branches.push(Branch {
                node: start..end,
                attribute,
                is_section,
                is_block,
                condition,
                previous,
            });
        }
        Ok(found)
    }

    pub fn is_empty(&self) -> bool {
        self.branches.is_empty()
    }

    /// The bytes at which the file's stretches start. No branch starts or ends inside a stretch.
    pub fn stretch_starts(&self, tokens: Tokens) -> Vec<usize> {
        let spans = self.branches.iter().map(|branch| tokens.bytes(branch.node.clone()));
        let mut starts: Vec<_> = spans.flat_map(|it| [it.start, it.end]).chain([0]).collect();
        starts.order();
        starts.dedup();
        starts
    }

    /// Each of those, with the variants that keep its stretch.
    pub fn stretches(
        &self,
        tokens: Tokens,
        flag_is: FlagIs,
    ) -> Result<Vec<(usize, Variants)>, Fault> {
        let starts = self.stretch_starts(tokens).into_iter();
        let mut stretches: Vec<_> = starts.map(|start| (start, Variants::always())).collect();
        // For each branch, the variants that choose neither it nor one before it in its chain.
        let mut unsettled = Vec::<Variants>::new();
        for branch in &self.branches {
            let open = branch.previous.map_or(Variants::always(), |it| unsettled[it].clone());
            let condition = branch.condition.as_ref().unwrap_or(&Condition::Always(true));
            let when = |wanted| both(&open, &condition.variants(wanted, flag_is)?);
            let too_large = || {
                let message = "this condition has too many alternatives to be chosen at run time";
                Fault::new(tokens.bytes(branch.attribute.clone()), message)
            };
            let (chosen, span) =
                (when(true).ok_or_else(too_large)?, tokens.bytes(branch.node.clone()));
            unsettled.push(when(false).ok_or_else(too_large)?);
            let first = stretches.partition_point(|(start, _)| *start < span.start);
            for (_, kept) in stretches[first..].iter_mut().take_while(|it| it.0 < span.end) {
                *kept = both(kept, &chosen).ok_or_else(too_large)?;
            }
        }
        Ok(stretches)
    }

    /// The bytes at which the braces of each guarded block of statements stand.
    pub fn block_braces(&self, tokens: Tokens) -> HashSet<u32> {
        let blocks = self.branches.iter().filter(|branch| branch.is_block);
        let braces = blocks.flat_map(|branch| [branch.attribute.end, branch.node.end - 1]);
        braces.map(|at| tokens.list[at].start).collect()
    }

    /// The tokens that are left when the flags for which `is_on` holds are on, and the bytes at
    /// which the braces of each chosen block of statements stand.
    pub fn apply(
        &self,
        tokens: &[Token],
        is_on: &dyn Fn(&str) -> bool,
    ) -> (Vec<Token>, HashSet<u32>) {
        let (mut dropped, mut braces) = (Vec::new(), HashSet::new());
        // For each branch, whether it or one before it in its chain was chosen.
        let mut settled = Vec::with_capacity(self.branches.len());
        for branch in &self.branches {
            let too_late = branch.previous.is_some_and(|previous| settled[previous]);
            let chosen = !too_late && branch.condition.as_ref().is_none_or(|it| it.holds(is_on));
            settled.push(too_late || chosen);
            if chosen && branch.is_block {
                braces
                    .extend([branch.attribute.end, branch.node.end - 1].map(|at| tokens[at].start));
            }
            match (chosen, branch.is_section) {
                (true, true) => dropped.extend(branch.section_marks()),
                (true, false) => dropped.push(branch.attribute.clone()),
                (false, _) => dropped.push(branch.node.clone()),
            }
        }
        dropped.order_by_key(|range| range.start);
        let (mut kept, mut next) = (Vec::with_capacity(tokens.len()), 0);
        for range in dropped {
            kept.extend(&tokens[next..range.start.max(next)]);
            next = next.max(range.end);
        }
        kept.extend(&tokens[next..]);
        (kept, braces)
    }
}

fn is_condition(tokens: Tokens, index: usize) -> bool {
    tokens.is(index, b'@') && matches!(tokens.text_of(index + 1), "if" | "elif" | "else")
}

fn statement_end(tokens: Tokens, start: usize) -> usize {
    match tokens.text_of(start) {
        "if" => {
            let mut end = through(tokens, start, b'{');
            while tokens.text_of(end) == "else" {
                end = through(tokens, end, b'{');
            }
            end
        }
        "{" | "switch" | "case" | "default" | "loop" | "continuing" | "for" | "while" => {
            through(tokens, start, b'{')
        }
        _ => through(tokens, start, b';'),
    }
}

/// The index after the next `symbol` and what it opens, or else where the node must end.
fn through(tokens: Tokens, mut index: usize, symbol: u8) -> usize {
    while let Some(kind) =
        tokens.kind(index).filter(|kind| !kind.closes() && !is_condition(tokens, index))
    {
        index = tokens.skip(index);
        if kind == Kind::Symbol(symbol) {
            break;
        }
    }
    index
}
