//! WESL's syntax, as the `wesl` crate reads it.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

use wesl::ModulePath;
use wesl::syntax::{Expression, ImportContent, ImportStatement, PathOrigin, Span, TranslationUnit};

use super::Fault;
use super::conditions::Conditions;
use super::scopes::ATTRIBUTES_OF_WORDS;
use crate::front::wgsl::outline::{self, Item};
use crate::front::wgsl::tokens::{Kind, Token, Tokens};

const HEADER_KEYWORDS: &[&str] = &["import", "enable", "requires", "diagnostic"];

/// Stands in for an import or a directive, under its attributes. It is no longer than any keyword.
const STAND_IN: &[u8] = b"var a;";

/// A name that an `import` brings into a file. It stands for a declaration or for a module.
pub struct Import {
    pub local_name: String,
    /// As written, with the name itself as its last component.
    pub path: ModulePath,
    /// `@publish`: other files may import it from here.
    pub public: bool,
    pub token: Token,
}

/// Checks a whole file, with the parts that no shader uses.
pub fn check(tokens: Tokens, conditions: &Conditions) -> Result<(), Fault> {
    let parsed = for_wesl(tokens, conditions).parse::<TranslationUnit>();
    parsed.map(drop).map_err(|error| fault(tokens.text, 0, error.span, error.error))
}

/// The file less what wesl cannot take, with every other byte where it was.
fn for_wesl(tokens: Tokens, conditions: &Conditions) -> String {
    let mut shown = tokens.text.as_bytes().to_vec();
    // It has no sections, nor the imports and directives that those may hold.
    let has_sections = conditions.section_marks().next().is_some();
    conditions.section_marks().for_each(|mark| shown[tokens.bytes(mark)].fill(b' '));
    let mut at = 0;
    while let Some(token) = tokens.list.get(at) {
        let start = at;
        at += 1;
        match token.kind {
            // At each `<` it parses ahead, which takes exponential time when they nest.
            Kind::TemplateOpen => {
                at = tokens.skip(start);
                shown[tokens.bytes(start..at)].fill(b' ');
            }
            Kind::Symbol(b'<') if tokens.kind(start.wrapping_sub(1)) == Some(Kind::Word) => {
                shown[token.span()].fill(b'>')
            }
            // naga knows more built-in values than it does, and has strings.
            Kind::Symbol(b'@')
                if ATTRIBUTES_OF_WORDS.contains(&tokens.text_of(at)) && tokens.is(at + 1, b'(') =>
            {
                at = tokens.skip(at + 1);
                shown[tokens.bytes(start..at)].fill(b' ');
            }
            Kind::Literal if tokens.text_of(start).starts_with('"') => {
                shown[token.span()].fill(b'a')
            }
            Kind::Word if has_sections && HEADER_KEYWORDS.contains(&tokens.text_of(start)) => {
                at = outline::item_end(tokens, start);
                let statement = &mut shown[tokens.bytes(start..at)];
                statement.fill(b' ');
                statement[..STAND_IN.len()].copy_from_slice(STAND_IN);
            }
            _ => {}
        }
    }
    String::from_utf8_lossy(&shown).into_owned()
}

pub fn expression(text: &str, bytes: Range<usize>) -> Result<Expression, Fault> {
    let parsed = text[bytes.clone()].parse::<Expression>();
    parsed.map_err(|error| fault(text, bytes.start, error.span, error.error))
}

pub fn imports(tokens: Tokens, item: &Item) -> Result<Vec<Import>, Fault> {
    let bytes = tokens.bytes(item.keyword..item.tokens.end);
    if let Some(at) = (item.keyword..item.tokens.end).find(|at| tokens.text_of(*at) == "<") {
        return Err(Fault::new(tokens.bytes(at..at + 1), "unexpected token `<` in an import"));
    }
    let parsed = tokens.text[bytes.clone()].parse::<ImportStatement>();
    let statement =
        parsed.map_err(|error| fault(tokens.text, bytes.start, error.span, error.error))?;
    let mut leaves = Vec::new();
    flatten(&statement.content, statement.path, &mut leaves);

    let public = (item.tokens.start..item.keyword).any(|at| tokens.text_of(at) == "publish");
    let ends_leaf = |at: &usize| matches!(tokens.text_of(at + 1), "," | "}" | ";");
    let places: HashMap<_, _> =
        item.tokens.clone().filter(ends_leaf).map(|at| (tokens.text_of(at), at)).collect();
    let imports = leaves.into_iter().map(|(local_name, path)| {
        let token = tokens.list[places.get(local_name.as_str()).copied().unwrap_or(item.keyword)];
        Import { local_name, path, public, token }
    });
    Ok(imports.collect())
}

fn flatten(
    content: &ImportContent,
    prefix: Option<ModulePath>,
    leaves: &mut Vec<(String, ModulePath)>,
) {
    let extend = |prefix: Option<ModulePath>, name: &String| match prefix {
        Some(prefix) => Some(prefix.join([name.clone()])),
        None => Some(ModulePath::new(PathOrigin::Package(name.clone()), Vec::new())),
    };
    match content {
        ImportContent::Item(item) => {
            let local_name = item.rename.as_ref().unwrap_or(&item.ident).to_string();
            leaves.extend(extend(prefix, &item.ident.name()).map(|path| (local_name, path)));
        }
        ImportContent::Collection(imports) => {
            for import in imports {
                flatten(&import.content, import.path.iter().fold(prefix.clone(), extend), leaves);
            }
        }
    }
}

/// A path that stands in code, such as `super::lights::point`.
pub fn inline_path(tokens: Tokens, range: Range<usize>) -> ModulePath {
    let mut words = range.step_by(2).map(|index| tokens.text_of(index).to_owned()).peekable();
    let supers = std::iter::from_fn(|| words.next_if(|word| word == "super")).count();
    let origin = match words.next_if(|_| supers == 0) {
        None => PathOrigin::Relative(supers),
        Some(word) if word == "package" => PathOrigin::Absolute,
        Some(word) => PathOrigin::Package(word),
    };
    ModulePath::new(origin, words.collect())
}

fn fault(text: &str, offset: usize, span: Span, error: impl Display) -> Fault {
    let message = error.to_string();
    let message = match message.split_once(", expected `") {
        // The parser lists every token that could follow. More than a few help no one.
        Some((found, expected)) if expected.matches(", ").count() > 4 => found.to_owned(),
        Some((found, expected)) => {
            let expected = expected.trim_end_matches('`').replace("\", \"", "` or `");
            format!("{found}, expected `{}`", expected.replace('"', ""))
        }
        None => message,
    };
    let [start, end] = [span.start, span.end].map(|at| text.floor_char_boundary(offset + at));
    Fault::new(start..end.max(start), message)
}
