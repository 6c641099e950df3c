//! The tokens that GLSL and HLSL share with C.

use std::ops::Range;
use std::rc::Rc;

use super::clean::string_length;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: Rc<str>,
    /// Where the user wrote it. For the body of a macro, that is where the macro is used.
    pub span: Range<usize>,
    /// The whole use of the outermost macro that gave it, or else its `span`.
    pub site: Range<usize>,
    /// It names a macro, but came out of that macro and so stays as it is.
    pub is_final: bool,
    /// It came from a macro of which only the compiler knows which definition holds.
    pub is_doubtful: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.into(), is_final: false, ..self.clone() }
    }
}

/// The tokens of `text`, which has no comments and stands at `offset`.
pub fn tokens(text: &str, offset: usize) -> impl Iterator<Item = Token> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_ascii_start();
        let start = text.len() - rest.len();
        at = start + token_length(rest)?;
        let span = offset + start..offset + at;
        Some(Token {
            text: text[start..at].into(),
            site: span.clone(),
            span,
            is_final: false,
            is_doubtful: false,
        })
    })
}

fn token_length(text: &str) -> Option<usize> {
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80;
    let bytes = text.as_bytes();
    Some(match *bytes {
        [] => return None,
        [b'"', ..] => string_length(text),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let continues = |pair: &[u8]| {
                in_word(pair[1]) || matches!(pair, [_, b'.'] | [b'e' | b'E', b'+' | b'-'])
            };
            1 + bytes.windows(2).take_while(|pair| continues(pair)).count()
        }
        [first, ..] if in_word(first) => bytes.iter().take_while(|byte| in_word(**byte)).count(),
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
        [first, second, ..] if first == second && b"#:<>&|^+-=".contains(&first) => 2,
        [first, b'=', ..] if b"!<>+-*/%&|^".contains(&first) => 2,
        _ => 1,
    })
}

/// Text that gives the same tokens.
pub fn spell(tokens: &[Token]) -> String {
    let is_tight = |token: &Token| matches!(&*token.text, "(" | ")" | "[" | "]" | "::");
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_glued = index == 0
            || matches!(&*token.text, "," | ";")
            || (is_tight(token) && !tokens[index - 1].is(":"))
            || matches!(&*tokens[index - 1].text, "(" | "[" | "::");
        if !is_glued {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
