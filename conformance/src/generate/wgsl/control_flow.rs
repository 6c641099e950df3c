//! Branches and loops, and the jumps out of them.

use super::Generator;
use super::places::{Kind, Variable};
use super::types::{BOOL, Scalar, Type};
use crate::generate::draft::lines;

/// The jumps that may be written here.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    pub can_break: bool,
    pub can_continue: bool,
    pub can_return: bool,
}

impl Generator<'_> {
    pub fn control_flow(&mut self, depth: u32) -> String {
        let outer = self.body.jumps;
        let text = match self.random.u8(..10) {
            0 | 1 => self.branches(depth),
            2..5 => self.switch(depth),
            5 => format!("{{\n{}}}", self.block(2, depth)),
            _ => self.any_loop(depth),
        };
        self.body.jumps = outer;
        text
    }

    /// A jump that is sometimes taken.
    pub fn jump(&mut self) -> Option<String> {
        let jump = self.bare_jump()?;
        Some(format!("if {} {{ {jump} }}", self.stored(&BOOL, 2)))
    }

    fn bare_jump(&mut self) -> Option<String> {
        let Jumps { can_break, can_continue, can_return } = self.body.jumps;
        match self.random.u8(..5) {
            0..3 if can_continue => Some("continue;".to_owned()),
            0..4 if can_break => Some("break;".to_owned()),
            _ => can_return.then(|| self.return_statement()),
        }
    }

    /// A block that may end in a jump.
    fn arm(&mut self, depth: u32) -> String {
        let block = self.block(2, depth);
        // The block may hide a name that a returned value uses, so it gets braces of its own.
        match self.one_in(3).then(|| self.bare_jump()).flatten() {
            Some(jump) if jump.starts_with("return ") => format!("{{\n{block}}}\n{}", lines(&jump)),
            // What follows a jump is never run, and is allowed.
            Some(jump) if self.one_in(6) => lines(&jump) + &block,
            Some(jump) => block + &lines(&jump),
            None => block,
        }
    }

    fn branches(&mut self, depth: u32) -> String {
        let mut text = format!("if {} {{\n{}}}", self.stored(&BOOL, 2), self.arm(depth));
        if self.one_in(3) {
            text += &format!(" else if {} {{\n{}}}", self.stored(&BOOL, 2), self.arm(0));
        }
        if self.random.bool() {
            text += &format!(" else {{\n{}}}", self.arm(0));
        }
        text
    }

    fn switch(&mut self, depth: u32) -> String {
        let scalar = self.any_integer();
        let mut text = format!("switch {} % 3 {{\n", self.stored(&Type::Numbers(scalar, 1), 1));
        let mut selectors = vec!["0", "1", if scalar == Scalar::I32 { "-1" } else { "1 + 1u" }];
        self.random.shuffle(&mut selectors);
        selectors.truncate(self.random.usize(..=3));
        selectors.insert(self.random.usize(..=selectors.len()), "default");
        self.body.jumps.can_break = true;
        let mut depth = depth;
        while !selectors.is_empty() {
            let count = self.random.usize(1..=selectors.len().min(2));
            let head = match selectors.drain(..count).collect::<Vec<_>>().join(", ") {
                only if only == "default" => only,
                list => format!("case {list}"),
            };
            text += &format!("{head} {{\n{}}}\n", self.arm(depth));
            depth = depth.saturating_sub(1);
        }
        text + "}"
    }

    fn any_loop(&mut self, depth: u32) -> String {
        // The name is not among the variables that a block may hide, as only a copy is in scope.
        let (counter, turn) = (self.name("counter"), self.name("turn"));
        let ty = Type::Numbers(self.any_integer(), 1);
        let ty_name = ty.to_string();
        let start = format!("var {counter}: {ty} = 0;");
        let (scope, turns) = (self.variables.len(), self.random.u8(2..=3));
        let mut goes_on = format!("{counter} < {turns}");
        if self.one_in(4) {
            goes_on = format!("({goes_on}) && {}", self.stored(&BOOL, 2));
        }
        self.variables.push(Variable { name: turn.clone(), ty, kind: Kind::Value });
        let copy = format!("let {turn} = {counter};\n");
        self.body.jumps = Jumps { can_break: true, can_continue: true, ..self.body.jumps };
        let text = match self.random.u8(..4) {
            0 if self.one_in(3) => {
                let step = format!("{counter} += {ty_name}({}) + 1", self.condition_outside(scope));
                format!("for ({start} {goes_on}; {step}) {{\n{copy}{}}}", self.turn(depth))
            }
            0 => format!("for ({start} {goes_on}; {counter}++) {{\n{copy}{}}}", self.turn(depth)),
            1 => format!(
                "{start}\nwhile {goes_on} {{\n{copy}{counter} += 1;\n{}}}",
                self.turn(depth)
            ),
            form => {
                // `continuing` can use only what is declared before any `continue`.
                let name = self.name("v");
                let shared = lines(&self.declaration(name));
                let body = self.turn(depth);
                self.body.jumps = Jumps::default();
                let count = self.random.u32(..2);
                let continuing = self.statements(count, depth.min(1));
                let (test, last) = match form {
                    2 => (format!("if !({goes_on}) {{ break; }}\n"), String::new()),
                    _ => {
                        let early = self.stored(&BOOL, 1);
                        (String::new(), format!("break if ({counter} >= {turns}) || {early};\n"))
                    }
                };
                let continuing = format!("continuing {{\n{counter}++;\n{continuing}{last}}}");
                format!("{start}\nloop {{\n{test}{copy}{shared}{body}{continuing}\n}}")
            }
        };
        self.variables.truncate(scope);
        text
    }

    /// A condition that uses none of the variables from `scope` onwards.
    fn condition_outside(&mut self, scope: usize) -> String {
        let inner = self.variables.split_off(scope);
        let condition = self.stored(&BOOL, 2);
        self.variables.extend(inner);
        condition
    }

    /// The statements of a loop, none of which hides a name.
    fn turn(&mut self, depth: u32) -> String {
        let (scope, count) = (self.variables.len(), self.random.u32(1..=3));
        self.statements(count, depth) + &self.close_scope(scope)
    }
}
