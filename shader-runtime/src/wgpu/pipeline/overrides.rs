//! Finding out which overrides a text of WGSL declares.

/// Whether `wgsl` has `override key`, or `@id(key)` for a key that is a number.
pub(super) fn declares_override(wgsl: &str, key: &str) -> bool {
    let is_id = key.parse::<u32>().is_ok();
    let code = without_comments(wgsl);
    let is_separator = |c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '_');
    let words = || code.split(is_separator).filter(|word| !word.is_empty());
    if is_id {
        // An id may be any constant expression, which counts as a match.
        let ids = code.split('@').filter_map(|after| after.trim_start().strip_prefix("id"));
        let mut ids = ids.filter_map(|id| id.trim_start().strip_prefix('(')?.split(')').next());
        ids.any(|id| id.trim() == key || id.trim().parse::<u32>().is_err())
    } else {
        words().zip(words().skip(1)).any(|pair| pair == ("override", key))
    }
}

fn without_comments(wgsl: &str) -> String {
    let (mut code, mut rest, mut depth) = (String::new(), wgsl, 0_usize);
    while let Some(c) = rest.chars().next() {
        let (skipped, kept) = match rest.as_bytes() {
            [b'/', b'/', ..] if depth == 0 => (rest.find('\n').unwrap_or(rest.len()), ' '),
            [b'/', b'*', ..] => {
                depth += 1;
                (2, ' ')
            }
            [b'*', b'/', ..] if depth > 0 => {
                depth -= 1;
                (2, ' ')
            }
            _ => (c.len_utf8(), if depth > 0 { ' ' } else { c }),
        };
        code.push(kept);
        rest = &rest[skipped..];
    }
    code
}

#[cfg(test)]
mod tests {
    use super::declares_override;

    #[test]
    fn overrides_are_found_by_name_or_id_and_not_in_comments() {
        let wgsl = "override gain: f32;\n@id( 7 ) override b = 1;\n\
                    // override line\n/* /* */ override block @id(8) */ const gains = 2;";
        let found = |key| declares_override(wgsl, key);
        assert_eq!(["gain", "7"].map(found), [true; 2]);
        assert_eq!(["gains", "line", "block", "8"].map(found), [false; 4]);
    }
}
