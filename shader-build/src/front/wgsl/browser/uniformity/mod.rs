//! The specification's uniformity analysis.
//!
//! A barrier, a derivative or a subgroup function must be reached by all invocations of its group
//! together. To prove that, each function becomes a [graph](graph) whose nodes are values and points
//! in the control flow. An edge from one to another says "this is uniform only if that is". A call
//! that demands uniformity is refused if edges lead from it to a value that varies, such as an input.
//!
//! Functions are taken callees first. What a function demands of its caller, and what its results
//! depend on, is kept as a [`Summary`], so no body is walked twice.
//!
//! Some values are uniform in a subgroup but not in a workgroup, so there is one analysis for the
//! subgroup functions, and one for the rest.

mod expressions;
mod graph;
mod report;
mod statements;
mod variables;
mod walk;

use naga::{FastHashMap, FastHashSet};

use self::graph::{Note, Reached};
use self::walk::{Flow, Need, Summary, Walk};
use super::module::{Module, Routine};
use super::scan::Demands;
use super::statements::Behaviours;
use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::restate::SymbolId;
use crate::sort::Sort;

pub fn check(module: &Module, behaviours: &Behaviours, demands: &Demands, flaws: &mut Vec<Flaw>) {
    for in_subgroup in [false, true] {
        let mut demands = demands.clone();
        demands.retain(|_, it| it.kind.is_of_subgroup() == in_subgroup);
        if demands.is_empty() {
            continue;
        }
        let wanted = concerned(module, &demands);
        let mut walk = Walk::new(module, behaviours, &demands, in_subgroup);
        let mut summaries = FastHashMap::default();
        for routine in module.routines.iter().filter(|it| wanted.contains(&it.id)) {
            walk.function(routine, &summaries);
            summaries.insert(routine.id, summarize(&mut walk, routine, flaws));
        }
    }
}

/// The functions that lead to a demand, and all that those call.
fn concerned(module: &Module, demands: &Demands) -> FastHashSet<SymbolId> {
    let mut wanted = FastHashSet::default();
    for routine in &module.routines {
        if demands.range(routine.global.tokens.clone()).next().is_some()
            || routine.callees.iter().any(|it| wanted.contains(it))
        {
            wanted.insert(routine.id);
        }
    }
    for routine in module.routines.iter().rev() {
        if wanted.contains(&routine.id) {
            wanted.extend(&routine.callees);
        }
    }
    wanted
}

/// Each node is searched once for all the demands, so a value that varies is reported once.
fn summarize<'a>(walk: &mut Walk<'a>, routine: &Routine, flaws: &mut Vec<Flaw>) -> Summary<'a> {
    let (graph, tokens) = (&walk.graph, walk.module.symbols.tokens);
    let (mut needs, mut is_seen) = (Vec::new(), vec![false; graph.len()]);
    walk.needs.order_by_key(|(_, need)| need.demand.is_advice);
    for &(node, need) in &walk.needs {
        let mut is_reported = false;
        for Reached { note, branch } in graph.search(node, &mut is_seen) {
            let need = Need { branch: need.branch.or(branch), ..need };
            match note {
                Note::Input(input) => needs.push((input, need)),
                Note::Varies(origin) if !std::mem::replace(&mut is_reported, true) => {
                    flaws.push(report::flaw(tokens, need, origin));
                }
                _ => {}
            }
        }
    }
    let flow = |node| {
        let mut flow = Flow::default();
        for Reached { note, .. } in graph.search(node, &mut vec![false; graph.len()]) {
            match note {
                Note::Input(input) => flow.inputs.push(input),
                Note::Varies(origin) => flow.origin = flow.origin.or(Some(origin)),
                _ => {}
            }
        }
        flow
    };
    let result = routine.function.result.as_ref().map(|_| flow(walk.result)).unwrap_or_default();
    let outputs = walk.outputs.iter().map(|it| (it.position, flow(it.node))).collect();
    Summary { needs, result, outputs }
}
