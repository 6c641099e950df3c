//! Matches the patterns that the [editor](super::patch) describes, in text that is like C.

#[derive(Clone, Copy, PartialEq)]
enum Part<'p> {
    Fixed(&'p str),
    /// A word with this start.
    Word(&'p str),
    Run,
}

/// By byte. Whole texts are scanned with it, and a table is several times as fast as comparing.
const IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn is_word(c: char) -> bool {
    IS_WORD.get(c as usize) == Some(&true)
}

/// The longest word that the pattern spells out, which every match holds.
fn longest_word(pattern: &str) -> &str {
    let (mut longest, mut start) = (0..0, 0);
    for (at, byte) in pattern.bytes().enumerate() {
        if !IS_WORD[usize::from(byte)] {
            start = at + 1;
        } else if at - start >= longest.len() {
            longest = start..at + 1;
        }
    }
    &pattern[longest]
}

fn parse(pattern: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for chunk in pattern.split_whitespace() {
        for (index, run) in chunk.split("..").enumerate() {
            parts.extend((index > 0).then_some(Part::Run));
            for piece in run.split_inclusive('$') {
                let Some(piece) = piece.strip_suffix('$') else {
                    parts.push(Part::Fixed(piece));
                    continue;
                };
                let (fixed, start) = piece.split_at(piece.trim_end_matches(is_word).len());
                parts.extend([Part::Fixed(fixed), Part::Word(start)]);
            }
        }
    }
    parts.retain(|it| *it != Part::Fixed(""));
    parts
}

pub fn matches<'t, const N: usize>(text: &'t str, pattern: &str) -> Vec<[&'t str; N]> {
    let mut found = Vec::new();
    search(text, pattern, &mut |taken| {
        found.push(std::array::from_fn(|index| taken.get(index).copied().unwrap_or_default()));
    });
    found
}

/// Calls `found` with the whole of each match, and then what its parts took.
fn search<'t>(text: &'t str, pattern: &str, found: &mut dyn FnMut(&[&'t str])) {
    // Most searches find nothing, and `contains` is much the fastest way to tell.
    if !text.contains(longest_word(pattern)) {
        return;
    }
    let parts = parse(pattern);
    let takes_line = parts.first() == Some(&Part::Run);
    let parts = &parts[usize::from(takes_line)..];
    // Matching goes backwards from the anchor, which it cannot do over a run.
    let anchors = parts.iter().enumerate().map_while(|(index, part)| match *part {
        Part::Fixed(it) | Part::Word(it) => Some((index, it)),
        Part::Run => None,
    });
    let anchor =
        anchors.min_by_key(|(_, it)| usize::MAX - it.len()).filter(|(_, it)| text.contains(it));
    let Some((index, anchor)) = anchor else { return };
    let places = text.match_indices(anchor).filter(|(at, _)| !splits_word(text, *at));
    let matches = places.filter_map(|(at, _)| {
        let front =
            parts[..index].iter().rev().try_fold(&text[..at], |front, part| match *part {
                Part::Fixed(it) => front.trim_end().strip_suffix(it),
                _ => Some(front.trim_end().trim_end_matches(is_word)),
            })?;
        let mut taken = Vec::new();
        let (mut start, end) = (front.len(), follow(text, front.len(), parts, &mut taken)?);
        if takes_line {
            let line = front.rsplit('\n').next()?.trim_start();
            start -= line.len();
            taken.insert(0, line.trim_end());
        }
        taken.insert(0, &text[start..end]);
        Some(taken)
    });
    matches.for_each(|taken| found(&taken));
}

fn splits_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_word) && text[at..].starts_with(is_word)
}

