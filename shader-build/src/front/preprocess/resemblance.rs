//! What makes a GLSL or HLSL file look like a shader and not like a header.

use std::ops::Range;

use super::clean::clean;
use super::token::{Token, tokens};

/// The bytes of the first thing that only a shader has. A comment that never ends hides the rest,
/// and so counts too.
pub fn sign_of_a_shader(text: &str) -> Option<Range<usize>> {
    let clean = match clean(text) {
        Ok(clean) => clean,
        Err(comment) => return Some(comment..comment + 2),
    };
    let all: Vec<_> = tokens(&clean.text, 0).collect();
    let (mut braces, mut brackets) = (0, 0);
    for (index, token) in all.iter().enumerate() {
        braces += i32::from(token.is("{")) - i32::from(token.is("}"));
        brackets += i32::from(token.is("(")) - i32::from(token.is(")"));
        let is_sign = match &all[index..] {
            [bracket, name, open, ..] if bracket.is("[") && open.is("(") => {
                ["numthreads", "shader"].iter().any(|it| name.text.eq_ignore_ascii_case(it))
            }
            // A semantic on a result or on a parameter.
            [close, colon, name, body, ..] if close.is(")") && colon.is(":") => {
                name.is_name() && body.is("{")
            }
            [colon, name, ..] if colon.is(":") => brackets > 0 && is_system_value(name),
            [result, name, open, ..] => {
                braces == 0 && result.is_name() && is_main(&name.text) && open.is("(")
            }
            _ => false,
        };
        if is_sign {
            let Token { span, .. } = &all[index + if token.is(")") { 2 } else { 1 }];
            let start = clean.shifts.origin(span.start);
            return Some(start..start + span.len());
        }
    }
    None
}

fn is_system_value(name: &Token) -> bool {
    name.text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
}

/// `main`, and the likes of `PSMain`, `vs_main` and `MainCS`.
fn is_main(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "");
    let stage = name.strip_prefix("main").or(name.strip_suffix("main"));
    stage.is_some_and(|it| ["", "vs", "ps", "fs", "cs", "gs", "hs", "ds", "ms", "as"].contains(&it))
}
