//! What a file is: `files`, `#pragma shader_stage`, and files that share a name.

use shader_build::model::Language;
use shader_build::{Config, Stage, Target};
use test_kit::{Built, Project};

const COMPUTE: &str = "#version 450\nlayout(binding = 0) buffer Sparks { vec4 at[]; };\nvoid main() { at[0] = vec4(1); }";
const FRAGMENT: &str = "#version 450\nlayout(binding = 0) uniform sampler2D sprite;\n\
    layout(location = 0) out vec4 colour;\nvoid main() { colour = texture(sprite, gl_PointCoord); }";

/// As in `x: vertex main, fragment main; y: compute main`.
#[track_caller]
fn listed(built: Built) -> String {
    let shaders = built.assert_ok().shaders.into_iter().map(|shader| {
        let entries = shader.interface.entry_points.iter();
        let entries = entries.map(|it| format!("{} {}", it.stage, it.declaration.name));
        format!("{}: {}", shader.name, Vec::from_iter(entries).join(", "))
    });
    Vec::from_iter(shaders).join("; ")
}

#[test]
#[ignore = "needs DXC"]
fn files_gives_a_language_a_stage_and_an_entry_point() {
    let table = r#"
        files."*_ps.hlsl" = { stage = "fragment" }
        files."*CS.hlsl" = { stage = "compute", entry-point = "run" }
        files."old/*.vert" = { language = "hlsl" }"#;
    let project = Project::new()
        .settings(table)
        .file("shaders/post/x_ps.hlsl", "float4 main() : SV_Target { return 1; }")
        .file("shaders/BlurCS.hlsl", "[numthreads(1, 1, 1)] void run() {}")
        .file("shaders/old/x.vert", "float4 main() : SV_Position { return 1; }");
    assert_eq!(
        listed(project.build()),
        "BlurCS: compute run; old/x: vertex main; post/x_ps: fragment main"
    );
}

#[test]
fn the_glob_that_spells_more_out_wins_and_a_tie_is_an_error() {
    let project = Project::new().file("shaders/a/sky.shader", crate::fragment(1));
    let table = "files.'*.shader'.language = 'hlsl'\nfiles.'a/*.shader'.language = 'wgsl'";
    assert_eq!(listed(project.settings(table).build()), "a/sky: fragment main");
    let tied = project
        .settings("files.'s*.shader'.language = 'hlsl'\nfiles.'*y.shader'.language = 'wgsl'");
    assert!(tied.build().error().message.contains("disagree about the language of a/sky.shader"));
    let settled = tied.build_with(Config::new().files("*", |it| it.language(Language::Wgsl)));
    assert_eq!(listed(settled), "a/sky: fragment main");

    let glsl = project.file("shaders/b.glsl", COMPUTE);
    let built = glsl
        .settings("")
        .build_with(Config::new().files("b.*", |it| it.stage(Stage::Compute).entry_point("run")));
    assert!(built.rendered().contains("in GLSL that is always `main`"), "{}", built.rendered());
}

#[test]
#[ignore = "needs glslang"]
fn a_pragma_gives_the_stage_of_a_plain_glsl_file() {
    let with = |pragma: &str| COMPUTE.replacen('\n', &format!("\n{pragma}\n"), 1);
    let project = Project::new()
        .file("shaders/a.glsl", with("# pragma shader_stage ( compute ) // yes"))
        .file(
            "shaders/header.glsl",
            "/*\n#pragma shader_stage(compute)\n*/ float one() { return 1.0; }",
        );
    let built = project.build();
    assert_eq!(built.rendered(), "");
    assert_eq!(listed(built), "a: compute main");
    let built = project.file("shaders/a.glsl", with("#pragma shader_stage(compte)")).build();
    assert!(built.error().line == Some(2) && built.rendered().contains("did you mean `compute`?"));
}

#[test]
#[ignore = "needs glslang"]
fn a_compiled_file_beside_its_source_is_passed_over() {
    let project = Project::new().file("shaders/x.comp", COMPUTE);
    let compiled = project.build().artifact("x", Target::Spirv).bytes();
    let built =
        project.file("shaders/x.comp.spv", &compiled).file("shaders/y.comp.spv", &compiled).build();
    assert_eq!(["x", "y"].map(|it| built.shader(it).language), [Language::Glsl, Language::Spirv]);
    let built = project.file("shaders/x.frag.spv", compiled).build();
    assert!(built.error().message.contains("would both be the shader `x`"));
}

#[test]
#[ignore = "needs glslang"]
fn stages_of_two_pipelines_are_one_shader_unless_they_clash() {
    let project =
        Project::new().file("shaders/sparks.comp", COMPUTE).file("shaders/sparks.frag", FRAGMENT);
    let apart = "sparks: fragment main; sparks.comp: compute main";
    assert_eq!(listed(project.build()), apart);
    let again = project.build();
    assert_eq!((again.compiled, again.cached, listed(again).as_str()), (0, 2, apart));
    let bindings = std::fs::read_to_string(
        project.bindings().assert_ok().out_dir.join("shader-build/shaders.rs"),
    );
    assert!(bindings.unwrap().contains("pub mod sparks_comp"));

    // While one has an error, the editor keeps both modules.
    let broken = project.file("shaders/sparks.frag", "#version 450\noops").bindings();
    assert_eq!((broken.error().line, broken.shaders.len()), (Some(2), 2));

    project
        .file("shaders/sparks.frag", FRAGMENT)
        .file("shaders/sparks.comp", COMPUTE.replace("= 0", "= 1"));
    assert_eq!(listed(project.build()), "sparks: fragment main, compute main");
    assert!(!project.path("out/spirv/sparks.comp.spv").exists());
}
