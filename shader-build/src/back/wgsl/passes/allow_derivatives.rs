//! GLSL and HLSL let a derivative stand in any control flow. naga does not say so, and a browser
//! would refuse it.

use crate::back::patch::{Outcome, Patch};

pub fn run(patch: &mut Patch) -> Outcome {
    if patch.module.entry_points.iter().any(|it| it.stage == naga::ShaderStage::Fragment) {
        patch.prepend(patch.text, "diagnostic(off, derivative_uniformity);\n");
    }
    Ok(())
}

#[test]
fn a_fragment_shader_says_so() {
    let edited = crate::back::testing::Writer::Wgsl.edit(run, "@fragment fn main() {}");
    edited.adds("diagnostic(off, derivative_uniformity); @fragment");
}
