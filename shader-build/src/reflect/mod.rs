//! Reflection: from compiled code to the one [`Interface`](crate::model::Interface) of a shader.
//!
//! A front end first says what one file declares, by `ir` for naga's IR or by the SPIR-V reader.
//! The rest is the same in every language, and is [`finish`]. It reads the comments above each
//! declaration, which give the docs, and notes for what a language cannot say, such as that a
//! buffer has a dynamic offset. It joins the stage files of one shader, checks the vertex stage
//! against the fragment stage, and decides which stages see each resource.
//!
//! An interface follows declarations, not uses. Commenting a line of a function out must change
//! neither the Rust bindings nor a layout, or it would break the game's build and hot reload.
//!
//! Each variant has an interface of its own. [`union_of_variants`] makes the one that holds them all, by
//! which the slots are numbered unless they declare one thing in different ways. Where targets read the source
//! differently, [`targets`] does the same for those.

pub mod comments;
pub mod ir;
mod join;
pub mod merge;
mod notes;
mod sampling;
pub mod targets;
mod variants;
mod varyings;
mod visibility;

use shader_cache::Hasher;

use self::notes::RuledOut;
pub use self::variants::union_of_variants;
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;
use crate::unit::{Input, Unit};

/// Joins the units of a shader's files and checks their stages against each other, then adds what
/// is the same in every language: comments, notes, visibility and which groups are shared.
///
/// In `units`, the visibility of a resource is the stages that use it. `is_translated` is whether
/// some target is written by this crate, and not by the language's reference compiler.
pub fn finish(
    mut units: Vec<Unit>,
    files: &[ShaderFile],
    input: &Input,
    is_translated: bool,
    ruled_out: RuledOut,
) -> Result<Unit, Vec<Problem>> {
    units.iter_mut().for_each(|unit| unit.warnings.append(&mut unit.interface.left_out));
    let mut units = units.into_iter();
    let mut unit = units.next().ok_or_else(|| Problem::new("the shader has no file"))?;
    let mut others: Vec<_> = units.collect();
    let is_wgsl = unit.parts.iter().all(|part| part.wgsl().is_some());

    // Before the join, which keeps one of the declarations of a binding.
    let interfaces = std::iter::once(&mut unit).chain(&mut others).map(|unit| &mut unit.interface);
    let (noted, mut problems) = notes::apply(interfaces, files, input, is_wgsl, ruled_out);
    for other in others {
        problems.extend(join::join(&mut unit.interface, other.interface));
        unit.parts.extend(other.parts);
        unit.warnings.extend(other.warnings);
        unit.fingerprint =
            Hasher::new("parts").field(unit.fingerprint).field(other.fingerprint).finish();
    }
    unit.interface.constants.retain(|it| !it.components.is_empty());
    if problems.is_empty() {
        problems.extend(visibility::assign(&mut unit.interface, &noted, files, is_wgsl));
        let unlinked = varyings::check(&unit.interface, files, is_wgsl);
        if is_translated {
            problems.extend(unlinked);
        } else {
            // Those compilers take each stage alone, and an engine may pair it with any other.
            unit.warnings.extend(unlinked.into_iter().map(varyings::tolerated));
        }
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
