//! Where rustfmt, with its default settings, breaks the few shapes of line that we write.

use super::INDENT;

pub const MAX_WIDTH: usize = 100;
/// The most that the items of a call, tuple or array take on one line.
const LIST_WIDTH: usize = 60;
/// The same for the fields of a struct literal.
const FIELDS_WIDTH: usize = 18;
/// Simple items up to this width fill their lines.
const SHORT_ITEM_WIDTH: usize = 10;

pub fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}

fn new_line(out: &mut String, indent: usize) {
    out.push('\n');
    pad(out, indent);
}

/// Writes `line`, whose indentation is already in `out`.
pub fn statement(out: &mut String, line: &str, indent: usize) {
    let fits = indent + width(line) <= MAX_WIDTH;
    if fits && line.len() <= LIST_WIDTH && !line.contains("{ ") {
        return out.push_str(line);
    }
    let words = line.trim_start_matches("pub ").trim_start_matches("const ");
    if line.starts_with('#') || words.starts_with("use ") {
        out.push_str(line);
    } else if words.starts_with("fn ") {
        signature(out, line, indent, fits);
    } else if line.starts_with("impl") {
        impl_head(out, line, indent, fits);
    } else if line.ends_with('{') {
        out.push_str(line);
    } else {
        let body = line.trim_end_matches([';', ',']);
        let end = &line[body.len()..];
        let field = || find_outside(body, ": ").filter(|_| end == ",").map(|at| at + 1);
        match find_outside(body, " = ").map(|at| at + 2).or_else(field) {
            Some(at) => assignment(out, &body[..at], &body[at + 1..], indent, end.len()),
            None => expression(out, body, indent, indent + end.len()),
        }
        out.push_str(end);
    }
}

fn signature(out: &mut String, line: &str, indent: usize, fits: bool) {
    let open = line.find('(').unwrap_or(0);
    let close = outside(&line[open..]).nth(1).map_or(line.len(), |after| open + after) - 1;
    if fits || close == open + 1 {
        return out.push_str(line);
    }
    out.push_str(&line[..=open]);
    vertical(out, &split(&line[open + 1..close]), indent);
    out.push_str(&line[close..]);
}

fn impl_head(out: &mut String, line: &str, indent: usize, fits: bool) {
    // rustfmt leaves the indentation out of the width of what comes before `for`.
    let Some(at) = find_outside(line, " for ").filter(|_| !fits) else {
        return out.push_str(line);
    };
    out.push_str(&line[..at]);
    new_line(out, indent + INDENT);
    out.push_str(line[at + 1..].trim_end_matches(" {"));
    new_line(out, indent);
    out.push('{');
}

fn assignment(out: &mut String, left: &str, right: &str, indent: usize, after: usize) {
    out.push_str(left);
    let beside = indent + width(left) + 1 + after;
    let below = indent + INDENT + after;
    let head_fits = beside + List::parse(right).map_or(0, |list| width(list.head)) < MAX_WIDTH;
    if !is_one_line(right, beside) && (is_one_line(right, below) || !head_fits) {
        new_line(out, indent + INDENT);
        expression(out, right, indent + INDENT, below);
    } else {
        out.push(' ');
        expression(out, right, indent, beside);
    }
}

/// Writes an expression or a type on a line of which `taken` columns are otherwise in use.
fn expression(out: &mut String, text: &str, indent: usize, taken: usize) {
    if is_one_line(text, taken) {
        return out.push_str(text);
    }
    if let Some((before, element, after)) = array_type(text) {
        out.push_str(before);
        expression(out, element, indent, taken + before.len() + after.len());
        return out.push_str(after);
    }
    let Some(list) = List::parse(text) else { return out.push_str(text) };
    out.push_str(list.head);
    out.push(list.open);
    match list.items[..] {
        [only] if list.lets_overflow(only, indent, taken) => {
            let inner = List::parse(only).filter(|inner| inner.open == '(');
            let room = if inner.is_some() { MAX_WIDTH - LIST_WIDTH } else { 0 };
            expression(out, only, indent, room.max(taken + width(list.head) + 2));
        }
        [_, _, ..] if list.open != '<' && list.items.iter().all(|item| is_short(item)) => {
            fill(out, &list.items, indent);
        }
        _ => vertical(out, &list.items, indent),
    }
    out.push_str(&text[text.len() - 1..]);
}

