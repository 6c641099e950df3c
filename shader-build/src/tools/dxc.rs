//! DXC's options, its log, and the container that it writes.

use shader_runtime::Stage;

use super::answer::{Answer, Cause, Message, Position, Refusal};
use super::invocation::Invocation;
use super::runner::Tools;
use super::tool::Tool;
use super::vulkan::Environment;
use crate::model::problem::Problem;
use crate::model::settings::{Optimize, Options, Version};

/// DXC is given the same names on every machine, so that it writes the same bytes.
pub const INPUT: &str = "shader.hlsl";
const OUTPUTS: [&str; 2] = ["shader.out", "shader.listing"];
/// How DXC asks for a newer version of Vulkan.
const SIGNS_OF_OLD_VULKAN: [&str; 5] =
    ["is required for", "SPIR-V version", "SPIR-V 1.", "Vulkan 1.", "target environment"];

/// How the stage's profiles start, and the first shader model that has them.
pub fn stage_profile(stage: Stage) -> (&'static str, Version) {
    match stage {
        Stage::Vertex => ("vs", Version(6, 0)),
        Stage::Fragment => ("ps", Version(6, 0)),
        Stage::Compute => ("cs", Version(6, 0)),
        Stage::Geometry => ("gs", Version(6, 0)),
        Stage::TessellationControl => ("hs", Version(6, 0)),
        Stage::TessellationEvaluation => ("ds", Version(6, 0)),
        Stage::Task => ("as", Version(6, 5)),
        Stage::Mesh => ("ms", Version(6, 5)),
        Stage::Node => ("lib", Version(6, 8)),
        _ => ("lib", Version(6, 3)),
    }
}

pub fn profile(stage: Stage, Version(major, minor): Version) -> String {
    format!("{}_{major}_{minor}", stage_profile(stage).0)
}

/// Such a stage is compiled as a library, which knows entry points only by their marks.
pub fn is_in_library(stage: Stage) -> bool {
    stage_profile(stage).0 == "lib"
}

/// The highest shader model that this DXC is sure to have: release 1.7 brought 6.7, and so on.
pub fn highest_model(tools: &Tools) -> Result<Version, Problem> {
    let version = tools.version(Tool::Dxc)?;
    let release = version.split_once(": 1.").map_or("", |(_, rest)| rest);
    let minor = release.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok());
    Ok(Version(6, minor.unwrap_or(8).clamp(6, 8)))
}

/// For DXIL: those that embed its source or strip its names, as the settings ask.
pub fn finishing_options(settings: &Options) -> Vec<String> {
    let options: &[&str] = match settings.optimize {
        _ if settings.debug_info => &["-Zi", "-Qembed_debug"],
        Some(Optimize::Size) => &["-Qstrip_reflect"],
        _ => &[],
    };
    options.iter().map(|it| it.to_string()).collect()
}

/// For DXIL: the level of optimization, if the settings ask for one.
pub fn level(settings: &Options) -> Option<String> {
    settings.optimize.map(|goal| if goal == Optimize::None { "-Od" } else { "-O3" }.into())
}

#[derive(Clone)]
pub struct Request<'a> {
    /// Each name with its text. The first is compiled, and may include the others.
    pub files: Vec<(&'a str, &'a str)>,
    pub stage: Stage,
    /// A library has all the entry points that its text marks.
    pub entry: &'a str,
    pub options: Vec<String>,
    pub wants_listing: bool,
}

/// What DXC made of a shader.
pub struct Compiled {
    pub bytes: Vec<u8>,
    /// The disassembly of DXIL, if it was asked for.
    pub listing: String,
    pub warnings: Vec<Message>,
}

impl Compiled {
    /// The bits of the `SFI0` part of DXIL.
    pub fn feature_bits(&self) -> u64 {
        let part = container_part(&self.bytes, b"SFI0").and_then(<[u8]>::first_chunk);
        part.map_or(0, |bits| u64::from_le_bytes(*bits))
    }
}

impl<'a> Request<'a> {
    /// For a text that needs no other file.
    pub fn new(text: &'a str, stage: Stage, entry: &'a str, options: Vec<String>) -> Self {
        Self { files: vec![(INPUT, text)], stage, entry, options, wants_listing: false }
    }

    /// The shader models from `least` on that have the stage.
    pub fn models(&self, least: Version) -> Vec<Version> {
        let narrow = self.options.iter().any(|it| it == "-enable-16bit-types");
        let first = least.max(stage_profile(self.stage).1).1.max(if narrow { 2 } else { 0 });
        (first..=first.max(8)).map(|minor| Version(6, minor)).collect()
    }

    /// A signed container.
    pub fn dxil(&self, model: Version, tools: &Tools) -> Answer<Compiled> {
        let is_whole = |bytes: &[u8]| container_part(bytes, b"DXIL").is_some();
        let mut answer = self.run(model, Vec::new(), tools, is_whole, |_| Cause::Unclear)?;
        if let Ok(compiled) = &mut answer {
            // It says so of every `[[vk::…]]`, which a source for both APIs is full of.
            compiled.warnings.retain(|it| !it.text.contains("' attribute ignored"));
        }
        if answer.as_ref().is_ok_and(|it| it.bytes[4..20] == [0; 16]) {
            return Err(Problem::new("DXC did not sign the DXIL, so Direct3D would refuse it")
                .help("put `dxil.dll` or `libdxil.so` beside it, or install a newer DXC"));
        }
        Ok(answer)
    }

