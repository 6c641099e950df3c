//! What GLSL, HLSL, Slang and SPIR-V sources share: each becomes SPIR-V that another compiler wrote.
//!
//! That module is the `spirv` artifact. Types and layouts are reflected from it, and the other
//! targets are translated from it. It does not say where a name was written, so `declarations` reads
//! that much from the source, and `naming` puts the two together.

mod constants;
mod declarations;
mod draw_parameters;
mod messages;
mod naming;
mod parser;
mod part;
pub mod passes;
mod plan;
mod reach;
mod specialize;

pub use constants::constants;
pub use declarations::{Declarations, Function, Record, Variable, angle_step};
pub use draw_parameters::{
    DrawParameters, built_in_variable, counts_only_from_zero, names_start_of_draw,
};
pub use messages::{MAX_MESSAGES, MAX_NOTES, problems};
pub use naming::{Alias, Aliases, distinguish, is_comparison_sampler, name_declarations};
pub use part::{Code, CompiledPart, part_entry_point, unit};
pub use plan::Plan;
use specialize::specialize;

use crate::model::problem::Problem;
use crate::model::settings::Defines;
use crate::spirv::check;
use crate::spirv::module::{Defect, Module};
use crate::tools::Environment;

/// The module in `bytes`, with the defines' values in its specialization constants.
pub fn load(
    bytes: &[u8],
    defines: &Defines,
    unreadable: impl Fn(Defect) -> Problem,
) -> Result<Module, Problem> {
    let mut module = check::read(bytes).map_err(unreadable)?;
    module.edit(|module, edits| specialize(module, edits, defines))?;
    Ok(module)
}

/// A defect in what a compiler made of the user's source.
pub fn unusable(defect: Defect) -> Problem {
    Problem::new(format!("cannot use the compiled shader: {defect}"))
}

/// The oldest environment that a module evidently needs.
pub fn needed(bytes: &[u8]) -> Environment {
    let wanted = Some(rspirv::spirv::Capability::GroupNonUniform);
    let has_subgroups = Module::from_bytes(bytes).is_ok_and(|module| {
        module.declarations().iter().any(|it| it.capability() == wanted)
            || module.code().iter().any(|it| it.is_subgroup())
    });
    if has_subgroups { Environment::SUBGROUPS } else { Environment::OLDEST }
}
