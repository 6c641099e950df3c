//! The `#[derive]` of a struct.

use crate::bindings::text::{Code, list};

const DERIVED: [&str; 4] = ["Clone", "Copy", "Debug", "PartialEq"];
/// What the runtime's macro implements.
const IMPLEMENTED: [&str; 3] = ["Default", "Pod", "Zeroable"];

fn last_segment(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path)
}

pub fn has_serde(extra: &[String]) -> bool {
    extra.iter().any(|path| matches!(last_segment(path), "Serialize" | "Deserialize"))
}

/// Derives what every struct has, and those of `extra` that it does not have anyway.
pub fn write(code: &mut Code, extra: &[String]) {
    let mut paths = DERIVED.to_vec();
    for path in extra {
        let name = last_segment(path);
        if !DERIVED.contains(&name) && !IMPLEMENTED.contains(&name) && !paths.contains(&&**path) {
            paths.push(path);
        }
    }
    code.line(format!("#[derive({})]", list(&paths)));
}
