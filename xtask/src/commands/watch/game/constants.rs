//! Which of the shaders' constants the game's Rust names.
//!
//! The bindings copy every constant into Rust, where it goes out of date when a reload changes it.
//! That matters only if the game reads the copy, which it cannot do without writing its name.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;

use proc_macro2::{TokenStream, TokenTree};

/// Those of `constants` that any of the Rust `sources` names. `None` if one cannot be read.
pub fn named<'a>(
    constants: impl Iterator<Item = &'a str>,
    sources: &[PathBuf],
) -> Option<BTreeSet<String>> {
    // The bindings change a name in these ways where Rust has a use of its own for it.
    let forms = |name: &str| [name.to_owned(), format!("{name}_"), name.to_uppercase()];
    let constants: BTreeSet<_> = constants.collect();
    let wanted: HashSet<_> = constants.iter().flat_map(|name| forms(name)).collect();
    let mut found = HashSet::new();
    for source in sources.iter().take_while(|_| !wanted.is_empty()) {
        let text = String::from_utf8_lossy(&fs::read(source).ok()?).into_owned();
        // Most files have none of the words, and need no closer look.
        let candidates: HashSet<_> = words(&text).filter(|it| wanted.contains(*it)).collect();
        if !candidates.is_empty() {
            let in_code = text.parse().ok().map(names_in);
            let is_named = |it: &&str| in_code.as_ref().is_none_or(|names| names.contains(*it));
            found.extend(candidates.into_iter().filter(is_named).map(str::to_owned));
        }
    }
    let is_found = |name: &&str| forms(name).iter().any(|form| found.contains(form));
    Some(constants.into_iter().filter(is_found).map(str::to_owned).collect())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_')
}

/// The identifiers, and what a format string may capture. Comments and other text do not count.
fn names_in(code: TokenStream) -> HashSet<String> {
    let (mut names, mut streams) = (HashSet::new(), vec![code]);
    while let Some(stream) = streams.pop() {
        for token in stream {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Ident(name) => names.extend(words(&name.to_string()).map(str::to_owned)),
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let holes =
                        text.split('{').skip(1).filter_map(|it| Some(it.split_once('}')?.0));
                    names.extend(holes.flat_map(words).map(str::to_owned));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
    names
}

#[test]
fn a_constant_is_named_by_code_and_not_by_a_comment_or_a_message() {
    let code = "\u{feff}//! Change TINT.\r\nuse sky::{SIZE as N, r#type}; /* GLOW */\n\
                fn main() { println!(\"edit FOG: {GAIN:.DIGITS$}\", [0; sky::VALUE], SIZES); }";
    let project = test_kit::Project::new().file("main.rs", code);
    let all = ["TINT", "SIZE", "type", "GLOW", "FOG", "GAIN", "DIGITS", "value", "SIZ"];
    let named_in = |file| named(all.into_iter(), &[project.path(file)]).map(Vec::from_iter);
    assert_eq!(named_in("main.rs").unwrap(), ["DIGITS", "GAIN", "SIZE", "type", "value"]);
    assert_eq!(named_in("missing.rs"), None);
}
