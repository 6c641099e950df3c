//! slangc's options, its log, and its list of the files that it read.
//!
//! slangc writes the absolute path of its folder into that list and into the lines of a module. The
//! list goes no further than this file, and whoever asks for lines must take the paths out.

use std::ops::Range;

use shader_runtime::Stage;

use super::answer::Position;
use super::invocation::Invocation;
use super::runner::Tools;
use super::tool::Tool;
use crate::model::problem::Problem;

/// Each output with the option that names it.
const OUTPUTS: [(&str, &str); 3] =
    [("-o", "shader.spv"), ("-reflection-json", "shader.json"), ("-depfile", "shader.d")];
/// The numbers of the messages that tell of a fault in slangc itself.
const INTERNAL_FAULTS: Range<u32> = 99997..100_000;
/// What slangc adds after an error.
const ECHOES: [&str; 2] = ["compilation ceased", "import failed due to compilation error"];

/// Each stage with a name that it has in `[shader("…")]` and after `-stage`.
pub const STAGES: &[(Stage, &str)] = &[
    (Stage::Vertex, "vertex"),
    (Stage::Fragment, "fragment"),
    (Stage::Fragment, "pixel"),
    (Stage::Compute, "compute"),
    (Stage::Geometry, "geometry"),
    (Stage::TessellationControl, "hull"),
    (Stage::TessellationEvaluation, "domain"),
    (Stage::Task, "amplification"),
    (Stage::Task, "task"),
    (Stage::Mesh, "mesh"),
    (Stage::RayGeneration, "raygeneration"),
    (Stage::Intersection, "intersection"),
    (Stage::AnyHit, "anyhit"),
    (Stage::ClosestHit, "closesthit"),
    (Stage::Miss, "miss"),
    (Stage::Callable, "callable"),
];

pub struct Request<'a> {
    /// Each name with its text. The first is compiled, and may import the others.
    pub files: Vec<(&'a str, &'a str)>,
    pub options: Vec<String>,
}

pub struct Compiled {
    pub module: Vec<u8>,
    /// What `-reflection-json` wrote.
    pub reflection: Vec<u8>,
    pub warnings: Vec<Message>,
}

/// An error or a warning. A number stands for that one of the request's files.
#[derive(Debug, PartialEq)]
pub struct Message {
    pub text: String,
    pub position: Option<(usize, Position)>,
    pub notes: Vec<((usize, Position), String)>,
    number: u32,
    is_error: bool,
}

/// Some builds of slangc lack the library, and write SPIR-V only with `-O0`.
pub fn can_optimize(tools: &Tools) -> Result<bool, Problem> {
    Ok(!tools.version(Tool::Slangc)?.contains("spirv-opt version: not found"))
}

