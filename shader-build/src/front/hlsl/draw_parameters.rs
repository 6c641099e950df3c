//! What it costs that `SV_VertexID` counts from 0 as in Direct3D: the SPIR-V subtracts the draw's
//! first vertex, which wgpu has only as a feature, and WGSL not at all.

use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Op};
use shader_runtime::Target;

use crate::front::compiled::Declarations;
use crate::interface::Interface;
use crate::problem::Problem;
use crate::reflect::spirv::Module;

/// What the modules of one file read of their draw.
#[derive(Default)]
pub struct Uses {
    first_vertex: bool,
    draw_index: bool,
}

impl Uses {
    pub fn add(&mut self, module: &Module) {
        let has = |built_in| {
            module.all(Op::Decorate).any(|it| it.operands.contains(&Operand::BuiltIn(built_in)))
        };
        self.first_vertex |= has(BuiltIn::BaseVertex);
        self.draw_index |= has(BuiltIn::DrawIndex);
    }

    /// Asks wgpu for the feature only if SPIR-V passes through it, and warns of what WGSL assumes.
    pub fn settle(
        &self,
        interface: &mut Interface,
        source: &Declarations,
        targets: &[Target],
    ) -> Option<Problem> {
        if !self.draw_index && !targets.contains(&Target::SpirvWgpu) {
            interface.wgpu_features.retain(|feature| feature != "SHADER_DRAW_INDEX");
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
