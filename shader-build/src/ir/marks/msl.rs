//! Marks in Metal.

use naga::Module;

use super::returned::{self, Atomic};
use super::{Mark, edit_lines};

/// Metal cannot say this of one value. Its default is to reorder and to fuse.
const PRECISE: &str = "#pragma METAL fp math_mode(safe)\n#pragma METAL fp contract(off)\n";
const LAST_INCLUDE: &str = "#include <simd/simd.h>\n";

pub fn mend(text: &mut String, module: &Module) {
    if Mark::Precise.find(module).is_some() {
        *text = text.replacen(LAST_INCLUDE, &format!("{LAST_INCLUDE}{PRECISE}"), 1);
    }
    edit_lines(text, module, Mark::Cube, |line| {
        // A check of bounds asks for the number of layers.
        let line = retype(line, Mark::Cube, |it| it.replacen("2d_array", "cube", 1));
        let mut parts: Vec<&str> = line.split(".get_array_size()").collect();
        let last = parts.pop().unwrap_or_default();
        let mend = |part: &str| {
            let rest = part.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            match part[rest.len()..].contains(&Mark::Cube.written()) {
                true => format!("{rest}6u"),
                false => format!("{part}.get_array_size()"),
            }
        };
        parts.into_iter().map(mend).collect::<String>() + last
    });
    edit_lines(text, module, Mark::TexelBuffer, |line| {
        let buffer = |it: &str| it.replacen("1d", "_buffer", 1).replacen("::sample>", "::read>", 1);
        retype(line, Mark::TexelBuffer, buffer)
    });
    returned::join(text, module, ".atomic_", |Atomic { mark, head, operands, ty, result }| {
        let head = match mark {
            Mark::Exchanged => head.replacen(".atomic_fetch_add(", ".atomic_exchange(", 1),
            _ => head.to_owned(),
        };
        format!("{ty} {result} = {head}, {operands}).x;")
    });
}

/// Edits a line that declares a marked texture, from its type on. A parameter has its own line.
fn retype(line: &str, mark: Mark, edit: impl Fn(&str) -> String) -> String {
    let name = line.find(&mark.written()).unwrap_or(0);
    match line[..name].rfind("metal::texture") {
        Some(ty) => format!("{}{}", &line[..ty], edit(&line[ty..])),
        None => line.to_owned(),
    }
}