/// Where `parts` end, if they match from `at`.
fn follow<'t>(
    text: &'t str,
    mut at: usize,
    parts: &[Part],
    taken: &mut Vec<&'t str>,
) -> Option<usize> {
    for (index, part) in parts.iter().enumerate() {
        let rest = text[at..].trim_start();
        let piece = match (*part, parts.get(index + 1)) {
            (Part::Run, None) => text[at..].lines().next().unwrap_or(rest).trim(),
            (Part::Run, Some(&next)) => {
                let in_braces = matches!(next, Part::Fixed(it) if it.starts_with('}'));
                let first = if let Part::Fixed(it) = next { it.bytes().next() } else { None };
                let is_next = |at| !splits_word(rest, at) && token(&rest[at..], next).is_some();
                let end = balanced(rest, |at, byte| {
                    first.is_none_or(|it| it == byte) && is_next(at) || !in_braces && byte == b';'
                });
                rest[..end].trim_end()
            }
            _ if splits_word(text, text.len() - rest.len()) => return None,
            _ => token(rest, *part)?,
        };
        at = piece.as_ptr().addr() - text.as_ptr().addr() + piece.len();
        taken.extend((!matches!(part, Part::Fixed(_))).then_some(piece));
    }
    Some(at)
}

/// The start of `text`, if that is `part`.
fn token<'t>(text: &'t str, part: Part) -> Option<&'t str> {
    let end = match part {
        Part::Fixed(it) if text.starts_with(it) && !splits_word(text, it.len()) => it.len(),
        Part::Word(it) if text.starts_with(it) => {
            text.len() - text.trim_start_matches(is_word).len()
        }
        _ => 0,
    };
    (end > 0).then(|| &text[..end])
}

/// The first place outside all brackets where `stops` holds, or where a bracket round `text` closes.
/// `stops` is given a place and the byte there.
fn balanced(text: &str, stops: impl Fn(usize, u8) -> bool) -> usize {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        if depth == 0 && text.is_char_boundary(at) && stops(at, byte) {
            return at;
        }
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => return at,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// The start of `text`, up to one of `stops` outside its own brackets or to the end of those round it.
pub fn operand_after<'t>(text: &'t str, stops: &[char]) -> &'t str {
    &text[..balanced(text, |at, _| text[at..].starts_with(stops))]
}

/// The end of `text`, from an open bracket, a comma, an assignment or a `return`.
pub fn operand_before(text: &str) -> &str {
    let mut depth = 0;
    let start = text.char_indices().rfind(|&(at, c)| {
        depth += i32::from(matches!(c, ')' | ']')) - i32::from(matches!(c, '(' | '['));
        let is_start = || [",", " =", " return"].iter().any(|it| text[..at].ends_with(it));
        depth < 0 || depth == 0 && c == ' ' && is_start()
    });
    &text[start.map_or(0, |(at, _)| at + 1)..]
}

/// The names and numbers of a text. A number has its point, its exponent and its suffix.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|it| IS_WORD[usize::from(*it)])?;
        at = start;
        loop {
            at += bytes[at..].iter().take_while(|it| IS_WORD[usize::from(**it)]).count();
            match bytes[at - 1..] {
                [_, b'.', b'0'..=b'9', ..] | [b'e', b'-', b'0'..=b'9', ..]
                    if bytes[start].is_ascii_digit() =>
                {
                    at += 1
                }
                _ => return Some(&text[start..at]),
            }
        }
    })
}

#[test]
fn patterns_match_whole_tokens_and_balanced_runs() {
    let text = "struct S {\n  a b;\n};\n  x = my.Load2(f(a, b), Load(c)) + reLoad(d); // e\n";
    let found = |pattern| matches::<3>(text, pattern);
    assert_eq!(found("struct $ {..}"), [["struct S {\n  a b;\n}", "S", "a b;"]]);
    assert_eq!(found("$.Load$(..,"), [["my.Load2(f(a, b),", "my", "Load2"]]);
    assert_eq!(found("Load(..)"), [["Load(c)", "c", ""]]);
    assert_eq!(
        found(".. = my .."),
        [[
            &text[text.find('x').unwrap()..text.len() - 1],
            "x",
            ".Load2(f(a, b), Load(c)) + reLoad(d); // e"
        ]]
    );
    for missing in ["Loa", "ruct $", "f(.. c", "x = .. e", "$ struct"] {
        assert!(found(missing).is_empty(), "{missing}");
    }
    assert!(words("f(1.0, 1e-7h, _e1.x-2)").eq(["f", "1.0", "1e-7h", "_e1", "x", "2"]));
}
