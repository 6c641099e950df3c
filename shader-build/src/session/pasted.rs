//! Characters that come with text from a web page, a chat or a terminal, and that look like others
//! or like nothing. A compiler's own message about one shows a line that seems right.

use crate::model::problem::Problem;
use crate::model::source::Reader;

/// Names the first such character on the line that `problem` blames, outside a comment.
pub fn explain(problem: Problem, reader: &Reader) -> Problem {
    let find = || {
        let (place, _) = problem.labels.first()?;
        let source = reader.bytes(&place.file).ok()??;
        let text = source.text();
        let start = text.get(..place.span.start)?.rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next()?;
        let code = line.split("//").next()?.split("/*").next()?;
        code.char_indices().find_map(|(at, found)| {
            let span = start + at..start + at + found.len_utf8();
            Some((found, describe(found)?, place.file.at(span)))
        })
    };
    let Some((found, (what, cure), place)) = find() else { return problem };
    let code = u32::from(found);
    problem.label(place, format!("this is {what} (U+{code:04X})")).help(cure)
}

/// What it is, and what to do about it.
fn describe(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => {
            ("a no-break or wide space", "put a plain space in its place")
        }
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
            ("an invisible character", "delete it")
        }
        '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}' => {
            ("a curly quote", "put a straight `\"` in its place")
        }
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a dash", "put `-` in its place"),
        '\u{ff01}'..='\u{ff5e}' => ("a full-width character", "put its ASCII form in its place"),
        '\u{fffd}' => ("a byte that is not UTF-8", "outside comments, write only ASCII"),
        other if other.is_control() && !other.is_whitespace() => {
            ("a control character", "delete it")
        }
        _ => return None,
    })
}
