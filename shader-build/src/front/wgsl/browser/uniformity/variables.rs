//! The node that stands for the value of each local name, as a walk goes through a function.
//!
//! Every change is logged. So where paths part or meet, the work is in proportion to what they
//! changed, and not to the number of variables.

use naga::FastHashMap;

use super::graph::{Graph, Node, Note};
use crate::front::wgsl::restate::SymbolId;

pub struct Variables {
    /// By symbol. For a parameter that is a pointer, it is what that points to.
    values: Vec<Node>,
    /// Each change, with the value before it.
    log: Vec<(SymbolId, Node)>,
    /// By symbol: the last reading of the log that met it.
    met_in: Vec<usize>,
    readings: usize,
}

/// A point where paths meet, such as the end of an `if`.
pub struct Join {
    /// The length of the log when the last path arrived or, until one has, when they parted.
    mark: usize,
    is_reached: bool,
    merged: FastHashMap<SymbolId, Node>,
}

impl Variables {
    pub fn new(symbols: usize) -> Self {
        Self { values: vec![0; symbols], log: Vec::new(), met_in: vec![0; symbols], readings: 0 }
    }

    pub fn get(&self, id: SymbolId) -> Node {
        self.values[id.index()]
    }

    pub fn declare(&mut self, id: SymbolId, value: Node) {
        self.values[id.index()] = value;
    }

    pub fn set(&mut self, id: SymbolId, value: Node) {
        self.log.push((id, std::mem::replace(&mut self.values[id.index()], value)));
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    /// The variables that differ from what they were at `mark`, with what they were.
    fn changed_since(&mut self, mark: usize) -> Vec<(SymbolId, Node)> {
        self.readings += 1;
        let mut changed = Vec::new();
        for &(id, old) in &self.log[mark..] {
            let is_first =
                std::mem::replace(&mut self.met_in[id.index()], self.readings) != self.readings;
            if is_first && self.values[id.index()] != old {
                changed.push((id, old));
            }
        }
        changed
    }

    pub fn go_back(&mut self, mark: usize) {
        for (id, old) in self.changed_since(mark) {
            self.set(id, old);
        }
    }

    pub fn part(&self) -> Join {
        Join { mark: self.mark(), is_reached: false, merged: FastHashMap::default() }
    }

    /// The current path leads to `join`.
    pub fn arrive(&mut self, join: &mut Join, graph: &mut Graph) {
        for (id, old) in self.changed_since(join.mark) {
            let merged = *join.merged.entry(id).or_insert_with(|| match join.is_reached {
                true => graph.after(old),
                false => graph.add(Note::Plain),
            });
            graph.link(merged, self.get(id));
        }
        (join.mark, join.is_reached) = (self.mark(), true);
    }

    /// The walk goes on from `join`.
    pub fn meet(&mut self, join: Join) {
        self.go_back(join.mark);
        for (id, merged) in join.merged {
            self.set(id, merged);
        }
    }
}
