//! A stage or a type that a target lacks costs the shader no more than itself.

use shader_build::{Stage, Target};
use test_kit::{Built, Project, validate};

#[track_caller]
fn stages(built: &Built, target: Target) -> Vec<Stage> {
    let artifacts = built.artifacts("a", target);
    artifacts.iter().for_each(|artifact| validate(artifact).unwrap());
    artifacts.iter().flat_map(|it| &it.usage.entry_points).map(|it| it.stage).collect()
}

#[test]
#[ignore = "needs glslang, SPIRV-Tools and clang"]
fn a_geometry_stage_is_left_out_where_it_cannot_be_written() {
    let geometry = "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() { EmitVertex(); }";
    let project = Project::new()
        .settings("targets = ['spirv', 'spirv-wgpu', 'msl']")
        .file("shaders/a.geom", geometry);
    assert_eq!(project.build().errors().len(), 2, "with nothing else to write, it is an error");

    project.file("shaders/a.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }");
    for built in [project.build().assert_ok(), project.build().assert_ok()] {
        assert_eq!(stages(&built, Target::Spirv), [Stage::Vertex, Stage::Geometry]);
        for target in [Target::SpirvWgpu, Target::Msl] {
            assert_eq!(stages(&built, target), [Stage::Vertex]);
            assert!(built.rendered().contains(&format!("`main` is left out of {target}")));
        }
    }
}

#[test]
#[ignore = "needs glslang"]
fn one_wgsl_file_keeps_its_other_entry_points() {
    let source = "enable wgpu_mesh_shader;
        var<task_payload> payload: u32;
        @task @payload(payload) @workgroup_size(1)
        fn launch() -> @builtin(mesh_task_size) vec3u { payload = 1u; return vec3u(1u); }
        @fragment fn shade() -> @location(0) vec4f { return vec4f(1.0); }";
    let project =
        Project::new().settings("targets = ['glsl-es', 'wgsl']").file("shaders/a.wgsl", source);
    let built = project.build().assert_ok();
    assert_eq!(stages(&built, Target::GlslEs), [Stage::Fragment]);
    assert_eq!(built.artifact("a", Target::Wgsl).usage.entry_points.len(), 2);
    assert_eq!(built.diagnostics[0].line, Some(4), "{}", built.rendered());
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn a_tensor_is_in_the_artifact_and_not_in_the_bindings() {
    let source = "#version 460\n#extension GL_ARM_tensors : require
        layout(binding = 0) uniform tensorARM<float, 1> weights;
        layout(binding = 1) buffer Size { uint size; };
        void main() { size = tensorSizeARM(weights, 0); }";
    let built = Project::new().file("shaders/a.comp", source).bindings().assert_ok();
    assert_eq!(stages(&built, Target::Spirv), [Stage::Compute]);
    assert_eq!(
        Vec::from_iter(built.shader("a").interface.resources.iter().map(|it| it.binding)),
        [1]
    );
    assert!(built.rendered().contains("`weights` is an OpTypeTensorARM"), "{}", built.rendered());
}

#[test]
#[ignore = "needs glslang"]
fn a_struct_that_rust_cannot_lay_out_leaves_its_buffer_untyped() {
    let source =
        "#version 450\nlayout(binding = 0) buffer B { mat4 m; };\nvoid main() { m[0][0] = 1.0; }";
    let mut bytes =
        Project::new().file("shaders/a.comp", source).build().artifact("a", Target::Spirv).bytes();
    // `MatrixStride 16` becomes 18, which no whole number of floats fills.
    let stride = bytes.windows(8).position(|it| it == [7, 0, 0, 0, 16, 0, 0, 0]).unwrap();
    bytes[stride + 4] = 18;
    let built = Project::new().file("shaders/a.spv", bytes).bindings().assert_ok();
    assert!(built.rendered().contains("`B.m` has no Rust type"), "{}", built.rendered());
    let text = std::fs::read_to_string(built.out_dir.join("shader-build/shaders.rs")).unwrap();
    assert!(text.contains("BindStorageMut<E::Buffer, [u32]>") && !text.contains("struct B "));
}
