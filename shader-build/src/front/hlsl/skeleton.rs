//! The interface of HLSL that only DXIL can hold.
//!
//! What SPIR-V lacks is nearly always an operation. So a skeleton with the same declarations and
//! empty functions still compiles, and is reflected in the shader's place.

use std::collections::HashSet;

use shader_runtime::{ResourceKind, SampleKind};

use super::dxc::Dxc;
use super::edits::Edits;
use super::entry_points::Entry;
use super::globals::Globals;
use crate::front::compiled::Declarations;
use crate::front::preprocess::Snapshot;
use crate::model::interface::Interface;
use crate::model::problem::Problem;

/// Gives the skeleton's SPIR-V and the reason that there is no other. `errors` are what DXC said of
/// the real one: they are the shader's own if DXIL cannot hold it either.
pub fn compile(
    dxc: &mut Dxc,
    for_dxil: &Snapshot,
    mut edits: Edits,
    entry: &Entry,
    errors: Vec<Problem>,
) -> Result<(Vec<u8>, Problem), Vec<Problem>> {
    if let Err(dxil_errors) = dxc.dxil(for_dxil, entry)? {
        let is_placed = |errors: &[Problem]| errors.iter().any(|error| !error.labels.is_empty());
        return Err(if is_placed(&errors) || !is_placed(&dxil_errors) {
            errors
        } else {
            dxil_errors
        });
    }
    let source = edits.source;
    for function in &source.functions {
        edits.replace(function.body.clone(), "{}");
    }
    for at in writable_multisampled(source)
        .filter(|at| !source.functions.iter().any(|it| it.body.contains(at)))
    {
        // The sample count is the second argument of the type.
        let name = source.text(at).replace("MS", "");
        let arguments = (at + 1..source.flat.tokens.len()).take_while(|it| source.text(*it) != ">");
        let count = arguments
            .skip_while(|it| source.text(*it) != ",")
            .filter(|_| source.text(at + 1) == "<");
        count.for_each(|it| edits.replace(it..it + 1, ""));
        edits.rename(at, &name);
    }
    let Ok(bytes) =
        dxc.spirv(&edits.snapshot(), entry, &["-Vd", "-no-warnings", "-Wno-return-type"])?
    else {
        return Err(errors);
    };

    let mut refusal =
        errors.into_iter().next().unwrap_or_else(|| Problem::new("it gave no reason"));
    let reason = refusal.message.trim_start_matches("generated SPIR-V is invalid: ");
    refusal.message = format!("DXC can make DXIL of it but no SPIR-V: {reason}");
    if let Some(at) = writable_multisampled(source).next() {
        refusal = Problem::new(format!("DXC cannot write `{}` as SPIR-V", source.text(at)))
            .at(source.place(at));
    } else if refusal.labels.is_empty() {
        refusal = refusal.at(source.function(&entry.name).map(|it| source.place(it.result.name)));
    }
    Ok((bytes, refusal))
}

fn writable_multisampled<'a>(source: &'a Declarations) -> impl Iterator<Item = usize> + 'a {
    (0..source.flat.tokens.len()).filter(|at| source.text(*at).starts_with("RWTexture2DMS"))
}

/// Puts back what the skeleton lost. It runs while the interface has the compiler's names.
pub fn mend(interface: &mut Interface, globals: &Globals) {
    let source = globals.source;
    let tokens = &source.flat.tokens;
    // The name before each `.SampleCmp` or `.GatherCmp`, and any index between the two.
    let mut compared = HashSet::new();
    for at in (0..tokens.len()).filter(|at| tokens[*at].is_name()) {
        let dot =
            source.outer(at + 1..tokens.len()).find(|it| source.text(*it) != "[").unwrap_or(at);
        if source.text(dot) == "."
            && ["SampleCmp", "GatherCmp"].iter().any(|it| source.text(dot + 1).starts_with(it))
        {
            compared.insert(source.text(at));
        }
    }
    let multisampled =
        source.globals().filter(|(it, _)| source.type_name(it).starts_with("RWTexture2DMS"));
    let multisampled: HashSet<_> = multisampled.map(|(it, _)| source.text(it.name)).collect();
    for resource in &mut interface.resources {
        let name = &*resource.declaration.name;
        let written = globals.aliases.get(name).map_or(name, |alias| source.text(alias.token));
        match &mut resource.kind {
            ResourceKind::Texture(texture)
                if compared.contains(written) && texture.sample == SampleKind::Float =>
            {
                texture.sample = SampleKind::Depth;
            }
            ResourceKind::StorageTexture(it) if multisampled.contains(name) => {
                it.multisampled = true;
            }
            _ => {}
        }
    }
}
