//! A file's tokens, found and checked once for all the shaders and variants that read it.

use std::ops::Range;

use super::memo::Memo;
use crate::front::wgsl::limits;
use crate::front::wgsl::tokens::{self, Kind, Token, Tokens};
use crate::model::problem::Problem;
use crate::model::source::{Source, SourcePath};

pub const STAGE_ATTRIBUTES: &[&str] = &[
    "vertex",
    "fragment",
    "compute",
    "task",
    "mesh",
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
];

pub struct Scanned {
    list: Vec<Token>,
    pub has_entry_point: bool,
    /// Whether it has an `import`, an `@if` or a `::`.
    pub is_wesl: bool,
    /// Why the file must not reach a parser, and the bytes to blame.
    refusal: Option<(Problem, Range<usize>)>,
    pub memo: Memo,
}

impl Scanned {
    /// A file that is fit to be parsed.
    pub fn of<'a>(source: &'a Source, path: &SourcePath) -> Result<&'a Self, Problem> {
        let scanned = Self::unchecked(source)?;
        match &scanned.refusal {
            None => Ok(scanned),
            Some((problem, bytes)) => Err(problem.clone().at(path.at(bytes.clone()))),
        }
    }

    pub fn unchecked(source: &Source) -> Result<&Self, Problem> {
        let clash = || Problem::new("a file is read both as WGSL and as another language");
        source.derived(|source| Self::new(source.text())).ok_or_else(clash)
    }

    pub fn tokens<'a>(&'a self, source: &'a Source) -> Tokens<'a> {
        Tokens { text: source.text(), list: &self.list }
    }

    fn new(text: &str) -> Self {
        let list = tokens::scan(text);
        let tokens = Tokens { text, list: &list };
        let (mut has_entry_point, mut is_wesl, mut refusal) = (false, false, None);
        for (index, token) in list.iter().enumerate() {
            is_wesl |= match token.kind {
                Kind::Symbol(b'@') => {
                    let name = tokens.text_of(index + 1);
                    has_entry_point |= STAGE_ATTRIBUTES.contains(&name);
                    matches!(name, "if" | "elif" | "else")
                }
                Kind::Symbol(b'#') | Kind::OpenComment if refusal.is_none() => {
                    refusal = refuse(tokens, index);
                    false
                }
                Kind::Word => token.end - token.start == 6 && &text[token.span()] == "import",
                Kind::Operator => &text[token.span()] == "::",
                _ => false,
            };
        }
        let too_deep = || {
            let (problem, index) = limits::check_nesting(tokens).err()?;
            Some((problem, list[index].span()))
        };
        Self {
            has_entry_point,
            is_wesl,
            refusal: refusal.or_else(too_deep),
            list,
            memo: Default::default(),
        }
    }
}

fn refuse(tokens: Tokens, index: usize) -> Option<(Problem, Range<usize>)> {
    if tokens.kind(index) == Some(Kind::OpenComment) {
        return Some((Problem::new("this comment never ends"), tokens.bytes(index..index + 1)));
    }
    let word = tokens.text_of(index + 1);
    let help = match word {
        "import" => "write `import package::path::to::file::name;` for `#import file::name`",
        "define_import_path" => "remove the line: a module is named by the path of its file",
        "if" | "ifdef" | "ifndef" | "else" | "endif" => {
            "put `@if(NAME)`, `@if(!NAME)` or `@else` before each declaration, member or statement"
        }
        "define" => "set the name under `defines` in the settings",
        "{" => "write `constants::NAME` for `#{NAME}`",
        "include" => "write `import package::path::to::file::name;` for each name that is needed",
        _ => return None,
    };
    let dialect = if word == "include" { "the C preprocessor's" } else { "naga_oil's" };
    let problem = Problem::new(format!("`#{word}` is {dialect} dialect; convert the file to WESL"));
    Some((problem.help(help), tokens.bytes(index..index + 2)))
}
