//! Puts a fence before and after each change to a read-write texture. Without one, Metal may
//! reorder a thread's own reads and writes.

use std::collections::HashSet;
use std::fmt::Write;

const READ_AND_WRITTEN: &str = "metal::access::read_write>";

pub fn fence_textures(text: &mut String) {
    let names = text.match_indices(READ_AND_WRITTEN).map(|(at, found)| {
        identifier(text[at + found.len()..].trim_start_matches(['>', '*', ' ']))
    });
    let names: HashSet<_> = names.collect();
    if names.is_empty() {
        return;
    }
    let mut fenced = String::with_capacity(text.len());
    for line in text.lines() {
        let changed = receiver(line, ".write(").or_else(|| receiver(line, ".atomic_"));
        let fence = changed.filter(|it| names.contains(identifier(it))).map(|texture| {
            let indent = &line[..line.len() - line.trim_start().len()];
            match names.contains(texture) {
                true => format!("{indent}{texture}.fence();\n"),
                // An element of a binding array is constant, and `fence` is not.
                false => {
                    format!("{indent}{{ auto naga_texture = {texture}; naga_texture.fence(); }}\n")
                }
            }
        });
        let fence = fence.unwrap_or_default();
        _ = write!(fenced, "{fence}{line}\n{fence}");
    }
    *text = fenced;
}

/// The texture of a statement that calls `method`, and perhaps gives the result a name.
fn receiver<'a>(line: &'a str, method: &str) -> Option<&'a str> {
    let before = line.split_once(method)?.0;
    Some(before.split_once(" = ").map_or(before, |(_, value)| value).trim_start())
}

fn identifier(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())]
}

#[test]
fn only_a_texture_that_is_read_and_written_is_fenced() {
    let head = "  metal::texture2d<float, metal::access::read_write> both\n\
                , constant W<metal::texture2d<float, metal::access::read_write>>* many\n\
                , metal::texture2d<float, metal::access::write> out\n";
    let body = "both.write(v, p);\nfloat4 w = both.read(p);\nout.write(w, p);\nmany[i].inner.write(w, p);\n";
    let mut text = format!("{head}{body}");
    fence_textures(&mut text);
    let copied = "{ auto naga_texture = many[i].inner; naga_texture.fence(); }\n";
    let expected = format!(
        "both.fence();\nboth.write(v, p);\nboth.fence();\nfloat4 w = both.read(p);\nout.write(w, p);\n\
         {copied}many[i].inner.write(w, p);\n{copied}"
    );
    assert_eq!(text[head.len()..], expected);
}