fn vertical(out: &mut String, items: &[&str], indent: usize) {
    let inner = indent + INDENT;
    for item in items {
        new_line(out, inner);
        expression(out, item, inner, inner + 1);
        out.push_str(if item.starts_with("..") { "" } else { "," });
    }
    new_line(out, indent);
}

fn fill(out: &mut String, items: &[&str], indent: usize) {
    let mut column = MAX_WIDTH;
    for item in items {
        if column + width(item) + 2 >= MAX_WIDTH {
            new_line(out, indent + INDENT);
            column = indent + INDENT;
        } else {
            out.push(' ');
            column += 1;
        }
        out.push_str(item);
        out.push(',');
        column += width(item) + 1;
    }
    new_line(out, indent);
}

fn is_short(item: &str) -> bool {
    item.len() <= SHORT_ITEM_WIDTH && !item.contains([':', '(', '['])
}

fn is_one_line(text: &str, taken: usize) -> bool {
    text.len() <= 4 * MAX_WIDTH && taken + width(text) <= MAX_WIDTH && has_narrow_lists(text)
}

fn has_narrow_lists(text: &str) -> bool {
    let Some(list) = List::parse(text) else {
        return array_type(text).is_none_or(|(_, element, _)| has_narrow_lists(element));
    };
    let limit = match (list.open, &list.items[..]) {
        ('{', _) => FIELDS_WIDTH,
        ('<', _) => MAX_WIDTH,
        (_, [only]) if List::parse(only).is_none_or(|inner| inner.open != '(') => MAX_WIDTH,
        _ => LIST_WIDTH,
    };
    width(list.inside) <= limit && list.items.iter().all(|item| has_narrow_lists(item))
}

/// `[element; length]`, cut before and after its element.
fn array_type(text: &str) -> Option<(&str, &str, &str)> {
    let start = outside(text.strip_suffix(']')?).last()? + 1;
    let end = start + find_outside(&text[start..], "; ")?;
    Some((&text[..start], &text[start..end], &text[end..]))
}

/// Text that ends in a bracketed list.
struct List<'a> {
    head: &'a str,
    open: char,
    inside: &'a str,
    items: Vec<&'a str>,
}

impl<'a> List<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        if !text.ends_with([')', ']', '}', '>']) {
            return None;
        }
        let at = outside(text).last()?;
        let inside = text.get(at + 1..text.len() - 1)?.trim();
        let is_list = !inside.is_empty() && find_outside(inside, "; ").is_none();
        let open = char::from(text.as_bytes()[at]);
        is_list.then(|| Self { head: &text[..at], open, inside, items: split(inside) })
    }

    /// Whether its only item starts on its own first line, as in `f(&[`.
    fn lets_overflow(&self, only: &str, indent: usize, taken: usize) -> bool {
        let Some(inner) = List::parse(only) else { return false };
        let head_fits = taken + width(self.head) + width(inner.head) + 3 <= MAX_WIDTH;
        let stays_whole = inner.items.len() == 1 && is_one_line(only, indent + INDENT + 1);
        !matches!(self.open, '{' | '<') && !self.inside.ends_with(',') && head_fits && !stays_whole
    }
}

fn split(inside: &str) -> Vec<&str> {
    let commas = outside(inside).filter(|&at| inside.as_bytes()[at] == b',');
    let mut start = 0;
    let items = commas.chain([inside.len()]).map(|end| {
        let item = inside[start..end].trim();
        start = end + 1;
        item
    });
    items.filter(|item| !item.is_empty()).collect()
}

fn find_outside(text: &str, needle: &str) -> Option<usize> {
    outside(text).find(|&at| text.as_bytes()[at..].starts_with(needle.as_bytes()))
}

/// The places of the bytes that are in no string and no bracket, counting opening brackets.
fn outside(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    (0..bytes.len()).filter(move |&at| {
        let was_outside = depth == 0 && !in_string;
        match bytes[at] {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'>' if at > 0 && matches!(bytes[at - 1], b'-' | b'=') => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside
    })
}

fn width(text: &str) -> usize {
    text.chars().count()
}
