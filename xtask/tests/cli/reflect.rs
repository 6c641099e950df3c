use serde_json::json;

use crate::{fragment, json, package, run};

#[test]
fn reflect_shows_the_interface_and_each_targets_slots() {
    let source = "@group(1) @binding(3) var albedo: texture_2d<f32>;\n\
        @fragment fn main() -> @location(0) vec4f { return textureLoad(albedo, vec2(constants::N), 0); }";
    let project = package(1).settings("defines.N = 2").file("shaders/lit.wgsl", source);
    let table = run(&project, &["reflect", "shaders/lit.wgsl"]).exits(0).stdout;
    assert!(
        ["2d float texture", "msl/lit.metal", "shader-resource"]
            .iter()
            .all(|part| table.contains(part)),
        "{table}"
    );
    let shader = json(&project, &["reflect", "shaders/lit.wgsl", "--targets=spirv"])
        .exits(0)
        .lines("reflect")
        .remove(0);
    let slot = &shader["artifacts"][0]["slots"][0];
    assert_eq!(
        json!([shader["package"], slot["name"], slot["space"], slot["index"]]),
        json!(["game", "albedo", 1, 3])
    );
}

#[test]
fn a_target_that_cannot_hold_the_shader_is_a_warning() {
    let project = package(0).file(
        "shaders/wide.wgsl",
        "enable wgpu_f64; @fragment fn main() -> @location(0) f32 { var a = 1.0lf; return f32(a); }",
    );
    let warnings = json(&project, &["reflect", "shaders/wide.wgsl"]).exits(0).lines("diagnostic");
    let msl = warnings.iter().find(|it| it["target"] == "msl").unwrap();
    assert_eq!(json!([msl["level"], msl["line"]]), json!(["warning", 1]));
    assert!(msl["rendered"].as_str().unwrap().starts_with("warning: `wide` cannot be built"));
    run(&project, &["reflect", "shaders/wide.wgsl", "--targets=msl"]).exits(1);
}

#[test]
fn what_cannot_apply_to_the_file_is_wrong_usage() {
    let project = package(2).settings("exclude = [\"s1\"]").file("loose.wgsl", fragment(1));
    for (arguments, expected) in [
        (&["shaders/s1.wgsl"][..], "`exclude`"),
        (&["shaders/s0.wgsl", "--features=other"], "no feature `other`"),
        (&["shaders/s0.wgsl", "-p=other"], "no package `other`"),
        (&["loose.wgsl", "-p=game"], "not a shader of that package"),
    ] {
        let said = run(&project, &[&["reflect"], arguments].concat()).exits(2).stderr;
        assert!(said.contains(expected), "{said}");
    }
    run(&project, &["reflect", "loose.wgsl"]).exits(0);
}

#[test]
#[ignore = "needs DXC"]
fn the_layout_of_hlsl_is_the_one_that_its_package_builds() {
    let source =
        "RWStructuredBuffer<float3> points;\n[numthreads(1, 1, 1)] void main() { points[1] = 1; }";
    let project = package(0).file("shaders/move.comp.hlsl", source);
    run(&project, &["build", "--out-dir=out"]).exits(0);
    let manifest = std::fs::read(project.path("out/manifest.json")).unwrap();
    let built = &serde_json::from_slice::<serde_json::Value>(&manifest).unwrap()["shaders"][0];
    let shown = |more: &[&str]| {
        let ran = json(&project, &[&["reflect", "shaders/move.comp.hlsl"], more].concat());
        ran.exits(0).lines("reflect")[0]["interface"].take()
    };
    assert_eq!(shown(&[]), built["interface"]);
    assert_ne!(shown(&["--targets=hlsl"]), built["interface"]);
}
