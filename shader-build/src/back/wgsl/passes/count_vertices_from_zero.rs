//! Direct3D's `SV_VertexID` and `SV_InstanceID` in WGSL, which cannot read where a draw starts.
//!
//! A shader that makes its own vertices is drawn from vertex 0 nearly always, so that is assumed,
//! and the front end warns of it. A first instance is common, so `SV_InstanceID` is refused.

use naga::{BuiltIn, Span};

use crate::ir::passes::zero_input;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let reads = |built_in| program.find_built_in(|it| it == built_in).is_some();
    if reads(BuiltIn::BaseInstance) {
        let reason = "`SV_InstanceID` counts from 0 in Direct3D, and WGSL can count only from the \
                      draw's first instance";
        let help = "take the instance's number from a vertex attribute, use Slang's \
                    `SV_VulkanInstanceID`, or build HLSL's `wgsl` apart from `hlsl` and `dxil`";
        return Err(Refusal::new(reason, Span::UNDEFINED).help(help));
    }
    zero_input(program, BuiltIn::BaseVertex)
}

#[test]
fn the_first_vertex_becomes_zero() {
    let source = "@vertex fn main(@location(0) first: u32, @builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4(f32(i - first));
    }";
    let mut module = naga::front::wgsl::parse_str(source).unwrap();
    module.entry_points[0].function.arguments[0].binding =
        Some(naga::Binding::BuiltIn(BuiltIn::BaseVertex));
    let text = crate::ir::edit::apply_to(&[run], &module).unwrap();
    assert!(
        text.contains("main(@builtin(vertex_index) i: u32)") && text.contains("(i - 0u)"),
        "{text}"
    );
}
