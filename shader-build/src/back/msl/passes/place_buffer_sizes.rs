//! Puts each buffer's size at a stated word of the buffer of sizes. naga lists them in the order
//! of one module's variables, which differs between stages and variants.

use std::collections::BTreeMap;
use std::fmt::Write;

use naga::ResourceBinding;

use crate::back::patch::{Outcome, Patch, find, words};

/// A buffer with no `word` is unused.
pub fn run(patch: &mut Patch, word: impl Fn(ResourceBinding) -> Option<u32>) -> Outcome {
    let (types, globals) = (&patch.module.types, patch.module.global_variables.iter());
    let sized: Vec<_> =
        globals.filter(|it| types[it.1.ty].inner.needs_host_buffer_byte_size(types)).collect();
    if sized.is_empty() {
        return Ok(());
    }
    let [_, old] = find(patch.text, "struct _mslBufferSizes {..}").one()?;
    let mut members = BTreeMap::<u32, Vec<(&str, u32)>>::new();
    for ((handle, global), [all, name, length]) in
        sized.iter().zip(find(old, "uint size$ ..;").exactly(sized.len())?)
    {
        find::<0>(name, &format!("size{}", handle.index())).one()?;
        let length = words(length).find_map(|it| it.parse().ok()).unwrap_or(1);
        members.entry(global.binding.and_then(&word).unwrap_or(0)).or_default().push((all, length));
    }
    let (mut body, mut next) = (String::new(), 0);
    for (at, aliases) in members {
        if at > next {
            _ = writeln!(body, "    uint unused{next}[{}];", at - next);
        }
        next = at + aliases.iter().map(|(_, words)| *words).max().unwrap_or(1);
        _ = match aliases.into_iter().map(|(member, _)| member).collect::<Vec<_>>()[..] {
            [only] => writeln!(body, "    {only}"),
            ref several => writeln!(body, "    union {{ {} }};", several.join(" ")),
        };
    }
    patch.replace(old, body.trim());
    Ok(())
}

#[test]
fn sizes_move_to_their_words() {
    let source = "enable wgpu_binding_array; struct S { all: array<u32> }
        @group(0) @binding(5) var<storage> a: S;
        @group(0) @binding(1) var<storage> b: binding_array<S, 2>;
        @group(1) @binding(5) var<storage> c: S;";
    crate::back::testing::Writer::Msl.edit(|it| run(it, |it| Some(it.binding)), source).turns(
        "uint size0; uint size1[2]; uint size2;",
        "uint unused0[1]; uint size1[2]; uint unused3[2]; union { uint size0; uint size2; };",
    );
}
