//! The walk through a file's lines that puts each included file in its place.

use std::collections::HashMap;
use std::fmt::Write;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use shader_cache::Hash;

use super::conditions::{Conditions, Predefined, Truth};
use super::defines::{self, Defines};
use super::files::{Files, Header, directive, guard};
use super::flat::{Flat, Fork};
use super::macros::{Macro, Overflow};
use super::map::{Edit, File, Inclusion, SourceMap};
use super::token::{Token, spell, tokens};
use crate::model::problem::Problem;
use crate::model::settings::{self, Value};
use crate::model::source::{Identity, MAX_FILE_SIZE, Place, SourcePath};
use crate::tools::Arguments;
use crate::unit::Input;

const MAX_INCLUDE_DEPTH: usize = 64;
/// A file counts each time that its text is put in.
const MAX_INCLUSIONS: usize = 4096;
const MAX_TOKENS: usize = 1 << 21;
/// Stands for `__LINE__`, which would count the lines of the flat text. It is as long.
const LINE: &str = "SB_LINE_";
/// How the options start that make a compiler put the text into its output.
const EMBEDDING: &[&str] = &["-g", "-Zi", "-Zs", "-fspv-debug"];

/// `arguments` may define macros, name folders, and name a macro for the compiler to read.
pub fn flatten(
    input: &Input,
    predefined: &Predefined,
    arguments: &Arguments,
) -> Result<Flat, Problem> {
    let given =
        arguments.defines.iter().map(|(name, text)| (name.clone(), Value::Text(text.clone())));
    let own: settings::Defines = given.chain(input.defines.clone()).collect();
    // Only a walk shows which libraries it includes, and their defines may change what it does.
    let mut defines = own.clone();
    loop {
        let (count, mut included) = (defines.len(), Vec::new());
        let flat = flatten_with(input, predefined, arguments, defines.clone(), &mut included);
        defines::add_those_of_libraries(&mut defines, &own, &input.reader.roots.views, &included)?;
        if defines.len() == count {
            return flat;
        }
    }
}

/// `included` gets the files that it came to, also where it fails.
fn flatten_with(
    input: &Input,
    predefined: &Predefined,
    arguments: &Arguments,
    defines: settings::Defines,
    included: &mut Vec<Arc<File>>,
) -> Result<Flat, Problem> {
    let mut walk = Walk {
        files: Files::new(input.reader, arguments),
        conditions: Conditions::new(predefined),
        defines: Defines::new(&defines)?,
        text: String::new(),
        map: SourceMap::default(),
        tokens: Vec::new(),
        unexpanded: Vec::new(),
        undecided: Vec::new(),
        answers: Vec::new(),
        forks: Vec::new(),
        extensions: Vec::new(),
        includes: Vec::new(),
        includers: Vec::new(),
        guards: HashMap::new(),
        once_guards: HashMap::new(),
        version_end: 0,
    };
    for (name, value) in predefined.known.iter().copied().chain(walk.defines.macros()) {
        walk.conditions.define(name.into(), Some(Macro::plain(tokens(value, 0).collect())));
    }
    let path = &input.file.path;
    let file = walk.files.read(path)?;
    let gone = || Problem::new(format!("cannot find {}", input.reader.display(path)));
    let walked = walk.file(file.ok_or_else(gone)?, Vec::new());
    included.extend(walk.map.inclusions.iter().map(|it| it.file.clone()));
    walked?;
    walk.expand()?;
    let options = arguments.without(&[]).join(" ");
    let macros = walk.defines.reached([&walk.text, &options]);
    let directives = macros.iter().map(|(name, value)| format!("#define {name} {value}\n"));
    let edits =
        [vec![(walk.version_end..walk.version_end, directives.collect())], walk.line_numbers()]
            .concat();
    let Walk { text, map, tokens, undecided, answers, forks, extensions, includes, .. } = walk;
    Ok(Flat {
        text,
        map: Arc::new(map),
        tokens,
        undecided,
        defines,
        macros,
        arguments: (!arguments.has(EMBEDDING)).then_some(options),
        extensions,
        edits,
        answers,
        forks,
        includes,
    })
}

