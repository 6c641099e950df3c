//! DXC names inputs and outputs by their semantics. This gives them the user's names, and groups
//! the inputs as the entry point's arguments do.

use std::collections::HashMap;

use shader_runtime::Stage;

use crate::front::compiled::{Declarations, Function, Record, Variable};
use crate::model::interface::{Declaration, Inputs, Interface, Varying};

/// Bounds the walk through a struct that holds another many times over.
const MAX_STEPS: usize = 4096;

struct Named {
    token: usize,
    /// The token of the struct that its argument has.
    structure: Option<usize>,
    has_location: bool,
    /// That of `[[vk::location]]`, if it is a plain number.
    location: Option<u32>,
}

/// By the semantic, in upper case and with its index.
type Semantics = HashMap<String, Named>;

fn with_index(semantic: &str) -> String {
    let has_index = semantic.ends_with(|last: char| last.is_ascii_digit());
    semantic.to_uppercase() + if has_index { "" } else { "0" }
}

/// Whether DXC has kept every input and output of each vertex stage, even those that are not used.
pub fn has_all_of_vertices(interface: &Interface, source: &Declarations) -> bool {
    interface.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex).all(|entry| {
        let Some(function) = source.function(&entry.declaration.name) else { return true };
        let (inputs, outputs) = semantics(source, function);
        let count = |all: Semantics| all.keys().filter(|it| !it.starts_with("SV_")).count();
        count(inputs) <= entry.inputs.iter().map(|it| it.varyings.len()).sum()
            && count(outputs) <= entry.outputs.len()
    })
}

/// DXIL has no locations, so `is_dxil` also gives a varying the one that it states for Vulkan.
pub fn name(interface: &mut Interface, source: &Declarations, is_dxil: bool) {
    let declare = |token| Declaration {
        name: source.text(token).to_owned(),
        docs: String::new(),
        place: source.place(token),
    };
    for entry in &mut interface.entry_points {
        let Some(function) = source.function(&entry.declaration.name) else { continue };
        let (inputs, outputs) = semantics(source, function);
        let rename = |varying: &mut Varying, semantics: &Semantics, is_attribute: bool| {
            let semantic = with_index(&varying.declaration.name);
            let named = semantics.get(&semantic);
            if let Some(location) =
                named.and_then(|it| it.location).filter(|_| is_dxil && !semantic.starts_with("SV_"))
            {
                varying.location = location;
            }
            // Between stages, a stated location is the link, whatever the semantics are.
            if is_attribute || named.is_none_or(|named| !named.has_location) {
                varying.semantic = Some(semantic);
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

/// Those of its inputs, and those of its outputs.
fn semantics(source: &Declarations, function: &Function) -> (Semantics, Semantics) {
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
    (inputs, outputs)
}

fn collect(source: &Declarations, argument: &Variable, semantics: &mut Semantics) {
    let structure = record_of(source, argument).and_then(|record| record.name);
    let mut pending = vec![argument];
    for _ in 0..MAX_STEPS {
        let Some(variable) = pending.pop() else { return };
        match record_of(source, variable) {
            Some(record) => pending.extend(source.members(record)),
            None if source.text(variable.tail.start) == ":" => {
                let attribute = source.attribute(&variable.lead, "location");
                let location =
                    attribute.as_ref().and_then(|(_, it)| source.text(it.start).parse().ok());
                let named = Named {
                    token: variable.name,
                    structure,
                    has_location: attribute.is_some(),
                    location,
                };
                semantics.insert(with_index(source.text(variable.tail.start + 1)), named);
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
