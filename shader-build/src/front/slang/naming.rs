//! Gives an interface from slangc's SPIR-V the user's names, and the places where they stand.
//!
//! slangc makes a variable of each resource in a struct, and names it by its path, as in
//! `material.albedo`. It gathers plain `uniform` values in blocks of its own.

use std::collections::HashSet;

use heck::ToUpperCamelCase;
use shader_runtime::{ResourceKind, SamplerKind, Stage};

use super::reflection::PARAMETERS;
use crate::front::compiled::{Declarations, Function, Variable, distinguish};
use crate::model::interface::{Declaration, EntryPoint, Interface, Struct, Type};

/// The type of the block of an entry point's `uniform` parameters.
const PARAMETERS_TYPE: &str = "EntryPointParams";
/// The type of the block of global values.
const GLOBALS: &str = "GlobalParams";
/// How the name of an entry point's result starts.
const RESULT: &str = "entryPointParam_";
/// Bounds the walk through a struct that holds another many times over.
const MAX_STEPS: usize = 4096;

/// Something, with the file that declares it.
type In<'a, T> = (&'a Declarations<'a>, &'a T);

/// The shader's own file is the last of `sources`.
pub fn name(interface: &mut Interface, sources: &[Declarations]) {
    let program = Program(sources);
    let names: Vec<_> = interface.entry_points.iter().map(|it| &it.declaration.name).collect();
    let entries: Vec<_> = names.into_iter().filter_map(|it| program.function(it)).collect();
    let arguments = || entries.iter().flat_map(|it| parameters(*it));

    let mut taken = HashSet::new();
    for resource in &mut interface.resources {
        let (declaration, path) = (&mut resource.declaration, &mut Vec::new());
        let whole = declaration.name.clone();
        path.extend(whole.split('.'));
        let is_argument = path.len() > 1 && path[0] == PARAMETERS;
        path.drain(..usize::from(is_argument));
        let root = if is_argument { find(arguments(), path[0]) } else { program.global(path[0]) };
        // What slangc adds to a path, as for a buffer's counter, is placed at its last own name.
        let step = |outer, name: &&str| find(program.members_of(outer), name).unwrap_or(outer);
        let variable = root.map(|root| path[1..].iter().fold(root, step));
        place(declaration, variable);
        if let (ResourceKind::Sampler(kind), Some((source, it))) = (&mut resource.kind, variable)
            && source.type_name(it) == "SamplerComparisonState"
        {
            *kind = SamplerKind::Comparison;
        }
        declaration.name = path.join("_");
        distinguish(&mut declaration.name, &mut taken);
    }
    for declaration in interface.overrides.iter_mut().map(|it| &mut it.declaration) {
        place(declaration, program.global(unqualified(&declaration.name)));
    }

    for block in &mut interface.immediates {
        let declaration = &mut block.declaration;
        place(declaration, program.global(&declaration.name));
        if let Type::Struct(index) = block.ty
            && declaration.name == PARAMETERS
            && let Some(entry) = owner(&interface.structs[index], &entries, &block.only_for)
        {
            let (source, name) = (entry.0, entry.1.result.name);
            declaration.name = format!("{}_params", source.text(name));
            let Struct { declaration: own, members, .. } = &mut interface.structs[index];
            own.name = declaration.name.to_upper_camel_case();
            (own.place, declaration.place) = (source.place(name), source.place(name));
            for member in members.iter_mut().map(|it| &mut it.declaration) {
                place(member, find(parameters(entry), &member.name));
            }
        }
        declaration.name = declaration.name.replace('.', "_");
        distinguish(&mut declaration.name, &mut taken);
    }

    let mut taken = HashSet::new();
    for Struct { declaration, members, .. } in &mut interface.structs {
        declaration.name = unqualified(&declaration.name).to_owned();
        let declared = program.members(&declaration.name);
        for member in members.iter_mut().map(|it| &mut it.declaration) {
            let variable = match &*declaration.name {
                GLOBALS if declared.is_empty() => program.global(&member.name),
                _ => find(declared.iter().copied(), &member.name),
            };
            place(member, variable);
        }
        program.place_struct(declaration);
        distinguish(&mut declaration.name, &mut taken);
    }
    interface.entry_points.iter_mut().for_each(|entry| program.name_entry_point(entry));
}

