//! The comments above a declaration, in any of the languages.
//!
//! A place covers only a name. The declaration's start is found by walking back from there to the
//! end of what comes before, which takes only brackets and punctuation.

use std::ops::Range;

pub struct Comments<'a> {
    pub text: &'a str,
    /// Comments and lines of the preprocessor, in order.
    spans: Vec<Range<usize>>,
}

impl<'a> Comments<'a> {
    /// Block comments nest in WGSL alone.
    pub fn new(text: &'a str, blocks_nest: bool) -> Self {
        let bytes = text.as_bytes();
        let mut spans = Vec::new();
        let mut at = 0;
        while at < bytes.len() {
            let end = match bytes[at] {
                b'/' if bytes.get(at + 1) == Some(&b'*') => {
                    block_length(&bytes[at..], blocks_nest).map_or(text.len(), |length| at + length)
                }
                b'/' if bytes.get(at + 1) != Some(&b'/') => at,
                b'/' | b'#' => text[at..].find('\n').map_or(text.len(), |length| at + length),
                _ => at,
            };
            if end > at {
                spans.push(at..end);
            }
            at = end.max(at + 1);
        }
        Self { text, spans }
    }

    pub fn all(&self) -> impl Iterator<Item = Range<usize>> {
        self.spans.iter().filter(|span| !self.is_directive(span)).cloned()
    }

    /// The lines of the preprocessor, each with its offset.
    pub fn directives(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let spans = self.spans.iter().filter(|span| self.is_directive(span));
        spans.map(|span| (span.start, &self.text[span.clone()]))
    }

    fn is_directive(&self, span: &Range<usize>) -> bool {
        self.text.as_bytes()[span.start] == b'#'
    }

    pub fn starts_its_line(&self, span: &Range<usize>) -> bool {
        let before = self.text[..span.start].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }

    /// The comments that start a line between the name at `name` and whatever precedes its
    /// declaration, from the top. Each comes with whether no blank line parts it from the name.
    pub fn above(&self, name: usize) -> Vec<(Range<usize>, bool)> {
        let bytes = self.text.as_bytes();
        let mut earlier = &self.spans[..self.spans.partition_point(|span| span.end <= name)];
        let mut found = Vec::new();
        let (mut at, mut line_ends) = (name.min(bytes.len()), 0);
        let (mut braces, mut brackets, mut angles) = (0u32, 0u32, 0u32);
        let (mut is_adjacent, mut is_at_name) = (true, true);
        while at > 0 {
            let is_outside = braces + brackets + angles == 0;
            if let Some((span, rest)) = earlier.split_last().filter(|last| last.0.end == at) {
                if self.is_directive(span) {
                    is_adjacent &= !is_outside;
                } else if is_outside && self.starts_its_line(span) {
                    found.push((span.clone(), is_adjacent));
                }
                (at, earlier, line_ends) = (span.start, rest, 0);
                continue;
            }
            at -= 1;
            match bytes[at] {
                b'\n' => {
                    line_ends += 1;
                    is_adjacent &= !is_outside || line_ends < 2;
                    continue;
                }
                b' ' | b'\t' | b'\r' => continue,
                // GLSL names a block after its members.
                b'}' if is_at_name || braces > 0 => braces += 1,
                b'{' if braces > 0 => braces -= 1,
                _ if braces > 0 => {}
                b';' | b'{' | b'}' => break,
                b')' | b']' => brackets += 1,
                b'(' | b'[' if brackets > 0 => brackets -= 1,
                _ if brackets > 0 => {}
                b'>' => angles += 1,
                b'<' => angles = angles.saturating_sub(1),
                b',' if angles > 0 => {}
                b',' | b'(' | b'[' => break,
                _ => {}
            }
            (line_ends, is_at_name) = (0, false);
        }
        found.reverse();
        found
    }

    /// The lines of a comment without their markers, each with its offset in the file.
    pub fn lines(&self, span: Range<usize>) -> impl Iterator<Item = (usize, &'a str)> {
        let comment = &self.text[span.clone()];
        let is_block = comment.starts_with("/*");
        let body = if is_block { comment[2..].trim_end_matches("*/") } else { &comment[2..] };
        let mut offset = span.start + 2;
        body.split('\n').map(move |line| {
            let rest = match is_block {
                true => line.trim_start().trim_start_matches('*'),
                false => line.trim_start_matches('/').trim_start_matches('!'),
            };
            let rest = rest.strip_prefix(' ').unwrap_or(rest);
            let start = offset + line.len() - rest.len();
            offset += line.len() + 1;
            (start, rest.trim_end())
        })
    }

    /// The code after `offset`, up to the end of the first statement or the start of its block.
    pub fn code_after(&self, mut offset: usize) -> String {
        let mut code = String::new();
        let later = &self.spans[self.spans.partition_point(|span| span.start < offset)..];
        let end = self.text.len()..self.text.len();
        for span in later.iter().chain([&end]) {
            let piece = &self.text[offset..span.start];
            let stop = piece.find([';', '{', '}']);
            code += &piece[..stop.unwrap_or(piece.len())];
            code.push(' ');
            if stop.is_some() {
                break;
            }
            offset = span.end;
        }
        code
    }
}

/// Of the block comment that `rest` starts with, unless it never ends.
pub fn block_length(rest: &[u8], blocks_nest: bool) -> Option<usize> {
    let (mut length, mut depth) = (2, 1);
    while depth > 0 {
        match rest[length..] {
            [] => return None,
            [b'/', b'*', ..] if blocks_nest => (length, depth) = (length + 2, depth + 1),
            [b'*', b'/', ..] => (length, depth) = (length + 2, depth - 1),
            _ => length += 1,
        }
    }
    Some(length)
}
