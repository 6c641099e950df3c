//! DXIL from HLSL, at the lowest shader model that DXC accepts.

use crate::ir::features::Flag;
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::ArtifactEntryPoint;
use crate::model::source::Place;
use crate::tools::dxc::{Compiled, Request};
use crate::tools::{self, Answer, Message, Refusal, Tools};
use crate::unit::{HlslSource, Part};

pub struct Dxil {
    pub bytes: Vec<u8>,
    pub model: Version,
    pub flags: Vec<Flag>,
}

pub fn request<'a>(text: &'a str, entry: &'a ArtifactEntryPoint, is_narrow: bool) -> Request<'a> {
    let options = ["-no-warnings", "-ignore-line-directives"].into_iter();
    let options = options.chain(is_narrow.then_some("-enable-16bit-types")).map(String::from);
    Request { text, stage: entry.stage, entry: &entry.name, options: options.collect() }
}

pub fn compile_lowest(request: &Request, least: Version, tools: &Tools) -> Answer<Dxil> {
    let flags = |it: &Compiled| Flag::of_bits(it.feature_bits());
    let needed = |it: &Compiled| flags(it).map(|flag| flag.facts().model).fold(least, Version::max);
    let answer =
        tools::lowest(&request.models(least), least, |it| request.dxil(it, tools), needed)?;
    Ok(answer.map(|(model, it)| Dxil { flags: flags(&it).collect(), bytes: it.bytes, model }))
}

pub fn locate(error: &Message, source: &dyn HlslSource) -> Option<Place> {
    source.locate(error.position?.line, error.position?.column.unwrap_or(1))
}

pub fn in_source(
    Refusal { errors, .. }: Refusal,
    part: &dyn Part,
    source: &dyn HlslSource,
    entry: &ArtifactEntryPoint,
) -> Problem {
    let place =
        errors.iter().find_map(|it| locate(it, source)).or_else(|| entry_place(part, entry));
    let imported_by = place.as_ref().map(|place| part.imported_by(place)).unwrap_or_default();
    let problem = Problem { imported_by, ..Problem::new(&errors[0].text).at(place) };
    errors.iter().skip(1).take(8).fold(problem, |problem, error| match locate(error, source) {
        Some(place) => problem.label(place, &error.text),
        None => problem.note(&error.text),
    })
}

/// For HLSL that the user did not write, whose lines would mean nothing to them.
pub fn at_entry_point(refusal: Refusal, part: &dyn Part, entry: &ArtifactEntryPoint) -> Problem {
    Problem::new(format!("DXC refuses `{}`: {}", entry.source_name, refusal.errors[0].text))
        .at(entry_place(part, entry))
        .help("the `hlsl` target shows what DXC was given")
}

pub fn entry_place(part: &dyn Part, entry: &ArtifactEntryPoint) -> Option<Place> {
    let mut sources = part.entry_points().iter();
    let source =
        sources.find(|it| it.source_name == entry.source_name && it.stage == entry.stage)?;
    Some(source.place.clone())
}
