//! What depends on what, within one function.

use crate::front::wgsl::syntax::tree::Expression;

pub type Node = usize;
pub type Syntax<'a> = &'a Expression<'a>;

/// What only the caller knows to be uniform or not.
#[derive(Clone, Copy)]
pub enum Input {
    /// The control flow at the call.
    Control,
    /// An argument, by its position.
    Value(usize),
    /// What a pointer among the arguments points to.
    Contents(usize),
}

/// A value that may differ between invocations.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub value: Syntax<'a>,
    pub why: Why,
    /// The call through which it came into this function.
    pub call: Option<Syntax<'a>>,
}

#[derive(Clone, Copy)]
pub enum Why {
    Input,
    /// A struct of inputs, of which one varies.
    Inputs,
    Private,
    Workgroup,
    Storage,
    Result,
}

#[derive(Clone, Copy)]
pub enum Note<'a> {
    Plain,
    /// The value that decides a branch.
    Condition(Syntax<'a>),
    Input(Input),
    Varies(Origin<'a>),
}

/// An input or a value that varies, with the first branch on the shortest way there.
pub struct Reached<'a> {
    pub note: Note<'a>,
    pub branch: Option<Syntax<'a>>,
}

#[derive(Default)]
pub struct Graph<'a> {
    /// Each with its latest edge.
    nodes: Vec<(Note<'a>, Option<usize>)>,
    /// Where each leads, and the edge before it from the same node.
    edges: Vec<(Node, Option<usize>)>,
}

impl<'a> Graph<'a> {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, note: Note<'a>) -> Node {
        self.nodes.push((note, None));
        self.nodes.len() - 1
    }

    /// A new node with one edge.
    pub fn after(&mut self, other: Node) -> Node {
        let node = self.add(Note::Plain);
        self.link(node, other);
        node
    }

    pub fn link(&mut self, from: Node, to: Node) {
        let earlier = self.nodes[from].1.replace(self.edges.len());
        self.edges.push((to, earlier));
    }

    pub fn vary(&mut self, node: Node, origin: Origin<'a>) {
        let source = self.add(Note::Varies(origin));
        self.link(node, source);
    }

    /// The nearest come first.
    pub fn search(&self, from: Node, is_seen: &mut [bool]) -> Vec<Reached<'a>> {
        let (mut queue, mut next, mut reached) = (vec![(from, None)], 0, Vec::new());
        while let Some(&(node, mut branch)) = queue.get(next) {
            next += 1;
            if std::mem::replace(&mut is_seen[node], true) {
                continue;
            }
            let (note, mut edge) = self.nodes[node];
            match note {
                Note::Plain => {}
                Note::Condition(condition) => branch = branch.or(Some(condition)),
                Note::Input(_) | Note::Varies(_) => reached.push(Reached { note, branch }),
            }
            while let Some(index) = edge {
                queue.push((self.edges[index].0, branch));
                edge = self.edges[index].1;
            }
        }
        reached
    }
}
