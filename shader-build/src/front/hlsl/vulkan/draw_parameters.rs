//! `SV_VertexID` and `SV_InstanceID` count from 0 in Direct3D, and in Vulkan from the draw's first
//! vertex and instance. DXC can subtract those, which Vulkan and wgpu have only as a feature, and
//! WGSL not at all.

use rspirv::spirv::{BuiltIn, Op};
use shader_runtime::Target;

use super::compiler::Compiler;
use crate::front::compiled::{Declarations, unusable};
use crate::front::preprocess::Snapshot;
use crate::model::interface::Interface;
use crate::model::needs::Feature;
use crate::model::problem::Problem;
use crate::spirv::check;
use crate::spirv::module::{Id, Instruction, Module};

/// What DXC subtracts, and the option that asks for it.
pub const OPTIONS: [(BuiltIn, &str); 2] = [
    (BuiltIn::BaseVertex, "-fvk-support-nonzero-base-vertex"),
    (BuiltIn::BaseInstance, "-fvk-support-nonzero-base-instance"),
];

/// Whether the source itself asks where a draw starts. It must then get the real value.
pub fn are_named(hlsl: &str) -> bool {
    let text = hlsl.to_lowercase();
    ["sv_startvertexlocation", "sv_startinstancelocation", "\"basevertex\"", "\"baseinstance\""]
        .iter()
        .any(|name| text.contains(name))
}

fn variable(module: &Module, wanted: BuiltIn) -> Option<Id> {
    let mut built_ins = module.all(Op::Decorate).filter_map(Instruction::built_in);
    built_ins.find(|(_, it)| *it == wanted).map(|((id, _), _)| id)
}

/// `bytes` are what DXC made of `source` with [`OPTIONS`]. Gives them, or a module that does not
/// need the feature for an input that is never read.
pub fn drop_unread(
    dxc: &mut Compiler,
    source: &Snapshot,
    bytes: Vec<u8>,
) -> Result<Vec<u8>, Vec<Problem>> {
    let module = check::read(&bytes).map_err(unusable)?;
    let is_unread = |variable| !module.all(Op::Load).any(|it| it.args[0] == variable);
    let unread = OPTIONS.iter().filter(|(it, _)| variable(&module, *it).is_some_and(is_unread));
    let unread: Vec<_> = unread.map(|(_, option)| *option).collect();
    unread.iter().for_each(|option| dxc.remove_option(option));
    if unread.is_empty() { Ok(bytes) } else { dxc.spirv(source, &[])? }
}

/// What the modules of one file read of their draw.
#[derive(Default)]
pub struct Uses {
    first_vertex: bool,
    draw_index: bool,
}

impl Uses {
    pub fn add(&mut self, module: &Module) {
        self.first_vertex |= variable(module, BuiltIn::BaseVertex).is_some();
        self.draw_index |= variable(module, BuiltIn::DrawIndex).is_some();
    }

    /// Asks wgpu for the feature only if SPIR-V passes through it, and warns of what WGSL assumes.
    pub fn settle(
        &self,
        interface: &mut Interface,
        source: &Declarations,
        targets: &[Target],
    ) -> Option<Problem> {
        if !self.draw_index && !targets.contains(&Target::SpirvWgpu) {
            interface.wgpu_features.remove(&Feature::ShaderDrawIndex);
        }
        let mut tokens = 0..source.flat.tokens.len();
        let semantic = tokens.find(|at| source.text(*at).eq_ignore_ascii_case("SV_VertexID"))?;
        (self.first_vertex && targets.contains(&Target::Wgsl)).then(|| {
            Problem::new("in `wgsl`, `SV_VertexID` counts from the draw's first vertex")
                .at(source.place(semantic))
                .note("in Direct3D it counts from 0, but WGSL cannot read the first vertex")
                .help("draw from vertex 0, with a base vertex of 0")
        })
    }
}
