//! Refuses an atomic operation on an array texture, whose layer naga's text writers drop or misplace.

use naga::Statement;

use crate::ir::{Program, Refusal};

pub fn refuse_layered_atomics(program: &mut Program) -> Result<(), Refusal> {
    let found = program
        .find_statement(|_, it| matches!(it, Statement::ImageAtomic { array_index: Some(_), .. }));
    Refusal::any(found, "atomics on an array texture cannot be written for this target")
        .map_err(|refusal| refusal.help("use a 3D texture, with the layer as its depth"))
}
