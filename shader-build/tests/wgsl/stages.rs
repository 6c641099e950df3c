//! The stages of one shader, against each other.

use test_kit::{Built, Project, Stage};

use crate::{assert_error, build, interface, project};

const VERTEX: &str = "struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
@vertex fn vs() -> Out { return Out(); }";

#[test]
fn a_pair_must_agree() {
    for (input, pieces) in [
        ("@location(1) uv: vec2f", &["location 1", "does not write"][..]),
        ("@location(0) uv: vec3f", &["`vec3<f32>`", "`vec2<f32>`"]),
        ("@location(0) @interpolate(flat) uv: vec2f", &["flat", "perspective"]),
    ] {
        let built = build(&format!("{VERTEX}\n@fragment fn fs({input}) {{}}"));
        assert_error(&built, pieces);
        assert_error(&built, &["a.wgsl:3:"]);
    }
    build(&format!("{VERTEX} @fragment fn fs() {{}}")).assert_ok();
}

#[test]
fn stages_that_need_not_be_a_pair_are_left_alone() {
    let fragment = "@fragment fn fs(@location(5) other: f32) {}";
    build(&format!("{VERTEX} {fragment} @fragment fn second(in: Out) {{}}")).assert_ok();
    let source = format!("{VERTEX} @fragment fn fs(in: package::b::Full) {{}}");
    project(&source, &[("b.wgsl", "struct Full { @location(3) uv: vec2f }")]).build().assert_ok();
}

fn glsl(vertex: &str, fragment: &str) -> Built {
    glsl_for("spirv", vertex, fragment)
}

fn glsl_for(target: &str, vertex: &str, fragment: &str) -> Built {
    let file = |declarations| format!("#version 450\n{declarations}\n");
    Project::new()
        .settings(&format!("targets = [{target:?}]"))
        .file("shaders/a.vert", file(vertex))
        .file("shaders/a.frag", file(fragment))
        .build()
}

#[test]
#[ignore = "needs glslang"]
fn stage_files_make_one_interface() {
    let found = interface(glsl(
        "layout(binding = 0) uniform Scene { mat4 view; } scene;
         layout(binding = 1) buffer Counts { uint counts[]; };
         layout(push_constant) uniform Push { vec4 offset; } push;
         layout(location = 0) out vec4 color;
         void main() { color = scene.view * push.offset * counts[0]; }",
        "// shader-build: dynamic-offset
         layout(binding = 0) uniform Scene { mat4 view; vec4 fog; } scene;
         layout(push_constant) uniform Push { layout(offset = 16) float fade; } push;
         layout(location = 0) flat in vec3 color; layout(location = 0) out vec4 target;
         void main() { target = scene.fog * push.fade * color.x; }",
    ));
    assert_eq!(
        (found.entry_points.len(), found.resources.len(), found.immediates.len()),
        (2, 2, 1)
    );
    assert!(found.resources[0].dynamic_offset);
    assert!(
        found
            .resources
            .iter()
            .all(|it| Vec::from(it.visibility) == [Stage::Vertex, Stage::Fragment])
    );
    let members = |name: &str| {
        let structure = found.structs.iter().find(|it| it.declaration.name == name).unwrap();
        Vec::from_iter(structure.members.iter().map(|it| (it.declaration.name.as_str(), it.offset)))
    };
    assert_eq!(members("Scene"), [("view", 0), ("fog", 64)]);
    assert_eq!(members("Push"), [("offset", 0), ("fade", 16)]);
}

#[test]
#[ignore = "needs glslang"]
fn stage_files_that_conflict_are_both_named() {
    let reads = "layout(location = 0) out vec4 target; void main() { target = vec4(x); }";
    for (vertex, fragment, piece) in [
        (
            "layout(binding = 0) uniform A { int y; };",
            "layout(binding = 0) uniform B { float x; };",
            "binding 0",
        ),
        ("layout(location = 0) out vec2 y;", "layout(location = 0) in vec4 x;", "`vec2<f32>`"),
        ("layout(location = 0) out vec4 y;", "layout(location = 1) in vec4 x;", "does not write"),
    ] {
        let (vertex, fragment) =
            (format!("{vertex} void main() {{ y; }}"), format!("{fragment} {reads}"));
        assert_error(&glsl_for("msl", &vertex, &fragment), &[piece, "a.vert", "a.frag"]);
    }
}

#[test]
#[ignore = "needs glslang"]
fn stage_files_that_do_not_link_get_glslangs_artifacts_and_a_warning() {
    let built = glsl(
        "layout(location = 0) out vec4 y; void main() { y = vec4(1); }",
        "layout(location = 1) in vec4 x; layout(location = 0) out vec4 z; void main() { z = x; }",
    )
    .assert_ok();
    assert_eq!(built.all_artifacts().len(), 2);
    let text = built.rendered();
    assert!(text.contains("`x` at location 1") && text.contains("another stage between"), "{text}");
}
