//! Task and mesh shaders: their limits, and what rustc checks. The test `reload` draws with them.

use conformance::rustc::Mistake;

use crate::support::{INCLUDE, assert_clean, bindings, run, rustc};

const GRASS: &str = include_str!("../reload/programs/grass.wgsl");
const PAINT: &str = include_str!("../reload/programs/paint.wgsl");

#[test]
fn requirements_cover_shaders_past_the_recommended_limits() {
    let large = GRASS
        .replace("Corner, 3>", "Corner, 300>")
        .replace("Triangle, 1>", "Triangle, 400>")
        .replace("Payload { shade: f32", "Payload { shade: f32, more: array<f32, 5000>")
        .replace("@workgroup_size(1)", "@workgroup_size(130, 2)");
    let lines = GRASS
        .replace(
            "@builtin(triangle_indices) corners: vec3u",
            "@builtin(line_indices) corners: vec2u",
        )
        .replace("vec3u(0, 1, 2)", "vec2u(0, 1)");
    let files = [("large.wgsl", &*large), ("lines.wgsl", &lines), ("paint.wgsl", PAINT)];
    let built = bindings("", &files).assert_ok();
    assert_clean(&built, "");
    let printed = run(
        &built,
        r#"use shaders::{large, lines, paint};
        let it = large::REQUIREMENTS.limits(Default::default());
        print!("{:?}", [
            it.max_mesh_output_vertices, it.max_mesh_output_primitives, it.max_task_payload_size,
            it.max_mesh_invocations_per_workgroup, it.max_mesh_invocations_per_dimension,
            it.max_task_invocations_per_workgroup, it.max_task_invocations_per_dimension,
        ]);
        assert_eq!(paint::REQUIREMENTS.limits(Default::default()), Default::default());
        let (color, depth) = ([format::Rgba8Unorm], format::Depth32Float);
        RenderPipeline::task_and_mesh(large::cull(), large::grow(), paint::paint(), color).build(device);
        RenderPipeline::mesh(lines::grow_alone(), paint::paint(), color).build(device);
        RenderPipeline::depth_only_mesh(lines::grow_alone(), depth).build(device);
        RenderPipeline::depth_only_task_and_mesh(lines::cull(), lines::grow(), depth).build(device);
        let no_task = RenderPipeline::mesh(lines::grow(), paint::paint(), color).try_build(device);
        assert!(no_task.unwrap_err().to_string().contains("payload"));"#,
    );
    assert_eq!(printed, "[300, 400, 20004, 260, 130, 260, 130]");
}

#[test]
fn stages_that_do_not_fit_are_compile_errors() {
    let other = GRASS.replace("var<uniform> shade", "var<storage> shade");
    let wrong = PAINT.replace("@location(0) shade", "@location(1) shade");
    let files = [
        ("grass.wgsl", GRASS),
        ("other.wgsl", &other),
        ("paint.wgsl", PAINT),
        ("wrong.wgsl", &wrong),
    ];
    let built = bindings("", &files).assert_ok();
    let prelude = format!(
        "{INCLUDE} use shaders::*; use shader_runtime::wgpu_31::*;
        const COLOR: [wgpu::TextureFormat; 1] = [wgpu::TextureFormat::R8Unorm];
        type Whole = MeshPipeline<grass::Grow, paint::Paint, grass::Cull>;
        fn pass() -> &'static mut wgpu::RenderPass<'static> {{ any() }}"
    );
    let right =
        "RenderPipeline::task_and_mesh(grass::cull(), grass::grow(), paint::paint(), COLOR)";
    let mistakes = [
        Mistake {
            wrong: &right.replace("paint::", "wrong::"),
            right,
            says: "reads `f32` at location 1",
        },
        Mistake {
            wrong: &right.replace("grass::cull", "other::cull"),
            right,
            says: "different groups",
        },
        Mistake { wrong: &right.replace("cull", "grow"), right, says: "is not a task shader" },
        Mistake {
            wrong: "RenderPipeline::mesh(grass::cull(), paint::paint(), COLOR)",
            right: "RenderPipeline::mesh(grass::grow_alone(), paint::paint(), COLOR)",
            says: "is not a mesh shader",
        },
        Mistake {
            wrong: "any::<Whole>().bind(pass(), (any::<&paint::Group1>(),))",
            right: "any::<Whole>().bind(pass(), (any::<&grass::Group0>(), any::<&paint::Group1>()))",
            says: "the pipeline needs the group",
        },
    ];
    rustc(&built).assert_mistakes(&prelude, &mistakes);
}
