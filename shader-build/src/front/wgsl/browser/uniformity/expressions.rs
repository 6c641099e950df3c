//! The edges from a node to all that the value of an expression depends on.

use super::graph::{Input, Node, Note, Origin, Syntax, Why};
use super::walk::{Flow, Need, Summaries, Summary, Walk};
use crate::front::wgsl::browser::builtins::Collective;
use crate::front::wgsl::browser::module::Use;
use crate::front::wgsl::restate::{Space, SymbolId, SymbolKind, Type};
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind};

/// The analysis does not follow what is stored in a module's variables, so all that can change varies.
fn why_varies(space: Space) -> Option<Why> {
    match space {
        Space::Private => Some(Why::Private),
        Space::Workgroup | Space::Other => Some(Why::Workgroup),
        Space::Storage { is_writable: true } => Some(Why::Storage),
        _ => None,
    }
}

impl<'a> Walk<'a> {
    pub(super) fn value(
        &mut self,
        value: Syntax<'a>,
        control: Node,
        callees: &Summaries<'a>,
    ) -> Node {
        let node = self.graph.after(control);
        self.depend(node, value, Use::Value, control, callees);
        node
    }

    /// The control flow on either side of a branch.
    pub(super) fn branch(
        &mut self,
        condition: Syntax<'a>,
        control: Node,
        callees: &Summaries<'a>,
    ) -> Node {
        let value = self.graph.add(Note::Condition(condition));
        self.depend(value, condition, Use::Value, control, callees);
        let inside = self.graph.after(value);
        self.graph.link(inside, control);
        inside
    }

    /// Whether it is a function's variable, or a parameter that points to one.
    pub(super) fn is_tracked(&self, id: SymbolId) -> bool {
        let symbol = &self.module.symbols[id];
        match symbol.kind {
            SymbolKind::Variable => !symbol.is_global,
            SymbolKind::Parameter(_) => self.module.is_pointer(id),
            _ => false,
        }
    }

    /// The caller gives `node` its edge to `control`.
    pub(super) fn depend(
        &mut self,
        node: Node,
        whole: Syntax<'a>,
        how: Use,
        control: Node,
        callees: &Summaries<'a>,
    ) {
        let mut part = |part, how| self.depend(node, part, how, control, callees);
        match &whole.kind {
            ExpressionKind::Literal => {}
            ExpressionKind::Name(_) => self.name(node, whole, how),
            ExpressionKind::Brackets(inner) => part(inner, how),
            ExpressionKind::Unary(operator, inner) => part(inner, how.inside(operator)),
            ExpressionKind::Member(inner) => part(inner, how.inside("*")),
            ExpressionKind::Index(sides) => {
                part(&sides[1], Use::Value);
                part(&sides[0], how.inside("*"));
            }
            ExpressionKind::Binary("&&" | "||", sides) => {
                let inside = self.branch(&sides[0], control, callees);
                let mut join = self.variables.part();
                self.variables.arrive(&mut join, &mut self.graph);
                self.graph.link(node, inside);
                self.depend(node, &sides[1], Use::Value, inside, callees);
                self.variables.arrive(&mut join, &mut self.graph);
                self.variables.meet(join);
            }
            ExpressionKind::Binary(_, sides) => sides.iter().for_each(|it| part(it, Use::Value)),
            ExpressionKind::Call { arguments, .. } => {
                let id = self.module.symbols.meaning(whole.tokens.start);
                match id.map(|id| callees.get(&id)) {
                    Some(Some(callee)) => {
                        self.call(node, whole, arguments, callee, control, callees)
                    }
                    Some(None) => arguments
                        .iter()
                        .for_each(|it| self.depend(node, it, Use::Value, control, callees)),
                    None => self.builtin(node, whole, arguments, control, callees),
                }
            }
        }
    }

    fn name(&mut self, node: Node, name: Syntax<'a>, how: Use) {
        let Some(id) = self.module.symbols.meaning(name.tokens.start) else { return };
        let symbol = &self.module.symbols[id];
        match (&symbol.kind, &symbol.operand.ty) {
            (SymbolKind::Parameter(_), Type::Pointer(space, _)) if how == Use::Contents => {
                match why_varies(*space) {
                    Some(why) => self.graph.vary(node, Origin { value: name, why, call: None }),
                    None => self.contents(node, id, name),
                }
            }
            (SymbolKind::Parameter(position), _) => match self.parameters[*position] {
                (_, Some(why)) => self.graph.vary(node, Origin { value: name, why, call: None }),
                (value, None) => self.graph.link(node, value),
            },
            (SymbolKind::Let(_), ty) => {
                self.graph.link(node, self.variables.get(id));
                if how == Use::Contents && matches!(ty, Type::Pointer(..)) {
                    self.contents(node, self.module.root(id), name);
                }
            }
            (SymbolKind::Variable, _) if how != Use::Address => self.contents(node, id, name),
            _ => {}
        }
    }

