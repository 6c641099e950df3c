//! Notes under the preprocessor's conditions.

use test_kit::Project;

use crate::resources;

const NOTES: &str = "#if KIND == 1\n// shader-build: depth\n#elif KIND == 2\n  /* shader-build: unfilterable */\n  #endif";

fn kinds(project: &Project) -> [String; 3] {
    [0, 1, 2].map(|kind| {
        let built = project.settings(&format!("defines.KIND = {kind}")).build().assert_ok();
        let texture = resources(&built.shader("a").interface).remove(0);
        texture.split_whitespace().nth(4).unwrap().to_owned()
    })
}

#[test]
#[ignore = "needs glslang, DXC and slangc"]
fn a_note_counts_only_where_its_branch_is_taken() {
    let glsl = "layout(binding = 0) uniform sampler2D t; layout(location = 0) out float o;
        void main() { o = texelFetch(t, ivec2(0), 0).x; }";
    let hlsl = "Texture2D t; float main() : SV_Target { return t.Load(0).x; }";
    for (name, source) in [
        ("a.frag", format!("#version 450\n{NOTES}\n{glsl}")),
        ("a.frag.hlsl", format!("{NOTES}\n{hlsl}").replace('\n', "\r\n")),
        ("a.frag.slang", format!("{NOTES}\n{hlsl}")),
    ] {
        let project = Project::new().file(&format!("shaders/{name}"), source);
        assert_eq!(kinds(&project), ["Float", "Depth", "UnfilterableFloat"], "{name}");
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_second_inclusion_that_passes_over_a_note_leaves_it_in_force() {
    let header = format!(
        "#ifndef SEEN\n#define SEEN\n{NOTES}\nlayout(binding = 0) uniform sampler2D t;\n#else\nconst int AGAIN = 1;\n#endif"
    );
    let shader =
        "#version 450\n#include \"t.h\"\n#include \"t.h\"\nlayout(location = 0) out float o;
        void main() { o = texelFetch(t, ivec2(AGAIN), 0).x; }";
    let project = Project::new().file("shaders/t.h", header).file("shaders/a.frag", shader);
    assert_eq!(kinds(&project), ["Float", "Depth", "UnfilterableFloat"]);
}
