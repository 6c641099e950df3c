//! DXC names inputs and outputs by their semantics. This gives them the user's names, and groups
//! the inputs as the entry point's arguments do.

use std::collections::HashMap;

use shader_runtime::Stage;

use crate::front::compiled::{Declarations, Record, Variable};
use crate::model::interface::{Declaration, Inputs, Interface, Varying};

/// Bounds the walk through a struct that holds another many times over.
const MAX_STEPS: usize = 4096;

struct Named {
    token: usize,
    /// The token of the struct that its argument has.
    structure: Option<usize>,
    has_location: bool,
}

type Semantics<'a> = HashMap<&'a str, Named>;

pub fn name(interface: &mut Interface, source: &Declarations) {
    let declare = |token| Declaration {
        name: source.text(token).to_owned(),
        docs: String::new(),
        place: source.place(token),
    };
    for entry in &mut interface.entry_points {
        let Some(function) = source.function(&entry.declaration.name) else { continue };
        let (mut inputs, mut outputs) = (Semantics::new(), Semantics::new());
        for parameter in &function.parameters {
            let has = |word| source.has(&parameter.lead, word);
            if has("out") || has("inout") {
                collect(source, parameter, &mut outputs);
            }
            if !has("out") && !source.type_name(parameter).ends_with("Stream") {
                collect(source, parameter, &mut inputs);
            }
        }
        // A plain result has no name but its semantic.
        let result = Variable { name: function.result.tail.start + 1, ..function.result.clone() };
        collect(source, &result, &mut outputs);

        let rename = |varying: &mut Varying, semantics: &Semantics, is_attribute: bool| {
            let named = semantics.get(&*varying.declaration.name);
            // Between stages, a stated location is the link, whatever the semantics are.
            if is_attribute || named.is_none_or(|named| !named.has_location) {
                let semantic = varying.declaration.name.to_uppercase();
                let has_index = semantic.ends_with(|last: char| last.is_ascii_digit());
                varying.semantic = Some(if has_index { semantic } else { semantic + "0" });
            }
            varying.declaration = declare(named?.token);
            named?.structure
        };
        entry.outputs.iter_mut().for_each(|output| _ = rename(output, &outputs, false));
        for mut varying in std::mem::take(&mut entry.inputs).into_iter().flat_map(|it| it.varyings)
        {
            let structure =
                rename(&mut varying, &inputs, entry.stage == Stage::Vertex).map(declare);
            match entry.inputs.iter_mut().find(|known| known.structure == structure) {
                Some(known) => known.varyings.push(varying),
                None => entry.inputs.push(Inputs {
                    structure,
                    varyings: vec![varying],
                    per_instance: false,
                }),
            }
        }
    }
}

fn collect<'a>(source: &'a Declarations, argument: &Variable, semantics: &mut Semantics<'a>) {
    let structure = record_of(source, argument).and_then(|record| record.name);
    let mut pending = vec![argument];
    for _ in 0..MAX_STEPS {
        let Some(variable) = pending.pop() else { return };
        match record_of(source, variable) {
            Some(record) => pending.extend(source.members(record)),
            None if source.text(variable.tail.start) == ":" => {
                let has_location = source.attribute(&variable.lead, "location").is_some();
                let named = Named { token: variable.name, structure, has_location };
                semantics.insert(source.text(variable.tail.start + 1), named);
            }
            None => {}
        }
    }
}

/// Also the struct in an `InputPatch<T, N>` or a `TriangleStream<T>`.
fn record_of<'a>(source: &'a Declarations, variable: &Variable) -> Option<&'a Record> {
    source.record_of(variable).or_else(|| {
        let ty = source.type_token(&variable.lead).filter(|ty| source.text(ty + 1) == "<")?;
        source.record(source.text(ty + 2))
    })
}
