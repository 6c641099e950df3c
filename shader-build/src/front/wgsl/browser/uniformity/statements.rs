//! Each statement is given the node of the control flow before it, and gives that of the flow after it.

use super::graph::{Node, Note, Syntax};
use super::variables::Join;
use super::walk::{Summaries, Walk};
use crate::front::wgsl::browser::module::Use;
use crate::front::wgsl::browser::statements::{CONTINUE, NEXT, RETURN, split_loop};
use crate::front::wgsl::syntax::tree::{Block, Clause, Expression, Statement, StatementKind};

/// Any of the three kinds of loop.
struct Loop<'a> {
    whole: &'a Statement<'a>,
    /// What is declared before this token keeps its value from one turn to the next.
    first_repeated: usize,
    condition: Option<Syntax<'a>>,
    body: &'a [Statement<'a>],
    continuing: Option<&'a Statement<'a>>,
}

impl<'a> Walk<'a> {
    pub(super) fn block(
        &mut self,
        block: &'a [Statement<'a>],
        mut control: Node,
        callees: &Summaries<'a>,
    ) -> Node {
        for statement in block {
            control = self.statement(statement, control, callees);
            if self.behaviours.of(statement) & NEXT == 0 {
                break;
            }
        }
        control
    }

    fn statement(
        &mut self,
        whole: &'a Statement<'a>,
        control: Node,
        callees: &Summaries<'a>,
    ) -> Node {
        match &whole.kind {
            StatementKind::Block(block) => {
                let (mark, end) = (self.variables.mark(), self.block(block, control, callees));
                if self.behaviours.of(whole) & NEXT == 0 {
                    self.variables.go_back(mark);
                }
                return end;
            }
            StatementKind::If { arms, otherwise } => {
                return self.if_chain(arms, otherwise, control, callees);
            }
            StatementKind::Switch { selector, clauses } => {
                let end = self.switch(selector, clauses, control, callees);
                return if self.behaviours.of(whole) == NEXT { control } else { end };
            }
            StatementKind::Loop(block) => {
                let (body, continuing) = split_loop(self.module.symbols.tokens, block);
                let first_repeated = whole.tokens.start;
                let parts = Loop { whole, first_repeated, condition: None, body, continuing };
                return self.repeat(&parts, control, callees);
            }
            StatementKind::For { start, condition, update, body } => {
                start.iter().for_each(|it| _ = self.statement(it, control, callees));
                let first_repeated = start.as_ref().map_or(whole.tokens.start, |it| it.tokens.end);
                let (condition, continuing) = (condition.as_ref(), update.as_deref());
                let parts = Loop { whole, first_repeated, condition, body, continuing };
                return self.repeat(&parts, control, callees);
            }
            StatementKind::BreakIf(condition) => {
                let after = self.branch(condition, control, callees);
                self.break_out();
                return after;
            }
            StatementKind::Break => self.break_out(),
            StatementKind::Continue => self.go_round(),
            StatementKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(value, control, callees);
                    self.graph.link(self.result, value);
                }
                self.leave();
            }
            StatementKind::Declaration(declaration) => {
                let value = declaration.value.as_ref();
                let value = value.map_or(control, |it| self.value(it, control, callees));
                if let Some(id) = self.module.symbols.meaning(declaration.name) {
                    self.variables.declare(id, value);
                }
            }
            StatementKind::Assignment { target, operator, value } => {
                let node = self.graph.after(control);
                self.depend(node, target, Use::Address, control, callees);
                let location = self.module.location(target).filter(|it| self.is_tracked(it.root));
                if let Some(kept) = location.filter(|it| it.is_part || *operator != "=") {
                    self.graph.link(node, self.variables.get(kept.root));
                }
                value.iter().for_each(|it| self.depend(node, it, Use::Value, control, callees));
                location.inspect(|it| self.variables.set(it.root, node));
            }
            StatementKind::Call(call) => _ = self.value(call, control, callees),
            // An invocation goes on after a `discard`, as a helper.
            StatementKind::Discard | StatementKind::Assertion(_) => {}
        }
        control
    }

    fn break_out(&mut self) {
        if let Some(join) = self.breaks.last_mut() {
            self.variables.arrive(join, &mut self.graph);
        }
    }

    fn go_round(&mut self) {
        if let Some(join) = self.continues.last_mut() {
            self.variables.arrive(join, &mut self.graph);
        }
    }

    /// The control flow at its end, and whether it can end otherwise than by going on to `join`.
    fn arm(
        &mut self,
        block: &'a Block<'a>,
        join: &mut Join,
        control: Node,
        callees: &Summaries<'a>,
    ) -> (Node, bool) {
        let (mark, end) = (self.variables.mark(), self.block(block, control, callees));
        let behaviour = self.behaviours.of_block(block);
        if behaviour & NEXT != 0 {
            self.variables.arrive(join, &mut self.graph);
        }
        self.variables.go_back(mark);
        (end, behaviour != NEXT)
    }

    fn if_chain(
        &mut self,
        arms: &'a [(Expression<'a>, Block<'a>)],
        otherwise: &'a Block<'a>,
        control: Node,
        callees: &Summaries<'a>,
    ) -> Node {
        let (mut join, mut inside, mut ends) = (self.variables.part(), control, Vec::new());
        for (condition, block) in arms {
            inside = self.branch(condition, inside, callees);
            ends.push(self.arm(block, &mut join, inside, callees));
        }
        ends.push(self.arm(otherwise, &mut join, inside, callees));
        self.variables.meet(join);
        // The invocations come together again after the arms that none of them can leave.
        let Some(last) = ends.iter().rposition(|(_, may_leave)| *may_leave) else { return control };
        let after = self.graph.add(Note::Plain);
        ends[..=last].iter().for_each(|(end, _)| self.graph.link(after, *end));
        after
    }

    fn switch(
        &mut self,
        selector: Syntax<'a>,
        clauses: &'a [Clause<'a>],
        control: Node,
        callees: &Summaries<'a>,
    ) -> Node {
        let (inside, after) =
            (self.branch(selector, control, callees), self.graph.add(Note::Plain));
        self.breaks.push(self.variables.part());
        for Clause { body, .. } in clauses {
            let (mark, end) = (self.variables.mark(), self.block(body, inside, callees));
            self.graph.link(after, end);
            if self.behaviours.of_block(body) & NEXT != 0 {
                self.break_out();
            }
            self.variables.go_back(mark);
        }
        self.breaks.pop().into_iter().for_each(|join| self.variables.meet(join));
        after
    }

    fn repeat(&mut self, parts: &Loop<'a>, control: Node, callees: &Summaries<'a>) -> Node {
        let (symbols, head) = (self.module.symbols, self.graph.after(control));
        // Each variable that the loop names gets a node for its value at the start of any turn.
        let mut carried = Vec::new();
        for at in parts.first_repeated..parts.whole.tokens.end {
            let Some(id) = symbols.meaning(at).map(|it| self.module.root(it)) else { continue };
            let is_outer = symbols[id].name < parts.first_repeated && self.is_tracked(id);
            if is_outer && self.variables.get(id) < head {
                let node = self.graph.after(self.variables.get(id));
                self.variables.set(id, node);
                carried.push((id, node));
            }
        }
        self.breaks.push(self.variables.part());
        let mut end = head;
        if let Some(condition) = parts.condition {
            end = self.branch(condition, head, callees);
            self.break_out();
        }
        self.continues.push(self.variables.part());
        end = self.block(parts.body, end, callees);
        let behaviour = self.behaviours.of_block(parts.body);
        if behaviour & NEXT != 0 {
            self.go_round();
        }
        self.continues.pop().into_iter().for_each(|join| self.variables.meet(join));

        // Tint takes it that any `while` can have another turn.
        let keyword = symbols.tokens.text_of(parts.whole.tokens.start);
        let repeats = behaviour & (NEXT | CONTINUE) != 0 || keyword == "while";
        if repeats {
            end = parts.continuing.map_or(end, |it| self.statement(it, end, callees));
            carried.iter().for_each(|&(id, node)| self.graph.link(node, self.variables.get(id)));
            self.graph.link(head, end);
        }
        self.breaks.pop().into_iter().for_each(|join| self.variables.meet(join));
        // Those that leave a loop early wait at its end, unless they return.
        if self.behaviours.of(parts.whole) & RETURN == 0 { control } else { end }
    }
}
