//! Writes what naga's IR cannot say: `precise`, coherent and cube images, and the result of an
//! atomic on a texel.

use naga::{GlobalVariable, Handle};

use crate::back::marked;
use crate::back::patch::{Outcome, Patch, find};
use crate::ir::marks::Mark;

/// `symbols` are the names that the writer gave to textures, which it takes from their bindings.
pub fn run(patch: &mut Patch, symbols: &[(Handle<GlobalVariable>, String)]) -> Outcome {
    marked::declare_precise(patch)?;
    for mark in [Mark::Coherent, Mark::Cube] {
        let images: Vec<_> = patch.program.marks.on(mark, &patch.module.global_variables).collect();
        if images.is_empty() {
            continue;
        }
        let is_marked = |name| symbols.iter().any(|it| it.1 == name && images.contains(&it.0));
        let found = find(patch.text, "uniform highp $ $;").only(|[_, _, name]| is_marked(name));
        for [all, ty, _] in found.exactly(images.len())? {
            match mark {
                Mark::Cube => patch.replace(ty, ty.replace("2DArray", "Cube")),
                _ => patch.prepend(all, "coherent "),
            }
        }
    }
    marked::join_texel_atomics(patch, ".. imageAtomic$(..);", |it| {
        let call = it.open_call("imageAtomicExchange", "imageAtomicCompSwap");
        format!("{} {} = {call});", it.ty, it.result)
    })
}

#[test]
fn each_is_written() {
    let edit = |it: &mut Patch| {
        let sky = it.global("Cube_sky").unwrap();
        run(it, &[(sky, "_group_0_binding_0_cs".to_owned())])
    };
    (crate::back::testing::Writer::Glsl.edit(edit, marked::KERNEL))
        .turns("{ float Precise_x", "{ precise float Precise_x")
        .turns(" image2DArray ", " imageCube ")
        .turns("Exchanged_texel", "= imageAtomicExchange(_group_0_binding_1_cs, ivec2(1), 7u);");
}
