//! Taking names out of the `enable` directives at the head of a `wgsl` artifact.
//!
//! wgpu 31 refuses `f64` without `enable wgpu_f64;`, and wgpu 30 refuses that directive, so no one
//! text serves both. The names are overwritten with spaces, which a constant can do too.

/// An artifact that is built into a game, without these `names`.
pub const fn without<const N: usize>(mut wgsl: [u8; N], names: &[&str]) -> [u8; N] {
    remove(&mut wgsl, names);
    wgsl
}

/// `wgsl` is an artifact, so it has no comments. It may be in [pieces](crate::pieces).
pub const fn remove(mut wgsl: &mut [u8], names: &[&str]) {
    loop {
        let length = match &*wgsl {
            [b' ' | b'\r' | b'\n', ..] => 1,
            [b'#', ..] => length_through(wgsl, b'\n'),
            _ if is_among(wgsl, &["enable", "requires", "diagnostic"]) => {
                length_through(wgsl, b';')
            }
            _ => return,
        };
        let (item, rest) = wgsl.split_at_mut(length);
        if is_among(item, &["enable"]) {
            remove_from_directive(item, names);
        }
        wgsl = rest;
    }
}

const fn remove_from_directive(directive: &mut [u8], names: &[&str]) {
    let (mut list, mut is_needed) = (directive.split_at_mut("enable".len()).1, false);
    while !list.is_empty() {
        // A list may end in a comma, so a name goes with the one that follows it.
        let (item, rest) = list.split_at_mut(length_through(list, b','));
        if is_among(item.trim_ascii_start(), names) {
            let end = if let [.., b';'] = item { item.len() - 1 } else { item.len() };
            blank(item.split_at_mut(end).0);
        } else {
            is_needed |= !matches!(item.trim_ascii_start(), b";");
        }
        list = rest;
    }
    if !is_needed {
        blank(directive);
    }
}

/// Whether the word that `text` starts with is one of `words`.
const fn is_among(text: &[u8], mut words: &[&str]) -> bool {
    while let [word, others @ ..] = words {
        let (mut word, mut text) = (word.as_bytes(), text);
        while let ([wanted, word_rest @ ..], [found, text_rest @ ..]) = (word, text)
            && *wanted == *found
        {
            (word, text) = (word_rest, text_rest);
        }
        if word.is_empty() && matches!(text, [b' ' | b',' | b';' | b'(', ..]) {
            return true;
        }
        words = others;
    }
    false
}

/// Up to and with the first `end`, or else all of `text`.
const fn length_through(text: &[u8], end: u8) -> usize {
    let mut length = 1;
    while length < text.len() && text[length - 1] != end {
        length += 1;
    }
    length
}

const fn blank(mut text: &mut [u8]) {
    while let [first, rest @ ..] = text {
        *first = b' ';
        text = rest;
    }
}

#[cfg(test)]
mod tests {
    fn without_a_and_b(wgsl: &str) -> String {
        let mut bytes = wgsl.as_bytes().to_vec();
        super::remove(&mut bytes, &["a", "b"]);
        String::from_utf8(bytes).unwrap().replace(' ', "")
    }

    #[test]
    fn only_those_names_go_and_only_at_the_head() {
        for (before, after) in [
            ("enable a;\nenable f16;\nfn f() {}", "\nenablef16;\nfnf(){}"),
            ("enable a, ab, b;", "enableab,;"),
            ("enable a,b,;diagnostic(off,a);requires a;enable b;", "diagnostic(off,a);requiresa;"),
            ("#pieces 1\n#when 0=0\nenable b;\n", "#pieces1\n#when0=0\n\n"),
            ("const x = 1; enable a;", "constx=1;enablea;"),
            ("enable", "enable"),
            ("", ""),
        ] {
            assert_eq!(without_a_and_b(before), after);
        }
    }
}
