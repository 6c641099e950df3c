//! What to write in place of the standard WGSL that naga's parser refuses, and that is not restated.

use naga::front::wgsl::ParseError;

use super::linked::Index;
use crate::model::problem::Problem;

/// A piece of naga's message, and the way round.
const WAYS_ROUND: &[(&str, &str)] = &[
    ("array constructor exceeds", "split the array, or put its values in a buffer"),
    ("assignments to swizzles", "write `v.x = a.x; v.y = a.y;` for `v.xy = a;`"),
    (
        "builtin: `global_invocation_index`",
        "work it out from `global_invocation_id`, `num_workgroups` and the workgroup's size",
    ),
    ("builtin: `workgroup_index`", "work it out from `workgroup_id` and `num_workgroups`"),
    ("unknown language extension", "wgpu does not have it: remove it, and the code that needs it"),
    ("unknown enable-extension", "wgpu does not have it: remove it, and the code that needs it"),
    ("identifier: `bufferView`", "declare the buffer with the type that it is read as"),
    ("identifier: `buffer`", "declare the buffer with the type that it is read as"),
];

pub fn help(error: &ParseError) -> Option<&'static str> {
    let says = |piece| error.notes().chain([error.message()]).any(|it| it.contains(piece));
    WAYS_ROUND.iter().find(|(piece, _)| says(piece)).map(|(_, help)| *help)
}

/// Each valid constant is written out before naga sees it. So one that naga has no code to evaluate
/// is invalid, whatever naga says.
pub fn retell(error: &ParseError, index: &Index) -> Option<Problem> {
    let span = error.labels().next()?.0.to_range()?;
    let is_unevaluated = error.message().starts_with("Not implemented as constant")
        || error.notes().any(|it| it.contains("are not constant"));
    let code = index.linked.text.text.get(span.clone())?;
    let problem = match error.message() {
        "Cannot access at the index" => Problem::new("this index is out of range"),
        _ if !is_unevaluated => return None,
        _ if code.starts_with("frexp") || code.starts_with("modf") => {
            Problem::new("the result of `frexp` or `modf` cannot be kept whole here")
                .help("keep its members one by one, or make the call in a function")
        }
        _ => Problem::new("this constant has no value: it overflows, is no number, or has an argument out of range")
            .help("a constant must be finite; to have it computed at run time, pass a `var`"),
    };
    Some(problem.at(index.linked.locate(span)))
}
