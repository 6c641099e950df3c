//! Stops requiring the extensions that a shader does not need. naga asks for some that are part of
//! GLSL ES 3.2, and for every subgroup extension if any is used.

use naga::GatherMode as Mode;
use naga::Statement::{
    self, SubgroupBallot, SubgroupBallotFindBit, SubgroupCollectiveOperation, SubgroupGather,
};
use naga::SubgroupOperation::{All, Any};

use crate::back::patch::{Outcome, Patch, count, find};
use crate::ir::Refusal;

const PART_OF_320: &[&str] = &[
    "GL_EXT_texture_cube_map_array",
    "GL_OES_sample_variables",
    "GL_OES_shader_image_atomic",
    "GL_OES_texture_storage_multisample_2d_array",
];

pub fn run(patch: &mut Patch) -> Outcome {
    for name in extensions(patch.text)? {
        let is_needless = match name.strip_prefix("GL_KHR_shader_subgroup_") {
            Some("basic") => false,
            Some(part) => {
                patch.program.find_statement(|_, it| subgroup_part(it) == Some(part)).is_none()
            }
            None => PART_OF_320.contains(&name) && count(patch.text, "#version 320") > 0,
        };
        if is_needless {
            patch.remove_lines(name);
        }
    }
    Ok(())
}

/// What follows `GL_KHR_shader_subgroup_` in the extension that has the statement.
fn subgroup_part(statement: &Statement) -> Option<&'static str> {
    Some(match statement {
        SubgroupCollectiveOperation { op: All | Any, .. } => "vote",
        SubgroupCollectiveOperation { .. } => "arithmetic",
        SubgroupBallot { .. } | SubgroupBallotFindBit { .. } => "ballot",
        SubgroupGather { mode, .. } => match mode {
            Mode::BroadcastFirst | Mode::Broadcast(_) => "ballot",
            Mode::Shuffle(_) | Mode::ShuffleXor(_) => "shuffle",
            Mode::ShuffleUp(_) | Mode::ShuffleDown(_) => "shuffle_relative",
            Mode::QuadBroadcast(_) | Mode::QuadSwap(_) => "quad",
        },
        _ => return None,
    })
}

/// The extensions that the text requires.
pub fn extensions(text: &str) -> Result<Vec<&str>, Refusal> {
    let found = find(text, "#extension $ : require").exactly(count(text, "#extension"))?;
    Ok(found.into_iter().map(|[_, name]| name).collect())
}

#[test]
fn what_is_used_and_not_in_the_version_stays() {
    let source =
        "@fragment fn main(@builtin(sample_index) i: u32) { let any = subgroupAny(i > 0); }";
    (crate::back::testing::Writer::Glsl.edit(run, source))
        .turns("GL_OES_sample_variables", "320 es #extension GL_KHR_shader_subgroup_basic")
        .turns("subgroup_quad", "subgroup_vote : require precision");
}
