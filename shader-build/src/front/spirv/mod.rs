//! spirv sources.
use crate::problem::Problem;
use crate::unit::{Input, Unit};
pub fn compile(_input: &Input) -> Result<Unit, Vec<Problem>> {
    todo!()
}
