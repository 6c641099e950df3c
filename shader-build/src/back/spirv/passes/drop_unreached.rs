//! Drops what no entry point reaches. naga writes it all, so it would ask things of the device, or
//! keep a discard that no pass has looked at.

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.prune()
}

#[test]
fn naga_declares_a_type_that_nothing_reaches() {
    let source = "fn unused(x: f32) {} @fragment fn f() {}";
    let floats = |source: &str| {
        crate::spirv::testing::from_wgsl(source).all(rspirv::spirv::Op::TypeFloat).count()
    };
    assert_eq!([source, &crate::ir::edit::apply(&[run], source).unwrap()].map(floats), [1, 0]);
}
