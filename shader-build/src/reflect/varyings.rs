//! A vertex stage's outputs against the inputs of the fragment stage that goes with it.

use shader_runtime::Stage;

use crate::model::interface::{EntryPoint, Interface, Varying};
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;

/// Stages that come between the two, or stand in for the first.
const OTHER_PRODUCERS: &[Stage] =
    &[Stage::Geometry, Stage::TessellationControl, Stage::TessellationEvaluation, Stage::Mesh];

/// WebGPU wants the two sides equal. Vulkan lets the fragment stage read fewer components, and
/// takes the interpolation from it alone.
pub fn check(interface: &Interface, files: &[ShaderFile], is_wgsl: bool) -> Vec<Problem> {
    let Some((vertex, fragment)) = pair(interface, files, is_wgsl) else { return Vec::new() };
    let inputs = fragment.inputs.iter().flat_map(|inputs| &inputs.varyings);
    inputs.filter_map(|input| disagreement(vertex, input, is_wgsl)).collect()
}

/// A fault that [`check`] found, as a warning.
pub fn tolerated(problem: Problem) -> Problem {
    problem
        .note("both are built, but a pipeline can hold both only with another stage between them")
}

fn pair<'a>(
    interface: &'a Interface,
    files: &[ShaderFile],
    is_wgsl: bool,
) -> Option<(&'a EntryPoint, &'a EntryPoint)> {
    let only = |stage| {
        let mut found = interface.entry_points.iter().filter(move |entry| entry.stage == stage);
        found.next().filter(|_| found.next().is_none())
    };
    let (vertex, fragment) = (only(Stage::Vertex)?, only(Stage::Fragment)?);
    let has_other = interface.entry_points.iter().any(|it| OTHER_PRODUCERS.contains(&it.stage));
    // A fragment stage that takes an imported struct may be meant for that file's vertex stage.
    let mut structs = fragment.inputs.iter().filter_map(|inputs| inputs.structure.as_ref());
    let takes_import =
        is_wgsl && structs.any(|it| files.iter().all(|own| own.path != it.place.file));
    (!has_other && !takes_import).then_some((vertex, fragment))
}

fn disagreement(vertex: &EntryPoint, input: &Varying, is_wgsl: bool) -> Option<Problem> {
    let end = |varying: &Varying| varying.location.saturating_add(varying.locations);
    let at = |location: u32| {
        vertex.outputs.iter().filter(move |it| (it.location..end(it)).contains(&location))
    };
    let (name, location) = (&input.declaration.name, input.location);
    let problem =
        |message| Problem::new(message).label(input.declaration.place.clone(), "read here");
    let last = end(input).saturating_sub(1).max(location);
    if let Some(missing) = [location, last].into_iter().find(|it| at(*it).next().is_none()) {
        let message = format!(
            "the fragment stage reads `{name}` at location {missing}, which the vertex stage does not write"
        );
        return Some(problem(message).label(vertex.declaration.place.clone(), "the vertex stage"));
    }

    // Several outputs at one location are its components, which no interface tells apart.
    let output = at(location).next().filter(|_| at(location).count() == 1)?;
    let has_enough =
        output.components == input.components || !is_wgsl && output.components > input.components;
    let (reads, writes) = if output.scalar != input.scalar || !has_enough {
        (type_name(input), type_name(output))
    } else if let (Some(reads), Some(writes)) = (&input.semantic, &output.semantic)
        && reads != writes
        && input.location == output.location
    {
        (reads.clone(), writes.clone())
    } else if is_wgsl
        && (output.interpolation, output.sampling) != (input.interpolation, input.sampling)
    {
        (interpolation(input), interpolation(output))
    } else {
        return None;
    };
    let message = format!(
        "at location {location}, the fragment stage reads `{name}` as `{reads}`, but the vertex \
         stage writes `{}` as `{writes}`",
        output.declaration.name
    );
    Some(problem(message).label(output.declaration.place.clone(), "written here"))
}

fn type_name(varying: &Varying) -> String {
    match varying.components {
        1 => varying.scalar.to_string(),
        count => format!("vec{count}<{}>", varying.scalar),
    }
}

fn interpolation(varying: &Varying) -> String {
    format!("@interpolate({:?}, {:?})", varying.interpolation, varying.sampling).to_lowercase()
}