/// The entry point whose parameters are in `block`.
fn owner<'a>(
    block: &Struct,
    entries: &[In<'a, Function>],
    users: &Option<Vec<String>>,
) -> Option<In<'a, Function>> {
    let fitting = entries.iter().copied().filter(|entry| {
        block.declaration.name == PARAMETERS_TYPE
            && block
                .members
                .iter()
                .all(|it| find(parameters(*entry), &it.declaration.name).is_some())
    });
    fitting.min_by_key(|(source, it)| {
        !users.iter().flatten().any(|user| user == source.text(it.result.name))
    })
}

fn parameters<'a>((source, function): In<'a, Function>) -> impl Iterator<Item = In<'a, Variable>> {
    function.parameters.iter().map(move |it| (source, it))
}

fn find<'a>(
    variables: impl IntoIterator<Item = In<'a, Variable>>,
    name: &str,
) -> Option<In<'a, Variable>> {
    variables.into_iter().find(|(source, it)| source.text(it.name) == name)
}

fn place(declaration: &mut Declaration, variable: Option<In<Variable>>) {
    if let Some((source, variable)) = variable {
        declaration.place = source.place(variable.name);
    }
}

/// Without the namespaces and the structs around it.
fn unqualified(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// All the files of a shader. A name is looked for in the shader's own file first.
struct Program<'a>(&'a [Declarations<'a>]);

impl<'a> Program<'a> {
    fn sources(&self) -> impl Iterator<Item = &'a Declarations<'a>> + use<'a> {
        self.0.iter().rev()
    }

    fn function(&self, name: &str) -> Option<In<'a, Function>> {
        self.sources().find_map(|source| Some((source, source.function(name)?)))
    }

    fn global(&self, name: &str) -> Option<In<'a, Variable>> {
        find(
            self.sources().flat_map(|source| source.variables.iter().map(move |it| (source, it))),
            name,
        )
    }

    fn members(&self, structure: &str) -> Vec<In<'a, Variable>> {
        let record = self.sources().find_map(|source| Some((source, source.record(structure)?)));
        let members = |(source, record): In<'a, _>| {
            source.members(record).into_iter().map(move |it| (source, it))
        };
        record.into_iter().flat_map(members).collect()
    }

    /// Those of its type, or of the struct in a `ParameterBlock<T>` or the like.
    fn members_of(&self, (source, variable): In<'a, Variable>) -> Vec<In<'a, Variable>> {
        if let Some(index) = variable.record {
            return source.records[index].members.iter().map(|it| (source, it)).collect();
        }
        let from = source.type_token(&variable.lead).unwrap_or(variable.name);
        let names = (from..).map(|at| source.text(at)).take(3);
        names.map(|name| self.members(name)).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The variables, and every member in them at any depth.
    fn within(&self, mut variables: Vec<In<'a, Variable>>) -> Vec<In<'a, Variable>> {
        let mut next = 0;
        while next < variables.len().min(MAX_STEPS) {
            variables.extend(self.members_of(variables[next]));
            next += 1;
        }
        variables
    }

    fn place_struct(&self, declaration: &mut Declaration) {
        let place = |it: &Declarations| Some(it.place(it.record(&declaration.name)?.name?));
        if let Some(place) = self.sources().find_map(place) {
            declaration.place = place;
        }
    }

    fn name_entry_point(&self, entry: &mut EntryPoint) {
        let Some(found @ (source, function)) = self.function(&entry.declaration.name) else {
            return;
        };
        entry.declaration.place = source.place(function.result.name);
        let is_output = |(source, it): &In<Variable>| source.has(&it.lead, "out");
        let (mut outputs, inputs): (Vec<_>, Vec<_>) = parameters(found).partition(is_output);
        outputs.extend(self.members(source.type_name(&function.result)));
        let (inputs, outputs) = (self.within(inputs), self.within(outputs));
        for group in &mut entry.inputs {
            group.structure.iter_mut().for_each(|it| self.place_struct(it));
            let own = group.structure.as_ref().map(|it| self.within(self.members(&it.name)));
            for varying in group.varyings.iter_mut().map(|it| &mut it.declaration) {
                let candidates = own.iter().flatten().chain(&inputs).copied();
                place(varying, find(candidates, &varying.name));
            }
        }
        for varying in entry.outputs.iter_mut().map(|it| &mut it.declaration) {
            place(varying, find(outputs.iter().copied(), &varying.name));
            if varying.name.starts_with(RESULT) {
                let is_colour = entry.stage == Stage::Fragment;
                varying.name = if is_colour { "SV_Target" } else { "result" }.to_owned();
                varying.place = source.place(function.result.tail.start);
            }
        }
    }
}
