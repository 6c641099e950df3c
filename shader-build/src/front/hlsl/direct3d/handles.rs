//! Which operations the code of a listing applies to each resource.
//!
//! DXIL has no loose handles: each one can be followed back to the call that made it.

use std::collections::{BTreeSet, HashMap};

use super::metadata::{number, symbol};

/// The ways in which a module names a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    /// Up to shader model 6.5: its class, and its number within that.
    Id(u32, u32),
    /// From then on: its class, its first register and its space.
    Register(u32, u32, u32),
    /// In a library.
    Symbol(&'a str),
}

/// The names of the operations, such as `sampleCmp`. Those of the whole module are under `None`.
pub fn operations(listing: &str) -> HashMap<Option<Key<'_>>, BTreeSet<&str>> {
    let (mut handles, mut found) = (HashMap::new(), HashMap::<_, BTreeSet<_>>::new());
    for line in listing.lines() {
        if line.starts_with("define ") {
            handles.clear();
        }
        let Some(line) = line.strip_prefix("  ") else { continue };
        let (result, value) =
            line.split_once(" = ").filter(|it| it.0.starts_with('%')).unwrap_or(("", line));
        let words =
            || value.split([' ', ',', '(', ')']).filter_map(|word| handles.get(word).copied());
        let call = value.split_once(" @dx.op.").or_else(|| value.split_once(" @\"dx.op."));
        let operation = call.and_then(|(_, call)| call.split(['.', '(']).next());
        let arguments = || {
            call.iter()
                .flat_map(|it| it.1.split(['(', ',', '{', '}']))
                .filter_map(|it| number(it.trim()))
        };
        let key = match operation {
            Some("createHandle") => match Vec::from_iter(arguments())[..] {
                [_, class, id, ..] => Some(Key::Id(class, id)),
                _ => None,
            },
            Some("createHandleFromBinding") => match Vec::from_iter(arguments())[..] {
                _ if value.contains("zeroinitializer") => Some(Key::Register(0, 0, 0)),
                [_, first, _, space, class, ..] => Some(Key::Register(class, first, space)),
                _ => None,
            },
            Some("annotateHandle" | "createHandleForLib") => words().next(),
            Some(operation) => {
                for key in words().map(Some).chain([None]) {
                    found.entry(key).or_default().insert(operation);
                }
                None
            }
            None if ["load ", "getelementptr ", "bitcast "]
                .iter()
                .any(|it| value.starts_with(it)) =>
            {
                symbol(value).map(Key::Symbol).or_else(|| words().next())
            }
            None => None,
        };
        handles.extend(key.map(|key| (result, key)));
    }
    found
}
