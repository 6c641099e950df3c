//! A shader's comment as Markdown that means nothing but its text: no doctest, link or HTML.

/// Whether rustc refuses `c` in a comment, or a reader could not see it.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn inert(comment: &str) -> String {
    let mut text = String::new();
    for line in comment.trim().lines() {
        // Indentation would start a code block.
        let line = line.replace(is_invisible, " ");
        let line = line.trim();
        let marker = block_marker(line);
        // What was a list item still starts a line of its own.
        if (marker.is_some() || line.is_empty()) && !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        if !line.is_empty() {
            escape(&mut text, line, marker);
            text.push('\n');
        }
    }
    text.truncate(text.trim_end().len());
    text
}

/// The place of the character that would make `line` a list item, a heading or a rule.
fn block_marker(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] =
        if rest.len() < line.len() { &['.', ')'] } else { &['-', '+', '=', '*'] };
    rest.starts_with(markers).then_some(line.len() - rest.len())
}

fn escape(text: &mut String, line: &str, marker: Option<usize>) {
    // Inline code is harmless where its ticks are single and pair up within the line.
    let keeps_code = !line.contains("``") && line.matches('`').count().is_multiple_of(2);
    let mut in_code = false;
    for (index, c) in line.char_indices() {
        let within_word = || {
            line[..index].ends_with(char::is_alphanumeric)
                && line[index + 1..].starts_with(char::is_alphanumeric)
        };
        let is_markup = match c {
            '`' if keeps_code => {
                in_code = !in_code;
                false
            }
            '_' => !within_word(),
            // Rustdoc warns of a bare address.
            ':' => line[index..].starts_with("://"),
            '`' | '\\' | '*' | '[' | ']' | '<' | '>' | '#' | '~' | '|' | '&' => true,
            _ => marker == Some(index),
        };
        if is_markup && !in_code {
            text.push('\\');
        }
        text.push(c);
    }
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn markup_becomes_text() {
        for (comment, expected) in [
            ("The `base_color`, in sRGB.", "The `base_color`, in sRGB."),
            ("```\npanic!()\n```", "\\`\\`\\`\npanic!()\n\\`\\`\\`"),
            ("~~~\nx", "\\~\\~\\~\nx"),
            ("a\n\n\n      panic!()", "a\n\npanic!()"),
            ("in [0, 1] as <b>", "in \\[0, 1\\] as \\<b\\>"),
            ("kinds:\n- one\n2. two", "kinds:\n\n\\- one\n\n2\\. two"),
            ("a\rb\u{202e}c\td", "a b c d"),
        ] {
            assert_eq!(inert(comment), expected);
        }
    }
}
