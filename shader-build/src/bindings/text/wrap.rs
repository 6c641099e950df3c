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
        impl_head(out, line, indent);
    } else if let Some(at) = find_outside(line, " => ").filter(|_| !fits) {
        out.push_str(&line[..at]);
        out.push_str(" => {");
        new_line(out, indent + INDENT);
        out.push_str(line[at + " => ".len()..].trim_end_matches(','));
        new_line(out, indent);
        out.push('}');
    } else if line.ends_with('{') || words.starts_with("struct ") {
        out.push_str(line);
    } else {
        let body = line.trim_end_matches([';', ',']);
        let end = &line[body.len()..];
        let value = find_outside(body, " = ").map(|at| (at + 2, words.starts_with("type ")));
        let field = || find_outside(body, ": ").filter(|_| end == ",").map(|at| (at + 1, true));
        match value.or_else(field) {
            Some((at, is_type)) => {
                let right = Piece { text: &body[at + 1..], is_type };
                assignment(out, &body[..at], right, indent, end.len());
            }
            None => write(out, Piece { text: body, is_type: false }, indent, indent + end.len()),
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
    vertical(out, &split(&line[open + 1..close], true), indent);
    out.push_str(&line[close..]);
}

fn impl_head(out: &mut String, line: &str, indent: usize) {
    let (Some(space), Some(before_for)) = (find_outside(line, " "), find_outside(line, " for "))
    else {
        return out.push_str(line);
    };
    let (generics, name) = (&line[..space], &line[space + 1..before_for]);
    let subject = line[before_for + 1..].trim_end_matches(" {");
    let name_fits = indent + width(&line[..before_for]) <= MAX_WIDTH;
    // rustfmt forgets the indentation of the first line here.
    let used = if name_fits { width(&line[..before_for]) } else { indent + INDENT + width(name) };
    let subject_fits = used + width(subject) + "  {".len() <= MAX_WIDTH;
    out.push_str(generics);
    for (part, fits) in [(name, name_fits), (subject, subject_fits)] {
        if fits {
            out.push(' ')
        } else {
            new_line(out, indent + INDENT)
        }
        out.push_str(part);
    }
    if name_fits && subject_fits {
        out.push(' ')
    } else {
        new_line(out, indent)
    }
    out.push('{');
}

fn assignment(out: &mut String, left: &str, right: Piece, indent: usize, after: usize) {
    out.push_str(left);
    let beside = indent + width(left) + 1 + after;
    let below = indent + INDENT + after;
    let opens_better_below = || match List::parse(right) {
        Some(list) if beside + width(list.head) < MAX_WIDTH => {
            list.overflowing(indent, beside).is_none()
                && list.overflowing(indent + INDENT, below).is_some()
        }
        Some(_) => true,
        None => false,
    };
    if !is_one_line(right, beside) && (is_one_line(right, below) || opens_better_below()) {
        new_line(out, indent + INDENT);
        write(out, right, indent + INDENT, below);
    } else {
        out.push(' ');
        write(out, right, indent, beside);
    }
}

/// An expression or a type. A comma after the last item of `[…]` is legal only in the first.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    is_type: bool,
}

/// Writes `piece` on a line of which `taken` columns are otherwise in use.
fn write(out: &mut String, piece: Piece, indent: usize, taken: usize) {
    if is_one_line(piece, taken) {
        return out.push_str(piece.text);
    }
    if let Some((before, element, after)) = slice_or_array(piece) {
        out.push_str(before);
        write(out, element, indent, taken + before.len() + after.len());
        return out.push_str(after);
    }
    if is_chain(piece.text) {
        let mut link = String::new();
        new_line(&mut link, indent + INDENT);
        return out.push_str(&piece.text.replace('.', &format!("{link}.")));
    }
    let Some(list) = List::parse(piece) else { return out.push_str(piece.text) };
    out.push_str(list.head);
    out.push(list.open);
    if let Some(only) = list.overflowing(indent, taken) {
        let is_call = List::parse(only).is_some_and(|inner| inner.open == '(');
        let room = if is_call { MAX_WIDTH - LIST_WIDTH } else { 0 };
        write(out, only, indent, room.max(taken + width(list.head) + 2));
    } else if !piece.is_type && list.items.iter().all(|item| is_short(item.text)) {
        fill(out, &list.items, indent);
    } else {
        vertical(out, &list.items, indent);
    }
    out.push_str(&piece.text[piece.text.len() - 1..]);
}

fn vertical(out: &mut String, items: &[Piece], indent: usize) {
    let inner = indent + INDENT;
    for &item in items {
        new_line(out, inner);
        write(out, item, inner, inner + 1);
        out.push(',');
    }
    new_line(out, indent);
}