struct Walk<'a> {
    files: Files<'a>,
    conditions: Conditions,
    defines: Defines,
    text: String,
    map: SourceMap,
    tokens: Vec<Token>,
    /// The code since the macros last changed.
    unexpanded: Vec<Token>,
    undecided: Vec<Range<usize>>,
    answers: Vec<(Place, String)>,
    forks: Vec<Fork>,
    extensions: Vec<String>,
    includes: Vec<(Place, Arc<File>)>,
    /// The files that are being read, innermost first.
    includers: Vec<SourcePath>,
    guards: HashMap<SourcePath, Option<Token>>,
    /// The macros that do the work of `#pragma once`.
    once_guards: HashMap<(Hash, Identity), String>,
    version_end: usize,
}

/// A line of an inclusion's clean text.
struct Line<'a> {
    text: &'a str,
    inclusion: usize,
    start: usize,
    /// The rest of the file.
    following: &'a str,
}

impl Walk<'_> {
    fn file(&mut self, file: Arc<File>, chain: Vec<Place>) -> Result<(), Problem> {
        let inclusion = self.map.inclusions.len();
        self.map.inclusions.push(Inclusion { file: file.clone(), chain });
        self.includers.insert(0, file.path.clone());
        // Where each `#if` of this file that is still open stands, and whether it is ours.
        let mut open: Vec<(Range<usize>, bool)> = Vec::new();
        let mut start = 0;
        let clean = file.clean.text.replace("__LINE__", LINE);
        for text in clean.lines() {
            let following = &clean[start + text.len() + 1..];
            self.line(&Line { text, inclusion, start, following }, &mut open)?;
            start += text.len() + 1;
        }
        for (span, is_ours) in open.into_iter().rev() {
            if !is_ours {
                return Err(self.map.problem("this `#if` has no `#endif` in its file", span));
            }
            self.line(
                &Line { text: "#endif", inclusion, start, following: "" },
                &mut vec![(span, false)],
            )?;
        }
        self.includers.remove(0);
        Ok(())
    }

    fn line(&mut self, line: &Line, open: &mut Vec<(Range<usize>, bool)>) -> Result<(), Problem> {
        let is_dead = self.conditions.is_live() == Some(false);
        let Some((name, rest)) = directive(line.text) else {
            let span = self.emit(line, line.text)?;
            if !is_dead {
                let room = MAX_TOKENS.saturating_sub(self.tokens.len() + self.unexpanded.len());
                let mut found = tokens(&self.text[span.clone()], span.start);
                self.unexpanded.extend(found.by_ref().take(room));
                if found.next().is_some() {
                    let message =
                        format!("the shader has more than the limit of {MAX_TOKENS} tokens");
                    return Err(self.map.problem(message, span));
                }
            }
            return Ok(());
        };
        match name {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                self.branch(line, name, rest, open)?
            }
            "include" | "include_next" | "import" if is_dead || name != "include" => {
                self.emit(line, "#error this file was not included")?;
            }
            "include" => self.include(line, rest)?,
            "pragma" if rest.trim() == "once" => self.once(line, open, is_dead)?,
            // The layout of raw buffers goes by whether the text holds this.
            "pragma" if is_dead && rest.trim_start().starts_with("pack_matrix") => {
                self.emit(line, "#error this pragma was left out")?;
            }
            // Errors must name the lines that an editor shows.
            "line" => {}
            "define" | "undef" if !is_dead => {
                let span = self.emit(line, line.text)?;
                self.expand()?;
                let tokens: Vec<_> = tokens(rest, span.end - rest.len()).take(MAX_TOKENS).collect();
                if let [defined, rest @ ..] = &tokens[..] {
                    let definition = (name == "define").then(|| Macro::parse(defined, rest));
                    self.defines.redefine(&defined.text);
                    self.conditions.define(defined.text.clone(), definition);
                }
            }
            _ => {
                let span = self.emit(line, line.text)?;
                if name == "version" && span.start == 0 {
                    self.version_end = self.text.len();
                } else if let ("extension", Some((extension, behaviour))) =
                    (name, rest.split_once(':'))
                    && matches!(behaviour.trim(), "enable" | "require")
                    && self.conditions.is_live() == Some(true)
                {
                    self.extensions.push(extension.trim().to_owned());
                }
            }
        }
        Ok(())
    }

    /// Adds `text` in the place of `line`, and gives its span.
    fn emit(&mut self, line: &Line, text: &str) -> Result<Range<usize>, Problem> {
        let start = self.text.len();
        self.map.push(start, line.inclusion, line.start);
        if (start + text.len()) as u64 > MAX_FILE_SIZE {
            let limit = MAX_FILE_SIZE >> 20;
            let message = format!("with its includes, the shader is over the limit of {limit} MiB");
            return Err(self.map.problem(message, start..start));
        }
        _ = writeln!(self.text, "{text}");
        self.undecided
            .extend(self.conditions.is_live().is_none().then_some(start..self.text.len()));
        Ok(start..start + text.len())
    }

    /// Gives [`LINE`] its value before each line that comes to use it.
    fn line_numbers(&self) -> Vec<Edit> {
        let mut line_starts = HashMap::new();
        let (mut edits, mut searched) = (Vec::new(), 0);
        for site in self.tokens.iter().filter(|token| token.is(LINE)).map(|token| token.site.start)
        {
            let before = self.text.get(searched..site).unwrap_or_default().rfind('\n');
            let line_start = before.map(|at| searched + at + 1).or(edits.is_empty().then_some(0));
            searched = site;
            let Some(at) = line_start else { continue };
            let (file, place) = (&self.map.owner(site).file, self.map.place(site..site));
            let starts = line_starts.entry(&file.path).or_insert_with(|| file.source.line_starts());
            let number = starts.partition_point(|start| *start <= place.span.start);
            edits.push((at..at, format!("#undef {LINE}\n#define {LINE} {number}\n")));
        }
        edits
    }

    fn expand(&mut self) -> Result<(), Problem> {
        let code = mem::take(&mut self.unexpanded);
        for name in self.defines.yield_to_constants(&code) {
            self.conditions.define(name, None);
        }
        let expanded = self.conditions.macros.expand(code);
        self.tokens.extend(expanded.map_err(|overflow| self.overflow(overflow))?);
        Ok(())
    }

    fn overflow(&self, overflow: Overflow) -> Problem {
        self.map.problem(overflow.message, overflow.site)
    }

    fn branch(
        &mut self,
        line: &Line,
        name: &str,
        rest: &str,
        open: &mut Vec<(Range<usize>, bool)>,
    ) -> Result<(), Problem> {
        let (keyword, condition) = match name {
            "ifdef" => ("if", format!("defined({})", rest.trim())),
            "ifndef" => ("if", format!("!defined({})", rest.trim())),
            "else" => (name, "1".to_owned()),
            _ => (name, rest.to_owned()),
        };
        let answered = self.answer_includes(&condition);
        let answered = self.defines.answer_tests(&answered, line.following);
        let text = if answered == condition {
            line.text
        } else {
            &format!("#{keyword} {}", answered.trim())
        };
        let span = self.emit(line, text)?;
        let condition: Vec<_> = tokens(&answered, span.start).take(MAX_TOKENS).collect();
        let test = |conditions: &mut Conditions| -> Result<Truth, Overflow> {
            if conditions.is_live() == Some(false) { Ok(None) } else { conditions.test(&condition) }
        };
        if text != line.text {
            let place =
                self.map.inclusions[line.inclusion].place(line.start..line.start + line.text.len());
            self.answers.push((place, text.replace(LINE, "__LINE__")));
        }
        let result = match keyword {
            "if" => {
                open.push((span.clone(), false));
                test(&mut self.conditions).map(|holds| self.conditions.open(holds))
            }
            _ if open.last().is_none_or(|(_, is_ours)| *is_ours) => {
                return Err(self
                    .map
                    .problem(format!("this `#{name}` has no `#if` in its file"), span));
            }
            "endif" => {
                open.pop();
                self.conditions.close();
                Ok(())
            }
            _ => self.conditions.switch(test),
        };
        self.forks.push(Fork {
            inclusion: line.inclusion,
            at: line.start + line.text.find('#').unwrap_or(0),
            is_dead_after: self.conditions.is_live() == Some(false),
        });
        result.map_err(|overflow| self.overflow(overflow))
    }

    /// Puts its answer in the place of each `__has_include(…)`.
    fn answer_includes(&mut self, condition: &str) -> String {
        let mut pieces = condition.split("__has_include(");
        let mut answered = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (header, rest) = piece.split_once(')').unwrap_or((piece, ""));
            let found = Header::parse(header).map(|it| self.files.find(&it, &self.includers));
            _ = write!(answered, "{}{rest}", u8::from(matches!(found, Some(Ok(_)))));
        }
        answered
    }

    /// Opens a guard that the end of the file closes.
    fn once(
        &mut self,
        line: &Line,
        open: &mut Vec<(Range<usize>, bool)>,
        is_dead: bool,
    ) -> Result<(), Problem> {
        if is_dead {
            return Ok(());
        }
        let next = format!("SHADER_BUILD_ONCE_{}", self.once_guards.len());
        let file = self.map.inclusions[line.inclusion].file.identity();
        let name = self.once_guards.entry(file).or_insert(next).clone();
        if open.is_empty() {
            self.line(&Line { text: &format!("#ifndef {name}"), ..*line }, open)?;
            open[0].1 = true;
        }
        self.line(&Line { text: &format!("#define {name}"), ..*line }, open)
    }

    fn include(&mut self, line: &Line, rest: &str) -> Result<(), Problem> {
        let includer = &self.map.inclusions[line.inclusion];
        let end = line.start + line.text.len();
        let place = includer.place(end - rest.trim_start().len()..end);
        let mut chain = includer.chain.clone();
        let here = |problem: Problem| match problem.labels.is_empty() {
            true => Problem { imported_by: chain.clone(), ..problem.at(place.clone()) },
            false => Problem {
                imported_by: [std::slice::from_ref(&place), &chain[..]].concat(),
                ..problem
            },
        };
        let file = match self.find(rest) {
            Ok(file) => file,
            Err(problem) if self.conditions.is_live().is_some() => return Err(here(problem)),
            Err(_) => return self.emit(line, &format!("#error cannot include{rest}")).map(drop),
        };
        self.includes.push((place.clone(), file.clone()));
        if self.is_guarded(&file) {
            return Ok(());
        }
        if self.includers.len() > MAX_INCLUDE_DEPTH {
            let Some(length) = self.includers.iter().position(|path| *path == file.path) else {
                let message =
                    format!("includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}");
                return Err(here(Problem::new(message)));
            };
            let message = format!("`{}` includes itself", file.path.relative);
            let mut problem = here(Problem::new(message).help("start it with `#pragma once`"));
            problem.imported_by.truncate(length);
            return Err(problem);
        }
        if self.map.inclusions.len() > MAX_INCLUSIONS {
            let message =
                format!("the shader includes more than the limit of {MAX_INCLUSIONS} files");
            return Err(here(Problem::new(message)));
        }
        chain.insert(0, place);
        self.file(file, chain)
    }

    fn find(&mut self, rest: &str) -> Result<Arc<File>, Problem> {
        let header = Header::parse(rest).or_else(|| {
            let tokens: Vec<_> = tokens(rest, self.text.len()).take(MAX_TOKENS).collect();
            if self.conditions.hangs_on_uncertain(&tokens) {
                return None;
            }
            let text = spell(&self.conditions.macros.expand(tokens).ok()?);
            Header::parse(&if text.starts_with('<') { text.replace(' ', "") } else { text })
        });
        let header =
            header.ok_or_else(|| Problem::new("expected \"file\" or <file> after `#include`"))?;
        self.files.find(&header, &self.includers)
    }

    /// Whether including `file` again would add nothing.
    fn is_guarded(&mut self, file: &File) -> bool {
        let guard = self.guards.entry(file.path.clone()).or_insert_with(|| guard(&file.clean.text));
        let once = self.once_guards.get(&file.identity());
        let mut names = guard.iter().map(|name| &*name.text).chain(once.map(String::as_str));
        names.any(|name| self.conditions.is_defined(name) == Some(true))
    }
}
