//! The flat slots of one shader, and whether they hold what an artifact uses.

use std::collections::{BTreeMap, BTreeSet};

use naga::ResourceBinding;
use shader_runtime::{SlotClass, SlotRole};

use super::flat::{Request, Table, Taken};
use crate::ir::Program;
use crate::model::interface::Resource;
use crate::model::problem::Problem;
use crate::model::shader::Slot;
use crate::sort::Sort;

/// One thing that a resource needs a slot for.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub resource: &'a Resource,
    pub role: SlotRole,
    pub class: SlotClass,
    /// Its binding in the IR, in the resource's group.
    pub binding: u32,
    pub count: u32,
    pub index: u32,
}

impl<'a> Entry<'a> {
    pub fn new(resource: &'a Resource, role: SlotRole, class: SlotClass) -> Self {
        Self { resource, role, class, binding: resource.binding, count: 1, index: 0 }
    }

    pub fn key(&self) -> ResourceBinding {
        ResourceBinding { group: self.resource.group, binding: self.binding }
    }

    pub fn slot(&self) -> Slot {
        super::serving(self.resource, self.role, self.class, self.index)
    }

    /// Whether both are declarations of one binding, for different entry points.
    pub fn is_alias_of(&self, other: &Self) -> bool {
        self.key() == other.key() && !std::ptr::eq(self.resource, other.resource)
    }
}

/// Gives each entry of `class` its index.
pub fn place(entries: &mut [Entry], class: SlotClass, table: Table, keep_home: bool) -> Taken {
    let mut entries: Vec<_> = entries.iter_mut().filter(|entry| entry.class == class).collect();
    let runs: Vec<_> = entries.chunk_by_mut(|a, b| a.is_alias_of(b)).collect();
    let requests = runs.iter().map(|aliases| Request {
        group: aliases[0].resource.group,
        shared: aliases[0].resource.shared_group,
        count: aliases.iter().map(|entry| entry.count).max().unwrap_or(1),
    });
    let (starts, taken) = table.place(&requests.collect::<Vec<_>>(), keep_home);
    for (aliases, start) in runs.into_iter().zip(starts) {
        aliases.iter_mut().for_each(|entry| entry.index = start);
    }
    taken
}

/// The bindings that any entry point uses.
pub fn used(program: &Program) -> BTreeSet<ResourceBinding> {
    let (module, info) = (program.module(), program.info());
    let is_used = |global: naga::Handle<naga::GlobalVariable>| {
        (0..module.entry_points.len()).any(|i| !info.get_entry_point(i)[global].is_empty())
    };
    let used = module.global_variables.iter().filter(|(handle, _)| is_used(*handle));
    used.filter_map(|(_, global)| global.binding).collect()
}

/// Refuses a used entry of `class` that has no slot of its own, and drops an unused one.
/// `what` names the class, as in "Metal's 16 samplers".
pub fn settle(
    entries: &mut Vec<Entry>,
    class: SlotClass,
    limit: u32,
    what: &str,
    used: &BTreeSet<ResourceBinding>,
) -> Result<(), Problem> {
    let mut order: Vec<_> = (0..entries.len()).filter(|&i| entries[i].class == class).collect();
    order.order_by_key(|&i| !used.contains(&entries[i].key()));
    let (mut owners, mut dropped) = (BTreeMap::<u32, &Entry>::new(), BTreeSet::new());
    for i in order {
        let entry = &entries[i];
        let run = entry.index..entry.index.saturating_add(entry.count);
        let rival = owners.range(run.clone()).map(|(_, it)| it).find(|it| it.key() != entry.key());
        if run.end <= limit && rival.is_none() {
            owners.extend(run.map(|index| (index, entry)));
        } else if used.contains(&entry.key()) {
            let declaration = &entry.resource.declaration;
            let problem = Problem::new(format!("`{}` does not fit in {what}", declaration.name));
            let problem = problem.at(declaration.place.clone());
            return Err(match rival {
                Some(rival) => problem
                    .label(rival.resource.declaration.place.clone(), "this has its slot")
                    .note(
                        "an imported group has the same slots in every shader, so it cannot move",
                    ),
                None => problem,
            });
        } else {
            dropped.insert(i);
        }
    }
    let mut indices = 0..;
    entries.retain(|_| indices.next().is_some_and(|i| !dropped.contains(&i)));
    Ok(())
}
