//! Puts a fence before and after each change to a read-write texture. naga writes none, and Metal
//! may then reorder a thread's own reads and writes.

use naga::{ImageClass, Statement, StorageAccess, TypeInner};

use crate::back::patch::{Outcome, Patch, find, words};

pub fn run(patch: &mut Patch) -> Outcome {
    let is_both = |ty: &TypeInner| {
        matches!(ty, TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }
            if access.contains(StorageAccess::LOAD | StorageAccess::STORE))
    };
    if patch.program.find_type(is_both).is_none() {
        return Ok(());
    }
    for (pattern, is_atomic) in [(".. .write(..);", false), (".. .atomic_$(..);", true)] {
        let changes = patch.program.count_statements(|scope, it| match *it {
            Statement::ImageStore { image, .. } => !is_atomic && is_both(scope.ty(image)),
            Statement::ImageAtomic { image, .. } => is_atomic && is_both(scope.ty(image)),
            _ => false,
        });
        let found = find(patch.text, pattern).only(|it| {
            words(it[1]).next().and_then(|name| patch.type_of(name)).is_some_and(is_both)
        });
        for [all, texture] in found.exactly(changes)? {
            let fence = match texture.contains('[') {
                // An element of a binding array is constant, and `fence` is not.
                true => format!("{{ auto naga_texture = {texture}; naga_texture.fence(); }}"),
                false => format!("{texture}.fence();"),
            };
            patch.replace(all, [&fence, all, &fence].join(&format!("\n{}", patch.indent(all))));
        }
    }
    Ok(())
}

#[test]
fn only_a_texture_that_is_read_and_written_is_fenced() {
    let source = "enable wgpu_binding_array; alias Both = texture_storage_1d<r32uint, read_write>;
        @group(0) @binding(0) var both: Both;
        @group(0) @binding(1) var many: binding_array<Both, 2>;
        @group(0) @binding(2) var once: texture_storage_1d<r32uint, write>;
        fn f(i: u32, v: vec4u) { textureStore(once, i, v); textureStore(many[i], i, v); textureStore(both, i, v); }";
    (crate::back::testing::Writer::Msl.edit(run, source).keeps("{ once.write("))
        .adds("both.fence(); both.write(v, uint(i)); both.fence();")
        .adds("naga_texture = many[i].inner; naga_texture.fence(); } many[i].inner.write(");
}
