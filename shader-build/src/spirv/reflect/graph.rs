//! Ids that lead to other ids.

use std::collections::{HashMap, HashSet};

use crate::spirv::module::Id;

pub type Graph = HashMap<Id, Vec<Id>>;

/// `pending`, and all that can be reached from them.
pub fn reach(graph: &Graph, mut pending: Vec<Id>) -> HashSet<Id> {
    let mut reached = HashSet::new();
    while let Some(next) = pending.pop() {
        if reached.insert(next) {
            pending.extend(graph.get(&next).into_iter().flatten());
        }
    }
    reached
}
