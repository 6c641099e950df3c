//! Refuses an atomic operation on an array texture, whose layer naga's text writers drop or misplace.

use naga::Statement;

use crate::ir::{Program, Refusal};

pub fn refuse_layered_atomics(program: &mut Program) -> Result<(), Refusal> {
    let found = program
        .find_statement(|_, it| matches!(it, Statement::ImageAtomic { array_index: Some(_), .. }));
    Refusal::any(found, "atomics on an array texture cannot be written for this target")
        .map_err(|refusal| refusal.help("use a 3D texture, with the layer as its depth"))
}

#[test]
fn an_atomic_on_a_layer_is_refused() {
    let source = "@group(0) @binding(0) var t: texture_storage_2d_array<r32uint, atomic>;
        fn f() { textureAtomicAdd(t, vec2(0), 1, 2u); }";
    let apply = |source: &str| crate::ir::edit::apply(&[refuse_layered_atomics], source);
    assert!(
        apply(source).is_err() && apply(&source.replace("_array", "").replace(" 1,", "")).is_ok()
    );
}
