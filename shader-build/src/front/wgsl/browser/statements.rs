//! The *behaviour* of each statement, which is the set of ways in which it can end, and the rules
//! for statements.

use super::expressions::names_a_let;
use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::restate::Symbols;
use crate::front::wgsl::syntax::tree::{GlobalKind, Statement, StatementKind, Tree};
use crate::front::wgsl::tokens::Tokens;

/// It goes on to the next statement.
pub const NEXT: u8 = 1;
pub const RETURN: u8 = 2;
pub const BREAK: u8 = 4;
pub const CONTINUE: u8 = 8;

/// Chrome's limit. A statement and its block count one each, as does each `else if`.
const MAX_DEPTH: usize = 127;

/// By the first token of each statement.
pub struct Behaviours(Vec<u8>);

impl Behaviours {
    pub fn of(&self, statement: &Statement) -> u8 {
        self.0[statement.tokens.start]
    }

    pub fn of_block(&self, block: &[Statement]) -> u8 {
        let mut all = NEXT;
        for statement in block {
            if all & NEXT != 0 {
                all = (all & !NEXT) | self.of(statement);
            }
        }
        all
    }
}

/// The body of a `loop`, and its `continuing` block.
pub fn split_loop<'a>(
    tokens: Tokens,
    block: &'a [Statement<'a>],
) -> (&'a [Statement<'a>], Option<&'a Statement<'a>>) {
    match block {
        [body @ .., last] if tokens.text_of(last.tokens.start) == "continuing" => {
            (body, Some(last))
        }
        _ => (block, None),
    }
}

struct Checker<'a> {
    symbols: &'a Symbols<'a>,
    behaviours: Behaviours,
    is_too_deep: bool,
    flaws: &'a mut Vec<Flaw>,
}

pub fn check(symbols: &Symbols, tree: &Tree, flaws: &mut Vec<Flaw>) -> Behaviours {
    let behaviours = Behaviours(vec![0; symbols.tokens.list.len()]);
    let mut checker = Checker { symbols, behaviours, is_too_deep: false, flaws };
    for global in &tree.globals {
        let GlobalKind::Function(function) = &global.kind else { continue };
        if checker.block(&function.body, 1) & NEXT != 0 && function.result.is_some() {
            let (end, what) = (global.tokens.end, "a function that can end with no result");
            let help = "add a `return`, since an invocation goes on after a `discard`";
            checker.flaws.push(Flaw::new(&(end - 1..end), what, help));
        }
    }
    checker.behaviours
}

impl Checker<'_> {
    fn block(&mut self, block: &[Statement], depth: usize) -> u8 {
        for statement in block {
            self.behaviours.0[statement.tokens.start] = self.statement(statement, depth + 1);
        }
        self.behaviours.of_block(block)
    }

    fn statement(&mut self, statement: &Statement, depth: usize) -> u8 {
        let keyword = statement.tokens.start..statement.tokens.start + 1;
        let (behaviour, levels) = match &statement.kind {
            StatementKind::Block(block) => (self.block(block, depth), 0),
            StatementKind::If { arms, otherwise } => {
                let mut all = self.block(otherwise, depth + arms.len());
                for (index, (_, block)) in arms.iter().enumerate() {
                    all |= self.block(block, depth + index + 1);
                }
                (all, arms.len())
            }
            StatementKind::Switch { clauses, .. } => {
                let mut all = 0;
                for clause in clauses {
                    all |= self.block(&clause.body, depth + 2);
                    for value in clause.values.iter().filter(|it| names_a_let(self.symbols, it)) {
                        let (what, help) = ("a `case` that is no constant", "use a `const`");
                        self.flaws.push(Flaw::new(&value.tokens, what, help));
                    }
                }
                (if all & BREAK == 0 { all } else { (all & !BREAK) | NEXT }, 2)
            }
            StatementKind::Loop(block) => {
                self.block(block, depth + 1);
                let (body, continuing) = split_loop(self.symbols.tokens, block);
                let mut all = self.behaviours.of_block(body);
                if let Some(continuing) = continuing {
                    self.check_continuing(body, continuing);
                    all |= if all == RETURN { 0 } else { self.behaviours.of(continuing) };
                }
                (self.leave_loop(statement, all), 1)
            }
            StatementKind::For { condition, body, .. } => {
                let all = self.block(body, depth + 1) | condition.as_ref().map_or(0, |_| BREAK);
                (self.leave_loop(statement, all), 1)
            }
            StatementKind::Return(_) => (RETURN, 0),
            StatementKind::Break => (BREAK, 0),
            StatementKind::BreakIf(_) => (BREAK | NEXT, 0),
            StatementKind::Continue => (CONTINUE, 0),
            _ => (NEXT, 0),
        };
        if depth + levels > MAX_DEPTH && !std::mem::replace(&mut self.is_too_deep, true) {
            let help = "each `else if` is one level deeper, so use a `switch` or a function";
            self.flaws.push(Flaw::new(&keyword, "statements more than 127 levels deep", help));
        }
        behaviour
    }

    fn leave_loop(&mut self, statement: &Statement, inside: u8) -> u8 {
        if inside & (BREAK | RETURN) == 0 {
            let keyword = statement.tokens.start..statement.tokens.start + 1;
            self.flaws.push(Flaw::new(&keyword, "a loop that never ends", "add a `break`"));
        }
        (inside & RETURN) | if inside & BREAK == 0 { 0 } else { NEXT }
    }

    fn check_continuing(&mut self, body: &[Statement], continuing: &Statement) {
        let Some(skip) = body.iter().find(|it| self.behaviours.of(it) & CONTINUE != 0) else {
            return;
        };
        let skipped = skip.tokens.end..continuing.tokens.start;
        for at in continuing.tokens.clone() {
            let declared = self.symbols.meaning(at).map(|id| self.symbols[id].name);
            if let Some(name) = declared.filter(|it| skipped.contains(it)) {
                let what = "a use in `continuing` of a declaration that a `continue` can skip";
                let flaw = Flaw::new(&(at..at + 1), what, "declare it before the `continue`");
                return self.flaws.push(flaw.label(&(name..name + 1), "it is declared here"));
            }
        }
    }
}
