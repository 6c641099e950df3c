//! The types of maths libraries as fields.

use conformance::rustc::Rustc;
use test_kit::Project;

const SHADER: &str = "
    struct Lamp { position: vec3f, radius: f32 }
    struct Rig { turn: mat3x3f, place: mat4x4f, joints: array<vec3f, 2>, axes: mat2x3f }
    @group(0) @binding(0) var<uniform> lamp: Lamp;
    @group(0) @binding(1) var<uniform> rig: Rig;
    @fragment fn main() {}";

#[test]
fn each_glam_and_any_other_library_fill_the_same_bytes() {
    let built = Project::new().file("shaders/lamps.wgsl", SHADER).bindings().assert_ok();
    Rustc::new().bindings(&built.out_dir).run(include_str!("programs/math.rs")).assert_ok();
}
