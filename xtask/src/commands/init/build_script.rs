//! The edit to `build.rs`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const CALL: &str = "shader_build::compile();";
/// Cargo runs a script that names no inputs whenever any file of its package changes. Our call names
/// some, which would end that.
const KEEP_RERUNNING: &str = "shader_build::rerun_if_package_changes();";

/// Puts the call first in each `main`, where no early return can skip it.
pub fn add_call(script: &mut String) -> Result<(), String> {
    if script.trim().is_empty() {
        *script = format!("fn main() {{\n    {CALL}\n}}\n");
        return Ok(());
    }
    let by_hand =
        |reason: &str| format!("{reason}; add `{CALL}` to its `main`, and run `init` again");
    let tokens: TokenStream = script.parse().map_err(|_| by_hand("it is not valid Rust"))?;
    if names_our_crate(tokens.clone()) {
        return Ok(());
    }
    let names_inputs = has_rerun_line(tokens.clone());
    let starts = body_starts(tokens);
    if starts.is_empty() {
        return Err(by_hand("it has no `fn main`"));
    }
    for (start, is_empty) in starts.into_iter().rev() {
        let calls = if is_empty || names_inputs { &[CALL][..] } else { &[CALL, KEEP_RERUNNING] };
        let each_after = |gap: &str| calls.iter().flat_map(|call| [gap, call]).collect::<String>();
        let (line, below) = script[start..].split_once('\n').unwrap_or((&script[start..], ""));
        let (at, addition) = if line.trim().is_empty() || line.trim_start().starts_with("//") {
            let indent = &below[..below.len() - below.trim_start_matches([' ', '\t']).len()];
            let indent = if indent.is_empty() { "    " } else { indent };
            (start + line.len(), each_after(&format!("\n{indent}")))
        } else if line.starts_with('}') {
            (start, each_after("\n    ") + "\n")
        } else {
            (start, each_after(" "))
        };
        script.insert_str(at, &addition);
    }
    Ok(())
}

fn names_our_crate(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == "shader_build",
        TokenTree::Group(group) => names_our_crate(group.stream()),
        _ => false,
    })
}

fn has_rerun_line(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Literal(text) => text.to_string().contains(":rerun-if-"),
        // A doc comment is an attribute, and so a string too.
        TokenTree::Group(group) => {
            !group.stream().to_string().starts_with("doc =") && has_rerun_line(group.stream())
        }
        _ => false,
    })
}

/// The byte after the `{` of each top-level `fn main`, and after its inner attributes, with whether
/// its body is empty.
fn body_starts(tokens: TokenStream) -> Vec<(usize, bool)> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_main = |index: &usize| matches!(&tokens[*index..], [TokenTree::Ident(a), TokenTree::Ident(b), ..] if a == "fn" && b == "main");
    let body = |index: usize| {
        tokens[index..].iter().find_map(|token| match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
            _ => None,
        })
    };
    let start = |body: &proc_macro2::Group| {
        let inside: Vec<_> = body.stream().into_iter().collect();
        let attributes = inside
            .as_chunks()
            .0
            .iter()
            .take_while(|[hash, bang, _]| format!("{hash}{bang}") == "#!");
        let last = attributes.last().map_or(body.span_open(), |[_, _, attribute]| attribute.span());
        (last.byte_range().end, inside.is_empty())
    };
    (0..tokens.len()).filter(is_main).filter_map(body).map(start).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str) {
        let mut script = before.to_owned();
        for _ in 0..2 {
            add_call(&mut script).unwrap();
            assert_eq!(script, after.replace("CALL", CALL).replace("KEEP", KEEP_RERUNNING));
        }
    }

    #[test]
    fn the_call_goes_first_in_main() {
        check("", "fn main() {\n    CALL\n}\n");
        check("fn main() {}\n", "fn main() {\n    CALL\n}\n");
        check("fn main() { run() }", "fn main() { CALL KEEP run() }");
        check(
            "fn main() -> Result<(), E> { // é\n\tOk(())\n}",
            "fn main() -> Result<(), E> { // é\n\tCALL\n\tKEEP\n\tOk(())\n}",
        );
        check(
            "fn main() {\n  #![allow(x)]\n  run();\n}",
            "fn main() {\n  #![allow(x)]\n  CALL\n  KEEP\n  run();\n}",
        );
    }

    #[test]
    fn only_a_script_that_names_its_inputs_is_not_rerun_for_all() {
        let line = r#"println!("cargo::rerun-if-changed=a");"#;
        check(&format!("fn main() {{ {line} }}"), &format!("fn main() {{ CALL {line} }}"));
        for comment in ["//", "///", "//!"] {
            let script = format!("{comment} {line}\nfn main() {{ run() }}");
            check(&script, &script.replace("{ run", "{ CALL KEEP run"));
        }
    }

    #[test]
    fn comments_and_strings_are_not_code() {
        let decoys =
            "// fn main() { shader_build::compile() } é\nconst A: &str = \"fn main() {\";\n";
        check(&format!("{decoys}fn main() {{}}"), &format!("{decoys}fn main() {{\n    CALL\n}}"));
    }

    #[test]
    fn a_script_with_no_main_is_left_to_the_user() {
        assert!(
            add_call(&mut "include!(\"other.rs\");".to_owned())
                .unwrap_err()
                .contains("no `fn main`")
        );
    }
}