    pub fn spirv(
        &self,
        model: Version,
        environment: Environment,
        tools: &Tools,
        is_whole: fn(&[u8]) -> bool,
    ) -> Answer<Compiled> {
        let more = if environment == Environment::RAYS { "spirv1.4" } else { "" };
        let environment = format!("-fspv-target-env=vulkan{}{more}", environment.vulkan);
        if self.options.iter().any(|it| it.starts_with("-fspv-target-env=")) {
            return self.run(model, vec!["-spirv"], tools, is_whole, |_| Cause::Source);
        }
        self.run(model, vec!["-spirv", &environment], tools, is_whole, |errors| {
            let asks = |it: &Message| SIGNS_OF_OLD_VULKAN.iter().any(|sign| it.text.contains(sign));
            if errors.iter().any(asks) { Cause::OldVersion } else { Cause::Source }
        })
    }

    fn run(
        &self,
        model: Version,
        own_options: Vec<&str>,
        tools: &Tools,
        is_whole: fn(&[u8]) -> bool,
        cause: fn(&[Message]) -> Cause,
    ) -> Answer<Compiled> {
        let profile = profile(self.stage, model);
        let mut arguments = vec!["-T", &profile];
        arguments.extend(["-E", self.entry].into_iter().filter(|_| !is_in_library(self.stage)));
        arguments.extend(own_options.into_iter().chain(self.options.iter().map(String::as_str)));
        let outputs = &OUTPUTS[..1 + usize::from(self.wants_listing)];
        arguments.extend(
            ["-Fo", "-Fc"].into_iter().zip(outputs).flat_map(|(option, file)| [option, file]),
        );
        // A file's name must not pass for an option.
        let file = self.files[0].0;
        let plain = if file.starts_with(['-', '@']) { &format!("./{file}") } else { file };
        arguments.push(plain);
        let invocation = Invocation {
            tool: Tool::Dxc,
            arguments: arguments.into_iter().map(String::from).collect(),
            inputs: self.files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
            outputs: outputs.iter().map(|it| it.to_string()).collect(),
        };
        // A listing ends in the module's metadata.
        let ends = |listing: &Vec<u8>| matches!(listing.trim_ascii_end(), [.., b'}' | b')']);
        let outcome = tools.run(&invocation, |it| is_whole(&it[0]) && it[1..].iter().all(ends))?;
        let (log, (errors, warnings)) = (&outcome.log, messages(&outcome.log, file));
        match outcome.outputs {
            Some(mut outputs) => {
                let listing = String::from_utf8_lossy(&outputs.split_off(1).concat()).into_owned();
                Ok(Ok(Compiled { bytes: outputs.remove(0), listing, warnings }))
            }
            None if log.contains("SPIR-V CodeGen not available") => Err(Problem::new(
                "this DXC was built without SPIR-V, as the one in the Windows SDK is",
            )
            .help("set SHADER_DXC to the one in the Vulkan SDK, or to a release of DXC's own")),
            None => {
                let is_unknown = log.contains("invalid profile");
                let cause = if is_unknown { Cause::UnknownVersion } else { cause(&errors) };
                Ok(Err(Refusal::new(errors, cause, log)))
            }
        }
    }
}

/// The errors and the warnings.
fn messages(log: &str, file: &str) -> (Vec<Message>, Vec<Message>) {
    let mut found: Vec<(bool, Message)> = Vec::new();
    for line in log.lines() {
        let placed = Position::split(line, file);
        let (position, rest) = placed.map_or((None, line), |(at, rest)| (Some(at), rest));
        // A place in another file is of no use, but the message is.
        let rest = rest
            .find(": error: ")
            .map_or(rest, |at| if position.is_none() { &rest[at + 2..] } else { rest });
        let Some((level, text)) = rest.split_once(": ") else { continue };
        let text = text.trim().trim_end_matches('.').to_owned();
        match (level, position, found.last_mut()) {
            ("error" | "fatal error" | "warning", ..) if text != "validation errors" => {
                found.push((level != "warning", Message { text, position, ..Message::default() }));
            }
            ("note", Some(position), Some((_, last))) => last.notes.push((position, text)),
            _ => {}
        }
    }
    let of_level = |wanted| found.iter().filter(move |it| it.0 == wanted).map(|it| it.1.clone());
    (of_level(true).collect(), of_level(false).collect())
}

/// The contents of one part of a DXIL container, if the container is as long as it says.
fn container_part<'a>(container: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    const LENGTH: usize = 24;
    const PART_COUNT: usize = 28;
    let word = |at: usize| Some(u32::from_le_bytes(*container.get(at..)?.first_chunk()?) as usize);
    if !container.starts_with(b"DXBC") || word(LENGTH)? != container.len() {
        return None;
    }
    let mut starts = (0..word(PART_COUNT)?).map_while(|index| word(PART_COUNT + 4 + 4 * index));
    let start = starts.find(|at| container.get(*at..).is_some_and(|it| it.starts_with(name)))?;
    container.get(start + 8..)?.get(..word(start + 4)?)
}
