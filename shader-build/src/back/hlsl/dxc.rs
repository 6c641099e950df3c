//! DXIL from HLSL, at the lowest shader model that DXC accepts.

use super::{profile, stage_profile};
use crate::ir::features::Flag;
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::ArtifactEntryPoint;
use crate::model::source::Place;
use crate::tools::{Tool, Tools, container_part};
use crate::unit::{HlslSource, Part};

/// DXC is given the same names on every machine, so that it writes the same bytes.
const INPUT: &str = "shader.hlsl";
const HIGHEST_MINOR: u8 = 8;

pub struct Request<'a> {
    pub text: &'a str,
    pub entry: &'a ArtifactEntryPoint,
    pub has_16_bit_types: bool,
}

pub struct Dxil {
    pub bytes: Vec<u8>,
    pub model: Version,
    pub flags: Vec<Flag>,
}

/// What DXC said when it refused a shader.
pub struct Errors(String);

/// The outer error is a fault of the tool, such as a crash, and ends the search for a shader model.
/// The inner one is a fault of the shader.
pub type Outcome = Result<Result<Dxil, Errors>, Problem>;

impl Request<'_> {
    /// `guess` is no higher than the answer, and usually is the answer.
    pub fn compile_lowest(&self, guess: Version, tools: &Tools) -> Outcome {
        let narrow = self.has_16_bit_types.then(|| Flag::NativeLowPrecision.facts().model);
        let first = guess.max(stage_profile(self.entry.stage).1).max(narrow.unwrap_or(guess));
        let mut errors = match self.compile(first, tools)? {
            Ok(dxil) => return Ok(Ok(dxil)),
            Err(errors) => errors,
        };
        // The highest model tells a broken shader from a demanding one, and its flags give a floor.
        for highest in (first.1 + 1..=HIGHEST_MINOR).rev() {
            match self.compile(Version(6, highest), tools)? {
                Ok(dxil) => return self.lower(dxil, first.1 + 1, tools).map(Ok),
                Err(older_dxc) if older_dxc.0.contains("invalid profile") => {}
                Err(found) => {
                    errors = found;
                    break;
                }
            }
        }
        Ok(Err(errors))
    }

    fn lower(&self, dxil: Dxil, from: u8, tools: &Tools) -> Result<Dxil, Problem> {
        let floor = dxil.flags.iter().map(|flag| flag.facts().model.1).fold(from, u8::max);
        for minor in floor..dxil.model.1 {
            if let Ok(lower) = self.compile(Version(6, minor), tools)? {
                return Ok(lower);
            }
        }
        Ok(dxil)
    }

    pub fn compile(&self, model: Version, tools: &Tools) -> Outcome {
        let profile = profile(self.entry.stage, model);
        let selector = if profile.starts_with("lib") { "-exports" } else { "-E" };
        let mut arguments = vec!["-T", &profile, selector, &self.entry.name];
        arguments.extend(self.has_16_bit_types.then_some("-enable-16bit-types"));
        arguments.extend(["-no-warnings", "-ignore-line-directives"]);
        let compiled = tools.compile_afresh(
            Tool::Dxc,
            INPUT,
            self.text,
            &arguments,
            crate::tools::is_whole_dxil,
        )?;
        let Some(bytes) = compiled.bytes else { return Ok(Err(Errors(compiled.log))) };
        let features = container_part(&bytes, b"SFI0").and_then(<[u8]>::first_chunk);
        let bits = features.map_or(0, |bits| u64::from_le_bytes(*bits));
        if bytes[4..20].iter().all(|byte| *byte == 0) {
            let help = "put `dxil.dll` or `libdxil.so` beside it, or install a newer DXC";
            return Err(
                Problem::new("DXC did not sign the DXIL, so Direct3D would refuse it").help(help)
            );
        }
        Ok(Ok(Dxil { bytes, model, flags: Flag::of_bits(bits).collect() }))
    }
}

impl Errors {
    /// Each error, with its line and column where it has them.
    fn each(&self) -> impl Iterator<Item = (Option<(usize, usize)>, &str)> {
        let errors = self.0.lines().filter_map(|line| line.split_once("error: "));
        errors.filter(|(_, message)| *message != "validation errors").map(|(front, message)| {
            let position = front.strip_prefix(INPUT).and_then(|numbers| {
                let mut numbers = numbers.split(':').filter_map(|number| number.parse().ok());
                Some((numbers.next()?, numbers.next().unwrap_or(1)))
            });
            (position, message.trim_end_matches(['.', ' ']))
        })
    }

    fn summary(&self) -> &str {
        self.each().next().map_or(self.0.trim(), |(_, message)| message)
    }

    /// The first place in the user's text that DXC blames.
    pub fn place(&self, source: &dyn HlslSource) -> Option<Place> {
        self.each().find_map(|(position, _)| source.locate(position?.0, position?.1))
    }

    pub fn in_source(
        &self,
        part: &dyn Part,
        source: &dyn HlslSource,
        entry: &ArtifactEntryPoint,
    ) -> Problem {
        let place = self.place(source).or_else(|| entry_place(part, entry));
        let imported_by = place.as_ref().map(|place| part.imported_by(place)).unwrap_or_default();
        let problem = Problem { imported_by, ..Problem::new(self.summary()).at(place) };
        self.each().skip(1).take(8).fold(problem, |problem, (position, message)| {
            match position.and_then(|(line, column)| source.locate(line, column)) {
                Some(place) => problem.label(place, message),
                None => problem.note(message),
            }
        })
    }

    /// For HLSL that the user did not write, whose lines would mean nothing to them.
    pub fn at_entry_point(&self, part: &dyn Part, entry: &ArtifactEntryPoint) -> Problem {
        let message = format!("DXC refuses `{}`: {}", entry.source_name, self.summary());
        Problem::new(message)
            .at(entry_place(part, entry))
            .help("the `hlsl` target shows what DXC was given")
    }
}

pub fn entry_place(part: &dyn Part, entry: &ArtifactEntryPoint) -> Option<Place> {
    let mut sources = part.entry_points().iter();
    let source =
        sources.find(|it| it.source_name == entry.source_name && it.stage == entry.stage)?;
    Some(source.place.clone())
}
