//! A file without its comments, blank lines and line continuations.

/// Leads from the offsets of one text to those of the text that it was made from.
#[derive(Default)]
pub struct Shifts(Vec<(usize, usize)>);

impl Shifts {
    /// The text from `offset` on is a copy of that from `origin` on.
    pub fn push(&mut self, offset: usize, origin: usize) {
        if self.0.last().is_none_or(|(start, from)| from + (offset - start) != origin) {
            self.0.push((offset, origin));
        }
    }

    pub fn origin(&self, offset: usize) -> usize {
        let before = &self.0[..self.0.partition_point(|(start, _)| *start <= offset)];
        before.last().map_or(offset, |(start, from)| from + (offset - start))
    }
}

/// Every line of `text` ends in LF, and a space stands for each gap inside it.
#[derive(Default)]
pub struct Clean {
    pub text: String,
    pub shifts: Shifts,
}

/// The error is the offset of a comment that never ends.
pub fn clean(source: &str) -> Result<Clean, usize> {
    let mut clean = Clean::default();
    let (mut at, mut line_start) = (0, 0);
    let (mut is_line_empty, mut in_gap) = (true, false);
    while let Some(&byte) = source.as_bytes().get(at) {
        let rest = &source[at..];
        match byte {
            b'\n' | b'\r' => {
                if !is_line_empty {
                    clean.text.push('\n');
                }
                at += 1;
                (line_start, is_line_empty, in_gap) = (at, true, false);
            }
            b' ' | b'\t' | 0x0b | 0x0c => (at, in_gap) = (at + 1, true),
            b'\\' if continuation(rest).is_some() => at += continuation(rest).unwrap_or(1),
            b'/' if rest.starts_with("//") => at += line_length(rest),
            b'/' if rest.starts_with("/*") => {
                (at, in_gap) = (at + rest[2..].find("*/").ok_or(at)? + 4, true);
            }
            _ => {
                if is_line_empty {
                    let line = &source[line_start..at];
                    let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
                    clean.shifts.push(clean.text.len(), at - indent);
                    clean.text.push_str(&line[..indent]);
                } else if in_gap {
                    clean.text.push(' ');
                }
                let length = if byte == b'"' { string_length(rest) } else { word_length(rest) };
                clean.shifts.push(clean.text.len(), at);
                clean.text.push_str(&rest[..length]);
                (at, is_line_empty, in_gap) = (at + length, false, false);
            }
        }
    }
    if !is_line_empty {
        clean.text.push('\n');
    }
    Ok(clean)
}

/// The length of the backslash and line end that `text` starts with.
fn continuation(text: &str) -> Option<usize> {
    let rest = text[1..].trim_start_matches([' ', '\t']).strip_prefix('\n')?;
    Some(text.len() - rest.len())
}

fn line_length(text: &str) -> usize {
    let mut ends = text.match_indices(['\n', '\r']).map(|(end, _)| end);
    ends.find(|end| !text[..*end].ends_with('\\')).unwrap_or(text.len())
}

fn word_length(text: &str) -> usize {
    let ends = |byte| matches!(byte, b'\t'..=b'\r' | b' ' | b'\\' | b'/' | b'"');
    text.bytes().skip(1).position(ends).map_or(text.len(), |length| length + 1)
}

/// The length of the string that `text` starts with. One that is not closed ends with its line.
pub fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (index, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return index - usize::from(is_escaped),
            b'"' if !is_escaped => return index + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    text.len() - usize::from(is_escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_leave_no_trace() {
        let source = "// é \\\n still\n\n  a /* x\n y */ + \"//\"\\\n;b // z";
        let clean = clean(source).unwrap();
        assert_eq!(clean.text, "  a + \"//\";b\n");
        for wanted in ['a', '+', 'b'] {
            assert_eq!(
                Some(clean.shifts.origin(clean.text.find(wanted).unwrap())),
                source.find(wanted)
            );
        }
    }

    #[test]
    fn an_open_comment_is_found() {
        assert_eq!(clean("a /*/").err(), Some(2));
    }
}
