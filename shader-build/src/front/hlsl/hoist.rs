//! Takes a global struct that holds resources apart.
//!
//! Each resource in it becomes a global of its own, and its data goes into a `cbuffer`. The struct
//! stays as a `static` that is filled from those, so functions can still take it whole.

use std::collections::{HashMap, HashSet};

use shader_runtime::SlotClass;

use super::globals::{Globals, Hoisted, Leaf, Request, class_of};
use crate::front::compiled::{Alias, Declarations, Record, Variable, is_comparison_sampler};
use crate::model::problem::Problem;

/// The most resources and values that one struct may be taken apart into.
const MAX_LEAVES: usize = 1024;
const MAX_DEPTH: usize = 32;

pub struct Hoister<'a> {
    source: &'a Declarations<'a>,
    /// The records with a resource in them at any depth, by where they start.
    holders: HashSet<usize>,
}

impl<'a> Hoister<'a> {
    pub fn new(source: &'a Declarations<'a>) -> Self {
        let mut hoister = Self { source, holders: HashSet::new() };
        for record in &source.records {
            let holds = |member: &&Variable| {
                class_of(source, member).is_some() || hoister.holder(member).is_some()
            };
            if source.members(record).iter().any(holds) {
                hoister.holders.insert(record.lead.start);
            }
        }
        hoister
    }

    fn holder(&self, variable: &Variable) -> Option<&'a Record> {
        self.source.record_of(variable).filter(|record| self.holders.contains(&record.lead.start))
    }

    pub fn hoist(
        &self,
        variable: &'a Variable,
        buffer_end: Option<usize>,
        globals: &mut Globals<'a>,
    ) -> Result<Option<Hoisted<'a>>, Problem> {
        let is_in_buffer = buffer_end.is_some();
        if self.holder(variable).is_none() {
            return Ok(None);
        }
        let source = self.source;
        let own_name = source.text(variable.name);
        let refuse = |reason| {
            source.flat.map.problem(
                format!("`{own_name}` holds resources, {reason}"),
                source.flat.tokens[variable.name].span.clone(),
            )
        };
        let mut paths = Vec::new();
        self.walk(variable, own_name.to_owned(), 0, globals, &mut paths).map_err(refuse)?;

        let mut hoisted = Hoisted { variable, leaves: Vec::new(), buffer: None, buffer_end };
        // A register or a binding on the struct is that of the first resource that it fits.
        let mut firsts = HashMap::new();
        let mut binding = globals.request(variable, SlotClass::Sampler).binding;
        for (path, member) in paths {
            let class = class_of(source, member);
            // Its file is that of the variable, and its comment that of the member if it is near.
            let is_near = source.place(member.name).file == source.place(variable.name).file;
            let in_own_buffer = path
                .strip_prefix(&format!("{own_name}."))
                .filter(|_| class.is_none() && !is_in_buffer);
            let alias = Alias {
                name: in_own_buffer.unwrap_or(&path).to_owned(),
                token: if is_near { member.name } else { variable.name },
                is_comparison_sampler: is_comparison_sampler(source.type_name(member)),
            };
            let name = globals.introduce(path.replace(['.', '['], "_").replace(']', ""), alias);
            let mut elements = vec![name.clone()];
            if let Some(class) = class {
                elements = self.elements(member, &name, globals).map_err(refuse)?;
                let first = firsts.entry(class).or_insert_with(|| globals.request(variable, class));
                let count = Some(elements.len() as u32);
                globals
                    .add(Request { name: name.clone(), count, binding, ..first.clone() }, member);
                first.index = first.index.map(|index| index.saturating_add(elements.len() as u32));
                binding = binding.map(|(group, binding)| (group, binding.saturating_add(1)));
            }
            hoisted.leaves.push(Leaf { name, member, is_resource: class.is_some(), elements });
        }
        if !is_in_buffer && hoisted.leaves.iter().any(|leaf| !leaf.is_resource) {
            let alias = Alias {
                name: own_name.to_owned(),
                token: variable.name,
                is_comparison_sampler: false,
            };
            let name = globals.introduce(format!("{own_name}_data"), alias);
            let stated = globals.request(variable, SlotClass::ConstantBuffer);
            globals.requests.push(Request {
                name: name.clone(),
                count: Some(1),
                binding,
                ..stated
            });
            hoisted.buffer = Some(name);
        }
        Ok(Some(hoisted))
    }

    fn walk(
        &self,
        variable: &'a Variable,
        path: String,
        depth: usize,
        globals: &Globals,
        paths: &mut Vec<(String, &'a Variable)>,
    ) -> Result<(), String> {
        if paths.len() == MAX_LEAVES || depth == MAX_DEPTH {
            return Err(format!(
                "and is over the limit of {MAX_LEAVES} members or {MAX_DEPTH} levels"
            ));
        }
        let Some(record) = self.holder(variable) else {
            paths.push((path, variable));
            return Ok(());
        };
        for element in self.elements(variable, &path, globals)? {
            for member in self.source.members(record) {
                let path = format!("{element}.{}", self.source.text(member.name));
                self.walk(member, path, depth + 1, globals, paths)?;
            }
        }
        Ok(())
    }

    /// `name[0]`, `name[1]` and so on, or `name` where it is no array.
    fn elements(
        &self,
        variable: &Variable,
        name: &str,
        globals: &Globals,
    ) -> Result<Vec<String>, String> {
        let mut elements = vec![name.to_owned()];
        for length in globals.lengths(variable).unwrap_or(vec![0]) {
            if !(1..=MAX_LEAVES).contains(&(elements.len() * length as usize)) {
                return Err(format!(
                    "so the length of `{name}` must be a plain number up to {MAX_LEAVES}"
                ));
            }
            elements = elements
                .iter()
                .flat_map(|it| (0..length).map(move |index| format!("{it}[{index}]")))
                .collect();
        }
        Ok(elements)
    }
}
