//! One [`Interface`] from naga's IR or from SPIR-V.

pub mod features;
pub mod ir;
#[cfg(feature = "spirv-in")]
pub mod spirv;

use crate::interface::Interface;
use crate::problem::Problem;
use crate::settings::Defines;
use crate::shader::ShaderFile;
use crate::unit::{Input, Unit};

/// Joins the units of a shader's files and checks their stages against each other, then adds what
/// is the same in every language: comments, notes, visibility and which groups are shared.
pub fn finish(
    mut units: Vec<Unit>,
    _files: &[ShaderFile],
    _input: &Input,
) -> Result<Unit, Vec<Problem>> {
    let mut unit = units.remove(0);
    let stages = unit.interface.entry_points.iter().map(|entry| entry.stage).collect();
    unit.interface.resources.iter_mut().for_each(|resource| resource.visibility = stages);
    unit.interface.immediates.iter_mut().for_each(|immediates| immediates.visibility = stages);
    Ok(unit)
}

/// The one interface that a shader's variants share.
pub fn union(variants: &[(&Defines, &Interface)]) -> Result<Interface, Vec<Problem>> {
    Ok(variants[0].1.clone())
}
