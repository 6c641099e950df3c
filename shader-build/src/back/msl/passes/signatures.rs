//! Finds the head of each entry point, for the edits that change its parameters.

use naga::ShaderStage::{Compute, Fragment, Mesh, Task, Vertex};
use naga::{GlobalVariable, ShaderStage};

use crate::back::patch::{Patch, find};
use crate::ir::Refusal;
use crate::sort::Sort;

pub struct Signature<'t> {
    pub index: usize,
    pub stage: ShaderStage,
    /// From its first attribute to the brace that opens its body.
    pub head: &'t str,
    /// naga gives each parameter a line.
    pub list: &'t str,
}

/// In the order of the text.
pub fn signatures<'t>(patch: &Patch<'t>) -> Result<Vec<Signature<'t>>, Refusal> {
    let mut signatures = Vec::new();
    let words = [
        (Vertex, "vertex"),
        (Fragment, "fragment"),
        (Compute, "kernel"),
        (Task, "[[object]]"),
        (Mesh, "[[mesh]]"),
    ];
    for (stage, word) in words {
        let entry_points = patch.module.entry_points.iter().enumerate();
        let indices: Vec<_> =
            entry_points.filter(|it| it.1.stage == stage).map(|it| it.0).collect();
        let found = find(patch.text, &format!(".. {word} $ $(..) {{")).exactly(indices.len())?;
        let found = indices.into_iter().zip(found);
        signatures.extend(found.map(|(index, [head, _, _, _, list])| Signature {
            index,
            stage,
            head,
            list,
        }));
    }
    signatures.order_by_key(|it| it.index);
    Ok(signatures)
}

impl<'t> Signature<'t> {
    pub fn parameters(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.list.lines().map(|line| line.trim_start_matches([',', ' ']))
    }

    pub fn used_globals(
        &self,
        patch: &Patch<'t>,
    ) -> impl Iterator<Item = &'t GlobalVariable> + use<'t> {
        let uses = patch.program.info().get_entry_point(self.index);
        patch.module.global_variables.iter().filter(|it| !uses[it.0].is_empty()).map(|it| it.1)
    }

    pub fn start_body_with(&self, patch: &mut Patch, statement: String) {
        patch.append(self.head, format!("\n    {statement}"));
    }
}
