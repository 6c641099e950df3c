//! Joins a texel atomic and the marked call after it into one statement with a result.

use naga::Module;

use super::Mark;

/// The parts of the two statements.
pub struct Atomic<'a> {
    pub mark: Mark,
    /// The atomic, up to the comma before its operand. An exchange is written as an addition.
    pub head: &'a str,
    pub operands: &'a str,
    pub ty: &'a str,
    pub result: &'a str,
}

/// Every line of an atomic holds `sign`.
pub fn join(text: &mut String, module: &Module, sign: &str, write: fn(Atomic) -> String) {
    for mark in [Mark::Returned, Mark::Exchanged, Mark::Compared] {
        if mark.find(module).is_none() {
            continue;
        }
        let written = mark.written();
        let mut joined: Vec<String> = Vec::new();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if !line.contains(&written) {
                joined.push(line.to_owned());
            } else if !line.starts_with(' ') {
                // The marked function's own definition.
                lines.find(|line| *line == "}");
                lines.next();
            } else if let Some(atomic) = joined.iter_mut().rfind(|it| it.contains(sign)) {
                let indent = &line[..line.len() - line.trim_start().len()];
                let statement = parse(mark, atomic, line).map(write);
                *atomic = statement.map_or_else(|| line.to_owned(), |it| format!("{indent}{it}"));
            }
        }
        *text = joined.join("\n") + "\n";
    }
}

fn parse<'a>(mark: Mark, atomic: &'a str, call: &'a str) -> Option<Atomic<'a>> {
    let (declaration, call) = call.split_once(" = ")?;
    let mut words = declaration.rsplit(' ');
    Some(Atomic {
        mark,
        head: atomic.trim_start().rsplit_once(',')?.0,
        operands: call.split_once('(')?.1.strip_suffix(");")?,
        result: words.next()?,
        ty: words.next()?,
    })
}
