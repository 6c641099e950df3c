//! In HLSL and Slang, `SV_VertexID` counts from 0, so their SPIR-V subtracts the draw's first vertex.
//! Vulkan and wgpu have that only as a feature, and WGSL not at all.

use rspirv::spirv::{BuiltIn, Decoration, Op};
use shader_runtime::Target;

use super::declarations::Declarations;
use crate::model::interface::Interface;
use crate::model::needs::Feature;
use crate::model::problem::Problem;
use crate::spirv::module::{Id, Instruction, Module};

/// Whether the source itself asks where a draw starts. It must then get the real value.
pub fn names_start_of_draw(source: &str) -> bool {
    let text = source.to_lowercase();
    ["sv_startvertexlocation", "sv_startinstancelocation", "\"basevertex\"", "\"baseinstance\""]
        .iter()
        .any(|name| text.contains(name))
}

pub fn built_in_variable(module: &Module, wanted: BuiltIn) -> Option<Id> {
    let mut built_ins = module.all(Op::Decorate).filter_map(Instruction::built_in);
    built_ins.find(|(_, it)| *it == wanted).map(|((id, _), _)| id)
}

/// Whether each read of a vertex's or an instance's number has the draw's first subtracted from it,
/// and the module reads neither that first for anything else nor the number of workgroups.
pub fn counts_only_from_zero(module: &Module) -> bool {
    use BuiltIn::{BaseInstance, BaseVertex, InstanceIndex, NumWorkgroups, VertexIndex};
    let built_in = |id: Id| BuiltIn::from_u32(module.decoration((id, None), Decoration::BuiltIn)?);
    let loaded = |id| built_in(module.get(id).ok().filter(|it| it.op == Op::Load)?.args[0]);
    let is_of_draw = |it| {
        matches!(it, Some(VertexIndex | BaseVertex | InstanceIndex | BaseInstance | NumWorkgroups))
    };
    module.code().iter().all(|it| match (it.op, &it.args[..]) {
        (Op::Load, _) => true,
        (Op::ISub, &[index, first])
            if [(VertexIndex, BaseVertex), (InstanceIndex, BaseInstance)]
                .iter()
                .any(|pair| loaded(index).zip(loaded(first)) == Some(*pair)) =>
        {
            true
        }
        _ => !it.ids().any(|id| is_of_draw(built_in(id).or_else(|| loaded(id)))),
    })
}

/// What the modules of one file read of their draw.
#[derive(Default)]
pub struct DrawParameters {
    first_vertex: bool,
    draw_index: bool,
}

impl DrawParameters {
    pub fn add(&mut self, module: &Module) {
        self.first_vertex |= built_in_variable(module, BuiltIn::BaseVertex).is_some();
        self.draw_index |= built_in_variable(module, BuiltIn::DrawIndex).is_some();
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
