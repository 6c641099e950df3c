//! Gives an interface from SPIR-V the places, and the kinds of sampler, that the source states.

use std::collections::{HashMap, HashSet};

use shader_runtime::{ResourceKind, SamplerKind};

use super::declarations::{Declarations, Variable};
use crate::model::interface::{Declaration, Interface};

/// The user's name for something that we declared for them, and its token.
pub struct Alias {
    pub name: String,
    pub token: usize,
    pub is_comparison_sampler: bool,
}

/// By the name that the compiler saw.
pub type Aliases = HashMap<String, Alias>;

pub fn name_declarations(interface: &mut Interface, source: &Declarations, aliases: &Aliases) {
    let by_name = |variables: Vec<&'_ Variable>| -> HashMap<&str, usize> {
        variables.into_iter().rev().map(|it| (source.text(it.name), it.name)).collect()
    };
    let globals = by_name(source.globals().map(|(variable, _)| variable).collect());
    let comparing = source
        .globals()
        .map(|(variable, _)| variable)
        .filter(|it| is_comparison_sampler(source.type_name(it)));
    let comparing = by_name(comparing.collect());
    let name = |declaration: &mut Declaration, token: Option<usize>| {
        let alias = aliases.get(&declaration.name).filter(|_| token.is_none());
        if let Some(token) = token.or(alias.map(|alias| alias.token)) {
            declaration.place = source.place(token);
        }
        if let Some(alias) = alias {
            declaration.name.clone_from(&alias.name);
        }
    };
    let global = |name: &str| globals.get(name).copied().or_else(|| source.record(name)?.name);
    let name_global = |declaration: &mut Declaration| name(declaration, global(&declaration.name));

    for resource in &mut interface.resources {
        let own = &resource.declaration.name;
        let compares = comparing.contains_key(&**own)
            || aliases.get(own).is_some_and(|it| it.is_comparison_sampler);
        if compares && let ResourceKind::Sampler(kind) = &mut resource.kind {
            *kind = SamplerKind::Comparison;
        }
        name_global(&mut resource.declaration);
    }
    interface.immediates.iter_mut().for_each(|it| name_global(&mut it.declaration));
    interface.overrides.iter_mut().for_each(|it| name_global(&mut it.declaration));

    let mut taken = HashSet::new();
    for structure in &mut interface.structs {
        let record = source.record(&structure.declaration.name);
        let members =
            record.map_or_else(|| globals.clone(), |record| by_name(source.members(record)));
        for member in &mut structure.members {
            let token = members.get(&*member.declaration.name).copied();
            name(&mut member.declaration, token);
        }
        name(&mut structure.declaration, record.and_then(|record| record.name));
        distinguish(&mut structure.declaration.name, &mut taken);
    }

    let varyings = |direction| {
        let blocks = source.records.iter().filter(|record| source.has(&record.lead, direction));
        let loose =
            source.variables.iter().filter(|variable| source.has(&variable.lead, direction));
        by_name(loose.chain(blocks.flat_map(|block| &block.members)).collect())
    };
    let (inputs, outputs) = (varyings("in"), varyings("out"));
    for entry in &mut interface.entry_points {
        let function = source.function(&entry.declaration.name);
        name(&mut entry.declaration, function.map(|function| function.result.name));
        let own_inputs =
            entry.inputs.iter_mut().flat_map(|it| &mut it.varyings).map(|it| (it, &inputs));
        for (varying, tokens) in own_inputs.chain(entry.outputs.iter_mut().map(|it| (it, &outputs)))
        {
            if let Some(token) = tokens.get(&*varying.declaration.name) {
                varying.declaration.place = source.place(*token);
            }
        }
    }
}

pub fn is_comparison_sampler(type_name: &str) -> bool {
    matches!(type_name, "samplerShadow" | "SamplerComparisonState")
}

/// One struct in two layouts is two types, so the second needs a name of its own.
pub fn distinguish(name: &mut String, taken: &mut HashSet<String>) {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let free = std::iter::once(name.clone()).chain(numbered).find(|it| taken.insert(it.clone()));
    *name = free.unwrap_or_default();
}
