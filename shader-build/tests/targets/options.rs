//! Settings, versions and features.

use test_kit::Target;

use crate::{assert_none, build, faults};

const INDEXED: &str = "
    var<workgroup> near: array<f32, 4>;
    @group(0) @binding(0) var<storage, read_write> far: array<f32>;
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { far[i] = near[i]; }";

const TRIANGLE: &str = "
    @vertex fn pass2(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }
    @fragment fn fs() -> @location(0) vec4f { return vec4(1); }";

fn version(source: &str, target: Target) -> Vec<String> {
    let built = build("a.wgsl", source, &format!("targets = [\"{target}\"]")).assert_ok();
    built.artifacts("a", target).into_iter().filter_map(|it| it.usage.version).collect()
}

#[test]
fn checks_and_zeroing_are_on_until_turned_off() {
    for (target, check, zeroing) in
        [(Target::Msl, "metal::min(", "near = {}"), (Target::GlslEs, "min(", "near = ")]
    {
        for (setting, expected) in [
            ("", (true, true)),
            ("bounds-checks = false", (false, true)),
            ("zero-workgroup-memory = false", (true, false)),
        ] {
            let built = build("a.wgsl", INDEXED, &format!("targets = [\"{target}\"]\n{setting}"));
            let text = built.artifact("a", target).text();
            assert_eq!(
                (text.contains(check), text.contains(zeroing)),
                expected,
                "{setting}\n{text}"
            );
        }
    }
    let size = |setting| {
        build("a.wgsl", INDEXED, &format!("targets = [\"spirv\"]\n{setting}"))
            .artifact("a", Target::Spirv)
            .bytes()
            .len()
    };
    assert!(
        size("bounds-checks = false") < size("")
            && size("zero-workgroup-memory = false") < size("")
    );
}

#[test]
fn the_version_is_the_lowest_that_holds_the_shader() {
    let subgroups = "@compute @workgroup_size(1) fn main() { _ = subgroupAdd(1); }";
    assert_eq!(version(TRIANGLE, Target::Spirv), ["1.0"]);
    assert_eq!(version(subgroups, Target::Spirv), ["1.3"]);
    assert_eq!(version(TRIANGLE, Target::Msl), ["1.2"]);
    assert_eq!(version(subgroups, Target::Msl), ["2.3"]);
    assert_eq!(version(&format!("{TRIANGLE}{INDEXED}"), Target::GlslEs), ["3.0", "3.0", "3.1"]);
}

#[test]
fn stages_that_are_linked_have_one_version_of_glsl() {
    let counts = "@fragment fn counts(@builtin(position) p: vec4f) -> @location(0) u32 { return countOneBits(u32(p.x)); }";
    assert_eq!(version(&format!("{TRIANGLE}{counts}"), Target::GlslEs), ["3.1"; 3]);
}

#[test]
fn what_the_hardware_lacks_is_refused_at_its_line() {
    let source =
        "@fragment fn main(@location(0) x: f32) -> @location(0) f32 {\n\nreturn subgroupAdd(x);\n}";
    for (target, limit, needed) in [
        ("msl", "metal = \"2.0\"", "Metal 2.3"),
        ("spirv", "spirv = \"1.0\"", "SPIR-V 1.3"),
        ("glsl-es", "glsl-es = \"3.0\"", "GLSL ES 3.1"),
    ] {
        let built = build("a.wgsl", source, &format!("targets = [\"{target}\"]\nhardware.{limit}"));
        assert!(built.error().message.contains(needed), "{}", built.error());
        assert_eq!(built.error().line, Some(3), "{}", built.error());
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn a_cooperative_matrix_counts_though_its_type_is_never_written() {
    let source = "enable wgpu_cooperative_matrix;
        @group(0) @binding(0) var<storage, read_write> cells: array<f32>;
        @compute @workgroup_size(32) fn main() {
            coopStore(coopLoad<coop_mat8x8<f32, C>>(&cells[0]), &cells[64]);
        }";
    assert_eq!(version(source, Target::Msl), ["2.3"]);
    assert_none(&faults(&build("a.wgsl", source, r#"targets = ["spirv"]"#).assert_ok()));
}

#[test]
fn features_have_the_targets_own_names() {
    let source = "@group(0) @binding(0) var t: texture_cube_array<f32>;
        @group(0) @binding(1) var s: sampler;
        @fragment fn main() -> @location(0) vec4f { return textureSample(t, s, vec3(1), 0); }";
    let built = build("a.wgsl", source, r#"targets = ["spirv", "glsl-es"]"#);
    assert_eq!(built.artifact("a", Target::Spirv).usage.features, ["SampledCubeArray", "Shader"]);
    assert_eq!(
        built.artifact("a", Target::GlslEs).usage.features,
        ["GL_EXT_texture_cube_map_array"]
    );
}

#[test]
fn an_entry_point_has_the_name_that_its_artifact_gives_it() {
    let built = build("a.wgsl", TRIANGLE, r#"targets = ["spirv", "msl", "glsl-es", "wgsl"]"#);
    for (target, name) in [
        (Target::Spirv, "pass2"),
        (Target::Wgsl, "pass2"),
        (Target::Msl, "pass2_"),
        (Target::GlslEs, "main"),
    ] {
        let entry = &built.artifact("a", target).usage.entry_points[0];
        assert_eq!((&entry.name[..], &entry.source_name[..]), (name, "pass2"));
    }
}

#[test]
fn an_override_needs_a_value_everywhere_but_in_wgsl() {
    let source = "\noverride width: u32;\n@compute @workgroup_size(width) fn main() {}";
    let built = build("a.wgsl", source, r#"targets = ["msl", "wgsl"]"#);
    assert_eq!((built.error().target, built.error().line), (Some(Target::Msl), Some(2)));
    assert!(built.rendered().contains("defines = { width = "));
    let built = build("a.wgsl", source, "targets = [\"msl\"]\ndefines.width = 12").assert_ok();
    assert_eq!(built.artifact("a", Target::Msl).usage.entry_points[0].workgroup_size, [12, 1, 1]);
}

#[test]
fn a_refusal_in_a_library_names_the_import() {
    let built = test_kit::Project::new()
        .file("shaders/orbit.wgsl", "enable wgpu_f64;\nfn age(t: f32) -> f32 {\n    return f32(f64(t) * 2);\n}")
        .file("shaders/sky.wgsl", "import package::orbit::age;\nenable wgpu_f64;\n@compute @workgroup_size(1) fn main() { _ = age(1); }")
        .settings(r#"targets = ["msl"]"#)
        .build();
    let text = built.error().to_string();
    assert!(text.contains("Metal has no 64-bit floats") && text.contains("orbit.wgsl:3"), "{text}");
    assert!(text.contains("imported by shaders/sky.wgsl:1"), "{text}");
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn only_the_last_stage_before_the_rasterizer_is_flipped() {
    let vertex = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }";
    let geometry = "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }";
    let project =
        test_kit::Project::new().file("shaders/a.vert", vertex).file("shaders/a.geom", geometry);
    let plain = project
        .build()
        .artifacts("a", Target::Spirv)
        .into_iter()
        .map(|it| it.bytes())
        .collect::<Vec<_>>();
    let flipped = project.settings("flip-y = true").build().assert_ok();
    assert_none(&faults(&flipped));
    for (artifact, plain) in flipped.artifacts("a", Target::Spirv).iter().zip(plain) {
        assert_eq!(
            artifact.bytes() != plain,
            artifact.usage.entry_points[0].stage == test_kit::Stage::Geometry
        );
    }
}
