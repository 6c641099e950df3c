//! glslang's options and its log.

use shader_runtime::Stage;

use super::answer::{Answer, Cause, Message, Position, Refusal};
use super::invocation::Invocation;
use super::runner::Tools;
use super::tool::Tool;
use super::vulkan::Environment;

/// What glslang adds after an error.
const ECHOES: [&str; 4] =
    ["compilation terminated", "No code generated", "missing #endif", "Linking "];

/// A text that needs no other file.
pub struct Request<'a> {
    pub text: &'a str,
    pub stage: Stage,
    pub options: Vec<String>,
}

impl Request<'_> {
    /// The module and the warnings.
    pub fn spirv(
        &self,
        Environment { vulkan, spirv }: Environment,
        tools: &Tools,
        is_whole: fn(&[u8]) -> bool,
    ) -> Answer<(Vec<u8>, Vec<Message>)> {
        let (file, output) = (format!("shader.{}", extension(self.stage)), "shader.out");
        let mut arguments = vec!["-V", "--spirv-val"];
        arguments.extend(has_columns(&tools.version(Tool::Glslang)?).then_some("--error-column"));
        let (vulkan, spirv) = (format!("vulkan{vulkan}"), format!("spirv{spirv}"));
        let is_stated = self.options.iter().any(|it| it == "--target-env");
        arguments.extend(
            ["--target-env", &vulkan, "--target-env", &spirv].into_iter().filter(|_| !is_stated),
        );
        arguments.extend(self.options.iter().map(String::as_str).chain(["-o", output, &file]));
        let invocation = Invocation {
            tool: Tool::Glslang,
            arguments: arguments.into_iter().map(String::from).collect(),
            inputs: vec![(file.clone(), self.text.into())],
            outputs: vec![output.into()],
        };
        let outcome = tools.run(&invocation, |outputs| is_whole(&outputs[0]))?;
        let (errors, warnings) = messages(&outcome.log, &file);
        let is_old = !is_stated && errors.iter().any(|error| error.text.contains("SPIR-V"));
        let cause = if is_old { Cause::OldVersion } else { Cause::Source };
        Ok(match outcome.outputs {
            // It writes a module that its own validator refuses.
            Some(mut outputs) if errors.is_empty() => Ok((outputs.remove(0), warnings)),
            _ => Err(Refusal::new(errors, cause, &outcome.log)),
        })
    }
}

fn extension(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::Fragment => "frag",
        Stage::Geometry => "geom",
        Stage::TessellationControl => "tesc",
        Stage::TessellationEvaluation => "tese",
        Stage::Task => "task",
        Stage::Mesh => "mesh",
        Stage::RayGeneration => "rgen",
        Stage::Intersection => "rint",
        Stage::AnyHit => "rahit",
        Stage::ClosestHit => "rchit",
        Stage::Miss => "rmiss",
        Stage::Callable => "rcall",
        _ => "comp",
    }
}

/// Older releases refuse `--error-column`. The version starts `Glslang Version: 11:15.1.0`.
fn has_columns(version: &str) -> bool {
    let major = || {
        version.lines().next()?.rsplit(':').next()?.split('.').next()?.trim().parse::<u32>().ok()
    };
    major().is_some_and(|major| major >= 15)
}

/// The errors and the warnings.
fn messages(log: &str, file: &str) -> (Vec<Message>, Vec<Message>) {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for (level, line) in log.lines().filter_map(|line| line.split_once(": ")) {
        if !errors.is_empty() && ECHOES.iter().any(|echo| line.contains(echo)) {
            continue;
        }
        let placed = Position::split(line, file).or_else(|| Position::split(line, "0"));
        let first_line = line.starts_with("#version").then_some(Position { line: 1, column: None });
        let (position, text) = placed.map_or((first_line, line), |(at, text)| (Some(at), text));
        let quoted = text.strip_prefix('\'').and_then(|text| text.split_once("' : "));
        let (subject, text) = quoted.unwrap_or(("", text));
        let text = match (subject, text.trim()) {
            (_, text) if level == "error" => format!("glslang made invalid SPIR-V of it: {text}"),
            ("", text) => text.to_owned(),
            (word, text) => format!("`{word}`: {text}"),
        };
        let message = Message { text, position, subject: subject.to_owned(), notes: Vec::new() };
        match level {
            "ERROR" | "INTERNAL ERROR" | "Missing functionality" | "error" => errors.push(message),
            "WARNING" => warnings.push(message),
            _ => {}
        }
    }
    (errors, warnings)
}