fn fill(out: &mut String, items: &[Piece], indent: usize) {
    let mut column = MAX_WIDTH;
    for Piece { text: item, .. } in items {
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

/// Whether it has the form `a.b.c()`.
fn is_chain(text: &str) -> bool {
    text.strip_suffix("()").is_some_and(|links| links.contains('.') && !links.contains(['(', ' ']))
}

fn is_short(item: &str) -> bool {
    item.len() <= SHORT_ITEM_WIDTH && !item.contains([':', '(', '['])
}

fn is_one_line(piece: Piece, taken: usize) -> bool {
    let is_near = piece.text.len() <= 4 * MAX_WIDTH;
    is_near && taken + width(piece.text) <= MAX_WIDTH && has_narrow_lists(piece)
}

fn has_narrow_lists(piece: Piece) -> bool {
    if piece.text.len() <= LIST_WIDTH && !piece.text.contains('{') {
        return true;
    }
    let Some(list) = List::parse(piece) else {
        let inner = slice_or_array(piece);
        return !is_chain(piece.text)
            && inner.is_none_or(|(_, element, _)| has_narrow_lists(element));
    };
    let limit = match (list.open, &list.items[..]) {
        ('{', _) => FIELDS_WIDTH,
        ('<', _) => MAX_WIDTH,
        (_, &[only]) if List::parse(only).is_none_or(|inner| inner.open != '(') => MAX_WIDTH,
        _ => LIST_WIDTH,
    };
    width(list.inside) <= limit && list.items.iter().all(|&item| has_narrow_lists(item))
}

/// The type `[element]` or `[element; length]`, cut before and after its element.
fn slice_or_array(Piece { text, is_type }: Piece<'_>) -> Option<(&str, Piece<'_>, &str)> {
    let start = outside(text.strip_suffix(']').filter(|_| is_type)?).last()? + 1;
    let end = find_outside(&text[start..], "; ").map_or(text.len() - 1, |at| start + at);
    Some((&text[..start], Piece { text: &text[start..end], is_type }, &text[end..]))
}

/// Text that ends in a bracketed list.
struct List<'a> {
    head: &'a str,
    open: char,
    inside: &'a str,
    items: Vec<Piece<'a>>,
}

impl<'a> List<'a> {
    fn parse(Piece { text, is_type }: Piece<'a>) -> Option<Self> {
        if !text.ends_with(if is_type { &[')', '>'][..] } else { &[')', ']', '}'] }) {
            return None;
        }
        let at = outside(text).last()?;
        let inside = text.get(at + 1..text.len() - 1)?.trim();
        let (open, items) = (char::from(text.as_bytes()[at]), split(inside, is_type));
        (!items.is_empty()).then(|| Self { head: &text[..at], open, inside, items })
    }

    /// Its only item, if that starts on the list's own first line, as in `f(&[`.
    fn overflowing(&self, indent: usize, taken: usize) -> Option<Piece<'a>> {
        let &[only] = &self.items[..] else { return None };
        let inner = List::parse(only)?;
        let head_fits = taken + width(self.head) + width(inner.head) + 3 <= MAX_WIDTH;
        let stays_whole = inner.items.len() == 1 && is_one_line(only, indent + INDENT + 1);
        let allows_it = !matches!(self.open, '{' | '<') && !self.inside.ends_with(',');
        (allows_it && head_fits && !stays_whole).then_some(only)
    }
}

fn split(inside: &str, is_type: bool) -> Vec<Piece<'_>> {
    let commas = outside(inside).filter(|&at| inside.as_bytes()[at] == b',');
    let mut start = 0;
    let items = commas.chain([inside.len()]).map(|end| {
        let text = inside[start..end].trim();
        start = end + 1;
        Piece { text, is_type }
    });
    items.filter(|item| !item.text.is_empty()).collect()
}

fn find_outside(text: &str, needle: &str) -> Option<usize> {
    outside(text).find(|&at| text.as_bytes()[at..].starts_with(needle.as_bytes()))
}

/// The places of the bytes that are in no string and no bracket, counting those that open one.
fn outside(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let next = |&at: &usize| Some(end_of_token(bytes, at)).filter(|&end| end < bytes.len());
    std::iter::successors((!bytes.is_empty()).then_some(0), next)
}

/// The place after the byte, string or bracketed group at `at`.
///
/// Nearly all of the bindings' text passes through here several times, in a build script that is
/// not optimised, so this is a bare loop.
fn end_of_token(bytes: &[u8], mut at: usize) -> usize {
    let (mut depth, mut in_string, end) = (0, false, bytes.len());
    while at < end {
        match bytes[at] {
            b'\\' => at += 1,
            b'"' => in_string = !in_string,
            b'(' | b'[' | b'{' | b'<' if !in_string => depth += 1,
            b')' | b']' | b'}' | b'>' if !in_string && depth > 0 => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 && !in_string {
            break;
        }
    }
    at
}

fn width(text: &str) -> usize {
    text.chars().count()
}

#[cfg(test)]
mod tests {
    use super::statement;

    #[test]
    fn a_slice_type_never_gains_a_comma() {
        let long = "a".repeat(100);
        for line in [format!("pub x: B<H, [{long}]>,"), format!("fn at(x: O<[{long}]>) {{")] {
            let mut out = String::new();
            statement(&mut out, &line, 0);
            assert!(out.contains('\n') && out.contains(&format!("[{long}]")), "{out}");
        }
    }
}
