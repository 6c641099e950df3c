//! `SV_VertexID` and `SV_InstanceID` count from 0 in Direct3D, and in Vulkan from the draw's first
//! vertex and instance. DXC can subtract those, which Vulkan and wgpu have only as a feature, and
//! WGSL not at all.

use rspirv::spirv::{BuiltIn, Op};

use super::compiler::Compiler;
use crate::front::compiled::{built_in_variable, unusable};
use crate::front::preprocess::Snapshot;
use crate::model::problem::Problem;
use crate::spirv::check;

/// What DXC subtracts, and the option that asks for it.
pub const OPTIONS: [(BuiltIn, &str); 2] = [
    (BuiltIn::BaseVertex, "-fvk-support-nonzero-base-vertex"),
    (BuiltIn::BaseInstance, "-fvk-support-nonzero-base-instance"),
];

/// `bytes` are what DXC made of `source` with [`OPTIONS`]. Gives them, or a module that does not
/// need the feature for an input that is never read.
pub fn drop_unread(
    dxc: &mut Compiler,
    source: &Snapshot,
    bytes: Vec<u8>,
) -> Result<Vec<u8>, Vec<Problem>> {
    let module = check::read(&bytes).map_err(unusable)?;
    let is_unread = |variable| !module.all(Op::Load).any(|it| it.args[0] == variable);
    let unread =
        OPTIONS.iter().filter(|(it, _)| built_in_variable(&module, *it).is_some_and(is_unread));
    let unread: Vec<_> = unread.map(|(_, option)| *option).collect();
    unread.iter().for_each(|option| dxc.remove_option(option));
    if unread.is_empty() { Ok(bytes) } else { dxc.spirv(source, &[])? }
}
