//! Refuses a barrier that only orders memory, for a language whose barriers also wait. Where some
//! invocations do not reach it, waiting would never end.

use naga::Statement;

use crate::ir::{Program, Refusal};

pub fn refuse_memory_barriers(program: &mut Program) -> Result<(), Refusal> {
    let found = program.find_statement(|_, it| matches!(it, Statement::MemoryBarrier(_)));
    Refusal::any(
        found,
        "this target has no memory barrier that does not also wait for the workgroup",
    )
    .map_err(|refusal| refusal.help("put `barrier()` beside it, or use a barrier `WithGroupSync`"))
}

#[test]
fn only_a_barrier_that_does_not_wait_is_refused() {
    let mut module = naga::front::wgsl::parse_str("fn f() { storageBarrier(); }").unwrap();
    assert!(crate::ir::edit::apply_to(&[refuse_memory_barriers], &module).is_ok());
    let (_, function) = module.functions.iter_mut().next().unwrap();
    function.body[0] = Statement::MemoryBarrier(naga::Barrier::STORAGE);
    assert!(crate::ir::edit::apply_to(&[refuse_memory_barriers], &module).is_err());
}
