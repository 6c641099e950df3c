//! Files that look like shaders, but are not built.

use shader_build::Level;
use test_kit::Project;

use crate::fragment;

const PIXEL: &str = "float4 main() : SV_Target { return 1; }";
const GLSL: &str = "#version 450\nvoid main() {}";

fn lost_shaders() -> Vec<(&'static str, String, &'static str)> {
    let with = |attribute: &str| fragment(1).replace("@fragment", attribute);
    let no_stage = "nothing gives the stage";
    vec![
        ("a.wgsl", format!("/* Sky.\n{}", fragment(1)), "comment never ends"),
        ("a.wgsl", format!("/* /* */\n{}", fragment(1)), "comment never ends"),
        ("a.wgsl", with("@fragmnet"), "did you mean `fragment`"),
        ("a.wesl", with("@Fragment"), "did you mean `fragment`"),
        ("a.wgsl", with("@stage(fragment)"), "`@stage` is no stage"),
        ("a.wgsl", with("[[stage(fragment)]]"), "early draft"),
        ("a.wgsl", "[[workgroup_size(1), stage(compute)]] fn step() {}".into(), "early draft"),
        ("a.wgsl", with("").replace("main", "paint"), "`paint` has no stage"),
        ("a.wgsl", "@workgroup_size(1) fn step() {}".into(), "and no stage"),
        ("a.frag.wgsl", "fn paint() {}".into(), "its name has a stage"),
        ("a.hlsl", PIXEL.into(), no_stage),
        ("a.ps.hlsl", PIXEL.replace("main", "paint"), no_stage),
        ("a.hlsl", "Out VSMain(In i) { return (Out)0; }".into(), no_stage),
        ("a.hlsl", "[numthreads(1, 1, 1)] void step() {}".into(), no_stage),
        ("a.hlsl", "Out go(uint i : SV_VertexID) { return (Out)0; }".into(), no_stage),
        ("a.hlsl", "/*\n float a;".into(), "comment never ends"),
        ("a.hlsl", "#include \"body.h\"".into(), "cannot find `body.h`"),
        ("a.glsl", GLSL.into(), "its name is not a shader's"),
        ("a.fs", GLSL.into(), "its name is not a shader's"),
        ("a.cs", GLSL.into(), "its name is not a shader's"),
        ("a.csh", GLSL.into(), "its name is not a shader's"),
        ("a.fp", GLSL.into(), "its name is not a shader's"),
        ("a.frga", GLSL.into(), "its name is not a shader's"),
        ("a.fx", PIXEL.into(), "its name is not a shader's"),
        ("a.wgls", fragment(1), "its name is not a shader's"),
        ("a.wgsl.txt", fragment(1), "its name is not a shader's"),
    ]
}

#[test]
fn one_is_an_error_alone_and_a_warning_beside_a_shader() {
    for (name, text, cause) in lost_shaders() {
        let project = Project::new().file(&format!("shaders/{name}"), &text);
        let check = |level| {
            let built = project.build();
            let [said] = &built.diagnostics[..] else { panic!("{text}\n{}", built.rendered()) };
            assert!(said.message.contains(name) && said.to_string().contains(cause), "{said}");
            assert!(said.level == level && said.file.as_ref().unwrap().ends_with(name), "{said}");
        };
        check(Level::Error);
        project.file("shaders/good.wgsl", fragment(2));
        check(Level::Warning);
        check(Level::Warning);
        assert_eq!(project.settings("exclude = ['a.*']").build().rendered(), "");
    }
}

#[test]
fn libraries_headers_and_backups_are_not_warned_of() {
    let project = Project::new().file("shaders/good.wgsl", fragment(2));
    for (name, text) in [
        ("a.wgsl", "struct V { @location(0) p: vec4f }\n@must_use fn f() -> f32 { return 1.0; }"),
        ("b.wgsl", &format!("/* {} */ @if(A) fn f() {{}}", fragment(1))),
        (
            "c.hlsl",
            "struct V { float4 p : SV_Position; };\nfloat domain(float x) { return x > 0 ? (x) : x; }",
        ),
        ("d.glsl", "// void main() {}\nfloat f() { return 1.0; }"),
        ("e.wgsl~", &fragment(1)),
        ("f.wgsl.bak", &fragment(1)),
        ("notes.txt", GLSL),
        ("Tool.cs", "using System;\nvoid Main() {}\nclass A(int a) : B {}"),
    ] {
        project.file(&format!("shaders/{name}"), text);
    }
    assert_eq!(project.build().rendered(), "");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn one_that_a_shader_includes_is_not_warned_of_until_none_does() {
    let project = Project::new()
        .file("shaders/body.hlsl", PIXEL)
        .file("shaders/a.frag.hlsl", "#include \"lib/../body.hlsl\"")
        .file("shaders/lib/body.glsl", "void main() {}")
        .file("shaders/b.vert", "#version 450\n#include \"lib/body.glsl\"");
    assert_eq!(project.build().rendered(), "");
    let built = project.file("shaders/a.frag.hlsl", PIXEL).build();
    assert!(built.rendered().contains("body.hlsl looks like a shader"), "{}", built.rendered());

    let built = project.file("shaders/b.wgsl", "@vertx fn main() {}").build();
    assert!(built.rendered().contains("b.wgsl looks like a shader"), "{}", built.rendered());
}

#[test]
fn a_misspelt_stage_is_warned_of_even_in_a_file_that_is_imported() {
    let project =
        Project::new().file("shaders/a.wgsl", format!("import package::b::K;\n{}", fragment("K")));
    let said = |rest: &str| {
        project.file("shaders/b.wgsl", format!("const K = 1.0; {rest}")).build().rendered()
    };
    assert!(said("@fragmnet fn paint() {}").contains("did you mean `fragment`"));
    assert_eq!(said("@must_use fn main() -> f32 { return K; }"), "");
}

#[test]
fn an_import_in_another_case_names_the_file_on_disk() {
    let project = Project::new().file("shaders/lib/shade.wgsl", "const SHADE = 1;");
    for (import, value) in [("lib::Shade::SHADE", "SHADE"), ("Lib::shade", "shade::SHADE")] {
        project.file("shaders/a.wgsl", format!("import package::{import};\n{}", fragment(value)));
        let said = project.build().diagnostics[0].message.replace('\\', "/");
        assert!(said.contains("lib/shade.wgsl") && said.contains("letter case"), "{said}");
    }
}
