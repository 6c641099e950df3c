//! HLSL and DXIL.

use shader_runtime::Target;

use super::{Job, Output};
use crate::problem::Problem;
use crate::unit::Unit;

pub fn write(_target: Target, _unit: &Unit, _job: &Job) -> Result<Vec<Output>, Problem> {
    Err(Problem::new("this release cannot write that target"))
}
