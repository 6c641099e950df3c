//! glslang's log, as problems at the user's lines.

use std::ops::Range;

use crate::front::compiled::Messages;
use crate::front::preprocess::{Snapshot, tokens};
use crate::model::problem::Problem;

/// What glslang adds after an error.
const ECHOES: [&str; 4] =
    ["compilation terminated", "No code generated", "missing #endif", "Linking "];

pub fn parse(log: &str, file: &str, source: &Snapshot) -> Messages {
    let mut messages = Messages::default();
    for line in log.lines() {
        let Some((level, text)) = line.split_once(": ") else { continue };
        let is_error = match level {
            "ERROR" | "INTERNAL ERROR" | "Missing functionality" | "error" => true,
            "WARNING" => false,
            _ => continue,
        };
        if !messages.errors.is_empty() && ECHOES.iter().any(|echo| text.contains(echo)) {
            continue;
        }
        let problem = match position(text, file) {
            Some((line, column, text)) => {
                let (word, message) = subject(text);
                source.problem(message, span(source, line, column, word))
            }
            None if level == "error" => {
                Problem::new(format!("glslang made invalid SPIR-V of it: {text}"))
            }
            None if text.starts_with("#version") => source.problem(text.trim(), source.line(1)),
            None => Problem::new(text.trim()),
        };
        messages.push(is_error, problem);
    }
    messages
}

/// Splits `shader.frag:4:26: text`, where the column may be missing.
fn position<'a>(text: &'a str, file: &str) -> Option<(usize, Option<usize>, &'a str)> {
    let (position, text) = text.strip_prefix(file).or(text.strip_prefix('0'))?.split_once(": ")?;
    let mut numbers = position.strip_prefix(':')?.split(':').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next().flatten(), text))
}

/// Splits `'word' : text`.
fn subject(text: &str) -> (&str, String) {
    let parts = text.strip_prefix('\'').and_then(|text| text.split_once("' : "));
    match parts.unwrap_or(("", text)) {
        ("", text) => ("", text.trim().to_owned()),
        (word, text) => (word, format!("`{word}`: {}", text.trim())),
    }
}

/// The column is where glslang noticed the fault, which may be well after the word that it names.
fn span(source: &Snapshot, line: usize, column: Option<usize>, word: &str) -> Range<usize> {
    let whole = source.line(line);
    let noticed = column.map(|column| source.token_at(line, column));
    let matches = || {
        tokens(&source.text[whole.clone()], whole.start).filter(|it| it.is(word)).map(|it| it.span)
    };
    let before = noticed
        .as_ref()
        .and_then(|noticed| matches().take_while(|it| it.start <= noticed.start).last());
    before.or(matches().next()).or(noticed).unwrap_or(whole.clone())
}
