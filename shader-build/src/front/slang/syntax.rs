//! The little of Slang's grammar that is read here, beyond what it shares with HLSL.

use std::ops::Range;

use crate::front::compiled::angle_step;
use crate::front::preprocess::{Flat, Token};
use crate::model::problem::Problem;

const IMPORTS: [&str; 3] = ["import", "__import", "__include"];

/// `import a.b;`, `import "a/b.slang";` or `__include b;`.
pub struct Import {
    /// With `/` for each dot between names.
    pub name: String,
    /// Of the name, in the flat text.
    pub span: Range<usize>,
    /// Whether it is an `__include`, whose file is a part of the same module.
    pub is_part: bool,
}

pub fn imports(flat: &Flat) -> Result<Vec<Import>, Problem> {
    let mut imports = Vec::new();
    for statement in flat.tokens.split(|token| token.is(";")) {
        let Some(at) = statement.iter().rposition(|it| IMPORTS.contains(&&*it.text)) else {
            continue;
        };
        let (keyword, path) = (&statement[at], &statement[at + 1..]);
        let is_step = |step: &[Token]| step[0].is_name() && step.get(1).is_none_or(|it| it.is("."));
        let name = match path {
            [text] if text.text.starts_with('"') => {
                text.text.trim_matches('"').replace("\\\\", "/")
            }
            _ if path.len() % 2 == 1 && path.chunks(2).all(is_step) => {
                Vec::from_iter(path.iter().step_by(2).map(|it| &*it.text)).join("/")
            }
            _ => continue,
        };
        let span = path[0].site.start..path[path.len() - 1].site.end;
        if span.start < keyword.site.end {
            let message = format!("an `{}` that a macro writes cannot be followed", keyword.text);
            return Err(flat.map.problem(message, span).help("let the macro give only the name"));
        }
        imports.push(Import { name, span, is_part: keyword.is("__include") });
    }
    Ok(imports)
}

/// The names of the specialization constants.
pub fn overrides(tokens: &[Token]) -> impl Iterator<Item = &str> {
    tokens.split(|token| token.is(";")).filter_map(|statement| {
        let is_mark = |it: &Token| it.is("constant_id") || it.is("SpecializationConstant");
        let rest = &statement[statement.iter().position(is_mark)?..];
        Some(&*rest.windows(2).find(|pair| pair[1].is("="))?[0].text)
    })
}

/// The same declarations as HLSL would have them, for the parser that the two share.
///
/// Imports, interfaces, extensions, properties, access words and the parameters of a generic struct
/// are left out, and each struct ends in a semicolon.
pub fn simplify(tokens: &[Token]) -> Vec<Token> {
    let text = |at: usize| tokens.get(at).map_or("", |it| &*it.text);
    let is_name = |at: usize| tokens.get(at).is_some_and(Token::is_name);
    let (mut kept, mut at) = (Vec::<Token>::new(), 0);
    // For each open brace whether it is a type's, and whether the next one will be.
    let (mut braces, mut is_in_type) = (Vec::new(), false);
    while let Some(token) = tokens.get(at) {
        let starts_statement =
            kept.last().is_none_or(|it| [";", "{", "}", "]"].contains(&&*it.text));
        let skipped = match &*token.text {
            "public" | "internal" | "private" | "export" | "__exported" => 1,
            // Another module gives an `extern static const` its value.
            "static" if at > 0 && text(at - 1) == "extern" => 1,
            "import" | "__import" | "__include" | "module" | "implementing" if starts_statement => {
                tokens[at..].iter().position(|it| it.is(";")).map_or(1, |end| end + 1)
            }
            "interface" | "extension" | "property"
                if starts_statement && (is_name(at + 1) || text(at + 1) == "<") =>
            {
                group_length(&tokens[at..], |it| i32::from(it == "{") - i32::from(it == "}"))
            }
            "<" if at > 1 && text(at - 2) == "struct" => group_length(&tokens[at..], angle_step),
            _ => 0,
        };
        at += skipped.max(1);
        if skipped > 0 {
            continue;
        }
        kept.push(if token.is("typealias") { token.with_text("using") } else { token.clone() });
        match &*token.text {
            "struct" | "class" | "enum" => is_in_type = true,
            ";" => is_in_type = false,
            "{" => braces.push(std::mem::take(&mut is_in_type)),
            "}" => {
                let has_variable = is_name(at) && [";", ",", "[", "=", ":"].contains(&text(at + 1));
                if braces.pop() == Some(true) && text(at) != ";" && !has_variable {
                    kept.push(token.with_text(";"));
                }
            }
            _ => {}
        }
    }
    kept
}

/// The number of tokens up to and with the one that closes the first bracket.
fn group_length(tokens: &[Token], step: fn(&str) -> i32) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += step(&token.text);
        depth <= 0 && step(&token.text) < 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |at| at + 1)
}

#[test]
fn what_hlsl_lacks_is_left_out() {
    use crate::front::preprocess::{spell, tokens};
    let simplified = |text| spell(&simplify(&Vec::from_iter(tokens(text, 0))));
    for (slang, hlsl) in [
        ("module a; __exported import b.c; public int x;", "int x;"),
        ("interface I { int f(); } extension<T> S<T> { } int x;", "int x;"),
        ("struct S<T : I<int>> : J { T t; } S<int> s;", "struct S : J { T t; }; S < int > s;"),
        ("struct S { property int p { get { } } int q; } s;", "struct S { int q; } s;"),
        ("typealias A = B; int property, module;", "using A = B; int property, module;"),
    ] {
        assert_eq!(simplified(slang), hlsl);
    }
}
