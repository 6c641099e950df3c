//! `debug-info` and `optimize`.

use std::process::Command;

use test_kit::{ArtifactFile, Built, Project, Target, run};

use crate::{assert_valid, disassemble};

const COMMENT: &str = "// Thrice is enough.";

/// In each language, a shader whose multiplication is on line 4 of `lib/gain`.
fn projects() -> [(Project, &'static str); 3] {
    let wgsl = "import package::lib::gain::gain;\n@group(0) @binding(0) var<storage, read_write> data: f32;
        @compute @workgroup_size(1) fn main() {\n  data = gain(data);\n}";
    let glsl =
        "#version 450\n#include \"lib/gain.h\"\nlayout(binding = 0) buffer Data { float data; };
        void main() {\n  data = gain(data);\n}";
    let hlsl = "#include \"lib/gain.hlsli\"\n#ifdef OFF\n#error it is off\n#endif\nRWStructuredBuffer<float> data;
        [numthreads(1, 1, 1)] void main() {\n  data[0] = gain(data[0]);\n}";
    let c = "float gain(float level)";
    [
        ("a.wgsl", wgsl, "lib/gain.wgsl", "fn gain(level: f32) -> f32"),
        ("a.comp", glsl, "lib/gain.h", c),
        ("a.comp.hlsl", hlsl, "lib/gain.hlsli", c),
    ]
    .map(|(file, source, library, head)| {
        let function = format!("{COMMENT}\n\n{head} {{\n  return level * 3.0;\n}}\n");
        (
            Project::new()
                .file(&format!("shaders/{file}"), source)
                .file(&format!("shaders/{library}"), function),
            library,
        )
    })
}

fn build(project: &Project, settings: &str) -> Built {
    assert_valid(
        project
            .settings(&format!(
                "targets = ['spirv', 'dxil']\ndefines = {{ OFF = false }}\n{settings}"
            ))
            .build(),
    )
}

fn holds(artifact: &ArtifactFile, text: &str) -> bool {
    artifact.bytes().windows(text.len()).any(|it| it == text.as_bytes())
}

fn listing(artifact: &ArtifactFile) -> String {
    run(Command::new("dxc").arg("-dumpbin").arg(&artifact.path)).unwrap()
}

#[test]
#[ignore = "needs glslang, DXC and SPIRV-Tools"]
fn debug_information_leads_to_the_users_files_and_lines() {
    for ((project, library), (elsewhere, _)) in projects().into_iter().zip(projects()) {
        let plain = build(&project, "");
        assert!(!disassemble(&plain.artifact("a", Target::Spirv)).contains("OpLine"));
        assert!(!holds(&plain.artifact("a", Target::Dxil), "ILDB"));

        let built = build(&project, "debug-info = true");
        assert_eq!(built.shader("a").interface, plain.shader("a").interface);
        let spirv = disassemble(&built.artifact("a", Target::Spirv));
        let file = spirv.lines().find(|line| line.ends_with(&format!("OpString \"{library}\"")));
        let file = file.unwrap_or_else(|| panic!("{spirv}")).split_whitespace().next().unwrap();
        let before = spirv.split("OpFMul").next().unwrap();
        assert!(
            before.rsplit("OpLine ").next().unwrap().starts_with(&format!("{file} 4 ")),
            "{spirv}"
        );
        assert!(spirv.contains(COMMENT) && !spirv.contains("\"shader."), "{spirv}");

        let dxil = listing(&built.artifact("a", Target::Dxil)).replace("\\5C", "/");
        let product = dxil.lines().find(|line| line.contains("fmul")).unwrap();
        assert!(product.contains("line:4 "), "{dxil}");
        assert!(
            dxil.contains(COMMENT) && dxil.contains(&format!("{library}\", directory")),
            "{dxil}"
        );

        let bytes =
            |built: &Built| Vec::from_iter(built.all_artifacts().iter().map(ArtifactFile::bytes));
        assert!(bytes(&built) == bytes(&build(&elsewhere, "debug-info = true")), "{library}");
        let path = format!("shaders/{library}");
        project.file(
            &path,
            std::fs::read_to_string(project.path(&path)).unwrap().replace("Thrice", "Triple"),
        );
        let edited = project.build().assert_ok();
        assert!(holds(&edited.artifact("a", Target::Spirv), "Triple"));
        assert!(listing(&edited.artifact("a", Target::Dxil)).contains("Triple"));
    }
}

#[test]
#[ignore = "needs glslang, DXC and SPIRV-Tools"]
fn the_goal_of_optimization_changes_the_code_and_not_the_interface() {
    for (project, library) in projects() {
        let interface = build(&project, "").shader("a").interface.clone();
        let [none, speed, size] = ["none", "speed", "size"].map(|goal| {
            let built = build(&project, &format!("optimize = '{goal}'"));
            assert_eq!(built.shader("a").interface, interface);
            (
                disassemble(&built.artifact("a", Target::Spirv)),
                built.artifact("a", Target::Dxil).bytes(),
            )
        });
        assert!(none.0 != speed.0 && !speed.0.contains("OpFunctionCall"), "{library}");
        assert!(!size.0.contains("OpName") && !size.0.contains("OpFunctionCall"), "{library}");
        assert!(size.1.len() < speed.1.len(), "{library}");
    }
}
