//! hlsl sources.
use crate::problem::Problem;
use crate::unit::{Input, Unit};
pub fn compile(_input: &Input) -> Result<Unit, Vec<Problem>> {
    todo!()
}
pub fn has_entry_point(_input: &Input) -> Result<bool, Problem> {
    todo!()
}