    fn contents(&mut self, node: Node, root: SymbolId, value: Syntax<'a>) {
        if self.is_tracked(root) {
            self.graph.link(node, self.variables.get(root));
        } else if let Some(why) = self.module.symbols[root].operand.space.and_then(why_varies) {
            self.graph.vary(node, Origin { value, why, call: None });
        }
    }

    fn call(
        &mut self,
        node: Node,
        call: Syntax<'a>,
        arguments: &'a [Expression<'a>],
        callee: &Summary<'a>,
        control: Node,
        callees: &Summaries<'a>,
    ) {
        let (mut values, mut pointers) = (Vec::new(), callee.outputs.iter().peekable());
        for (position, argument) in arguments.iter().enumerate() {
            let value = self.value(argument, control, callees);
            let pointer = pointers.next_if(|it| it.0 == position);
            let contents = pointer.and_then(|_| self.module.location(argument)).map(|location| {
                let contents = self.graph.after(value);
                self.contents(contents, location.root, argument);
                contents
            });
            values.push((value, contents.unwrap_or(value)));
        }
        let given = |input| match input {
            Input::Control => control,
            Input::Value(position) => values.get(position).map_or(control, |it| it.0),
            Input::Contents(position) => values.get(position).map_or(control, |it| it.1),
        };
        for &(input, need) in &callee.needs {
            self.needs.push((given(input), Need { call: Some(call), ..need }));
        }
        let follow = |walk: &mut Self, node, flow: &Flow<'a>| {
            flow.origin.inspect(|it| walk.graph.vary(node, Origin { call: Some(call), ..*it }));
            flow.inputs.iter().for_each(|it| walk.graph.link(node, given(*it)));
        };
        follow(self, node, &callee.result);
        for (position, flow) in &callee.outputs {
            let location = arguments.get(*position).and_then(|it| self.module.location(it));
            let Some(location) = location.filter(|it| self.is_tracked(it.root)) else { continue };
            let after = self.graph.after(control);
            follow(self, after, flow);
            if location.is_part {
                self.graph.link(after, self.variables.get(location.root));
            }
            self.variables.set(location.root, after);
        }
    }

    /// Also a constructor.
    fn builtin(
        &mut self,
        node: Node,
        call: Syntax<'a>,
        arguments: &'a [Expression<'a>],
        control: Node,
        callees: &Summaries<'a>,
    ) {
        let name = self.module.symbols.tokens.text_of(call.tokens.start);
        let kind = Collective::named(name);
        let demand = kind.and_then(|_| self.demands.get(&call.tokens.start));
        let need =
            |&demand, argument| Need { builtin: call, demand, argument, branch: None, call: None };
        self.needs.extend(demand.map(|it| (control, need(it, None))));
        for (position, argument) in arguments.iter().enumerate() {
            let must_be_uniform = match kind {
                Some(Collective::UniformLoad) => !self.in_subgroup,
                Some(Collective::RelativeShuffle) => position == 1,
                _ => false,
            };
            if must_be_uniform {
                let value = self.value(argument, control, callees);
                self.needs.extend(demand.map(|it| (value, need(it, Some(argument)))));
            } else {
                self.depend(node, argument, Use::Value, control, callees);
            }
        }
        let varies = match kind {
            Some(Collective::Barrier | Collective::UniformLoad) => false,
            Some(Collective::Reduction) => !self.in_subgroup,
            Some(_) => true,
            None if name == "textureLoad" => {
                arguments.first().is_some_and(|it| self.is_read_write(it))
            }
            None => name.starts_with("atomic"),
        };
        if varies {
            self.graph.vary(node, Origin { value: call, why: Why::Result, call: None });
        }
    }

    fn is_read_write(&self, texture: &Expression) -> bool {
        let symbols = self.module.symbols;
        let ty = symbols.meaning(texture.root_token()).map(|id| &symbols[id].operand.ty);
        let Some(Type::Opaque(_, template)) = ty else { return false };
        matches!(&template[..], [_, Type::Opaque(access, _)] if &**access == "read_write")
    }
}
