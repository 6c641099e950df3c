//! One [`Interface`](crate::model::interface::Interface) from naga's IR or from SPIR-V.
//!
//! `ir` and `spirv` say what a file declares. All the rest is the same in every language.

mod comments;
pub mod ir;
mod join;
pub mod merge;
mod notes;
mod sampling;
mod variants;
mod varyings;
mod visibility;

use shader_cache::Hasher;

pub use self::variants::union;
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;
use crate::unit::{Input, Unit};

/// Joins the units of a shader's files and checks their stages against each other, then adds what
/// is the same in every language: comments, notes, visibility and which groups are shared.
///
/// In `units`, the visibility of a resource is the stages that use it.
pub fn finish(units: Vec<Unit>, files: &[ShaderFile], input: &Input) -> Result<Unit, Vec<Problem>> {
    let mut units = units.into_iter();
    let mut unit = units.next().ok_or_else(|| Problem::new("the shader has no file"))?;
    let mut others: Vec<_> = units.collect();
    let is_wgsl = unit.parts.iter().all(|part| part.wgsl().is_some());

    // Before the join, which keeps one of the declarations of a binding.
    let interfaces = std::iter::once(&mut unit).chain(&mut others).map(|unit| &mut unit.interface);
    let (noted, mut problems) = notes::apply(interfaces, files, input, is_wgsl);
    for other in others {
        problems.extend(join::join(&mut unit.interface, other.interface));
        unit.parts.extend(other.parts);
        unit.warnings.extend(other.warnings);
        unit.fingerprint =
            Hasher::new("parts").field(unit.fingerprint).field(other.fingerprint).finish();
    }
    if problems.is_empty() {
        problems.extend(visibility::assign(&mut unit.interface, &noted, files, is_wgsl));
        problems.extend(varyings::check(&unit.interface, files, is_wgsl));
        sampling::settle_combined(&mut unit.interface);
        // Other languages make their IR once, and that must wait for the union of the variants.
        if is_wgsl || input.settings.variants.is_empty() {
            problems.extend(sampling::check(&mut unit));
        }
    }
    if problems.is_empty() {
        return Ok(unit);
    }
    for problem in &mut problems {
        let Some((place, _)) = problem.labels.first() else { continue };
        let mut chains = unit.parts.iter().map(|part| part.imported_by(place));
        problem.imported_by = chains.find(|chain| !chain.is_empty()).unwrap_or_default();
    }
    Err(problems)
}