impl Request<'_> {
    /// The inner error is a refusal, with at least one message.
    pub fn spirv(
        &self,
        tools: &Tools,
        is_whole: fn(&[u8]) -> bool,
    ) -> Result<Result<Compiled, Vec<Message>>, Problem> {
        let own = [self.files[0].0, "-enable-machine-readable-diagnostics", "-target", "spirv"];
        let own = own.into_iter().chain(OUTPUTS.into_iter().flat_map(<[_; 2]>::from));
        let invocation = Invocation {
            tool: Tool::Slangc,
            arguments: own.map(String::from).chain(self.options.iter().cloned()).collect(),
            inputs: self.files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
            outputs: OUTPUTS.map(|(_, file)| file.into()).into(),
        };
        let outcome = tools.run(&invocation, |it| {
            is_whole(&it[0]) && it[1].trim_ascii_end().ends_with(b"}") && it[2].ends_with(b"\n")
        })?;
        let (errors, warnings): (Vec<_>, _) =
            self.messages(&outcome.log).into_iter().partition(|it| it.is_error);
        if let Some(fault) = errors.iter().find(|it| INTERNAL_FAULTS.contains(&it.number)) {
            let problem = Problem::new("slangc crashed").note(&fault.text);
            return Err(problem.help("try another release of slangc"));
        }
        match outcome.outputs.map(<[_; 3]>::try_from) {
            Some(Ok([module, reflection, depfile])) => {
                self.check_reads(&String::from_utf8_lossy(&depfile))?;
                Ok(Ok(Compiled { module, reflection, warnings }))
            }
            _ if errors.is_empty() => {
                Err(Problem::new("slangc failed and gave no reason").note(outcome.log.trim()))
            }
            _ => Ok(Err(errors)),
        }
    }

    /// Which of the files a path that slangc printed leads to.
    fn file(&self, path: &str) -> Option<usize> {
        let path = path.replace("\\\\", "/").replace('\\', "/");
        self.files.iter().position(|(name, _)| path.ends_with(name))
    }

    /// A file that slangc found by itself is in no cache key, so the result must not be used.
    fn check_reads(&self, depfile: &str) -> Result<(), Problem> {
        // In Make's syntax, which escapes a space in a path.
        let depfile = depfile.replace("\\ ", "\0");
        let mut paths = depfile.split_whitespace().skip(1);
        paths.find(|path| self.file(path).is_none()).map_or(Ok(()), |path| {
            let path = path.replace('\0', " ");
            Err(Problem::new(format!("slangc read {path}, which the build does not know of"))
                .help("add its folder to `include` in the settings, and name it from there"))
        })
    }

    fn messages(&self, log: &str) -> Vec<Message> {
        let mut found: Vec<Message> = Vec::new();
        for Line { number, level, file, position, text } in log.lines().filter_map(Line::parse) {
            let (position, text) = (self.file(file).zip(position), text.trim_end_matches('.'));
            match (level, found.last_mut()) {
                // The first one under a message has the particulars, where the message has a title.
                ("span", Some(last)) if last.number == number && last.position == position => {
                    if text.starts_with(&last.text) || text.len() > last.text.len() {
                        last.text = text.into();
                    } else if !text.is_empty() && !last.text.contains(text) {
                        last.text += &format!(": {text}");
                    }
                }
                ("span" | "note" | "span-note", Some(last)) if !text.is_empty() => {
                    last.notes.extend(position.map(|at| (at, text.into())));
                }
                _ if level == "warning" || level.ends_with("error") => {
                    let is_echo = ECHOES.contains(&text) && found.iter().any(|it| it.is_error);
                    let (text, is_error) = (text.into(), level != "warning");
                    let message = Message { text, position, notes: Vec::new(), number, is_error };
                    if is_echo {
                        break;
                    }
                    found.push(message);
                }
                _ => {}
            }
        }
        found
    }
}

struct Line<'a> {
    number: u32,
    level: &'a str,
    file: &'a str,
    position: Option<Position>,
    text: &'a str,
}

impl<'a> Line<'a> {
    /// A line has eight fields between tabs. One about the command line is `error[E00017]: text`.
    fn parse(line: &'a str) -> Option<Self> {
        let fields: Vec<_> = line.splitn(8, '\t').collect();
        if let [number, level, file, line, column, _, _, text] = fields[..] {
            let position =
                line.parse().ok().map(|line| Position { line, column: column.parse().ok() });
            let number = number.strip_prefix('E').and_then(|it| it.parse().ok()).unwrap_or(0);
            return Some(Self { number, level, file, position, text });
        }
        let (level, rest) = line.split_once("[E")?;
        let (number, text) = rest.split_once("]: ")?;
        Some(Self { number: number.parse().ok()?, level, file: "", position: None, text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request() -> Request<'static> {
        Request { files: vec![("file0/a.slang", ""), ("file1/b.slang", "")], options: Vec::new() }
    }

    #[test]
    fn a_message_has_its_particulars_and_no_echo() {
        let log = "E30015\terror\tfile0/../file1/b.slang\t5\t33\t5\t34\tundefined identifier\n\
                   E30015\tspan\tfile0/../file1/b.slang\t5\t33\t5\t34\tundefined identifier 'x'.\n\
                   E40011\tnote\tfile0/a.slang\t2\t14\t2\t19\tcandidate\n\
                   E40011\tspan\tfile0/a.slang\t2\t14\t2\t19\t\n\
                   E39999\terror\tfile0/a.slang\t1\t8\t1\t9\timport failed due to compilation error";
        let [only] = &request().messages(log)[..] else { panic!() };
        let at = |line, column| Position { line, column: Some(column) };
        assert_eq!(
            (&*only.text, only.position),
            ("undefined identifier 'x'", Some((1, at(5, 33))))
        );
        assert_eq!(only.notes, [((0, at(2, 14)), "candidate".into())]);
    }

    #[test]
    fn only_the_given_files_may_be_read() {
        let given = "shader.spv: /a\\ b/file0/a.slang C\\:\\\\t\\\\file1\\\\b.slang";
        assert_eq!(request().check_reads(given), Ok(()));
        let other = request().check_reads(&format!("{given} /a\\ b/c.slang\n")).unwrap_err();
        assert!(other.message.contains("/a b/c.slang"), "{other:?}");
    }
}
