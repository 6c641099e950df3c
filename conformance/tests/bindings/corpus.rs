//! Bindings for real shaders.

use std::fmt::Write as _;
use std::fs;

use conformance::rustc::Rustc;
use conformance::versions::disagreements;
use test_kit::model::{EntryPoint, Interpolation, Sampling, Shader, Varying};
use test_kit::{Project, Stage, Target, corpus};

use crate::support::{assert_clean, run};

/// A vertex shader that writes exactly what `fragment` reads.
fn feeder(fragment: &EntryPoint) -> String {
    let member = |varying: &Varying| {
        let Varying { location, scalar, components, .. } = varying;
        let ty = match components {
            1 => scalar.to_string(),
            _ => format!("vec{components}<{scalar}>"),
        };
        let manner = match (varying.interpolation, varying.sampling) {
            (Interpolation::Flat, Sampling::Center | Sampling::First) => "flat".to_owned(),
            (interpolation, sampling) => format!("{interpolation:?}, {sampling:?}").to_lowercase(),
        };
        format!("@location({location}) @interpolate({manner}) v{location}: {ty},")
    };
    let members: String = fragment.inputs.iter().flat_map(|it| &it.varyings).map(member).collect();
    format!(
        "struct Out {{ @builtin(position) at: vec4f, {members} }}
        @vertex fn main() -> Out {{ return Out(); }}"
    )
}

/// Statements that make a pipeline of each entry point of `shader`.
fn pipelines(project: &Project, shader: &Shader, main: &mut String) -> usize {
    let module = shader.name.replace('/', "::").replace('-', "_");
    let required = shader.interface.overrides.iter().any(|it| it.required);
    let fields = shader.interface.overrides.iter().map(|it| {
        format!("{}: {},", it.declaration.name, if it.required { "true.into()" } else { "None" })
    });
    let overrides = format!("shaders::{module}::Overrides {{ {} }}", fields.collect::<String>());
    for point in &shader.interface.entry_points {
        let name = &point.declaration.name;
        let entry =
            format!("shaders::{module}::{name}({})", if required { &overrides } else { "" });
        let builder = match point.stage {
            Stage::Compute => format!("ComputePipeline::builder({entry})"),
            Stage::Vertex => format!("RenderPipeline::depth_only({entry}, format::Depth32Float)"),
            _ => {
                let feeder_name = format!("feeder_{}", main.lines().count());
                project.file(&format!("shaders/{feeder_name}.wgsl"), feeder(point));
                let outputs = point.outputs.iter().filter(|it| it.blend_source != Some(1));
                let targets = outputs.map(|output| match output.scalar.name() {
                    "u32" => "format::R32Uint,",
                    "i32" => "format::R32Sint,",
                    _ => "format::R16Float,",
                });
                format!(
                    "RenderPipeline::builder(shaders::{feeder_name}::main(), {entry}, ({})).depth(format::Depth32Float)",
                    targets.collect::<String>()
                )
            }
        };
        writeln!(main, "{builder}.build(device);").unwrap();
    }
    shader.interface.entry_points.len()
}

#[test]
#[ignore = "needs the corpus"]
fn wgpu_makes_every_pipeline_of_the_wgsl_rows() {
    let project = Project::new();
    let rows: Vec<_> = corpus::rows().into_iter().filter(|row| row.language == "wgsl").collect();
    for row in &rows {
        project.file(&format!("shaders/{}", row.name), fs::read(&row.path).unwrap());
    }
    let shaders = project.build().assert_ok().shaders;
    assert_eq!(shaders.len(), rows.len());
    let mut main = String::new();
    let count: usize = shaders.iter().map(|shader| pipelines(&project, shader, &mut main)).sum();
    let built = project.bindings().assert_ok();
    assert_clean(&built, "");
    run(&built, &main);
    println!("{count} pipelines of {} shaders", shaders.len());
}

/// Rows have settings of their own, so each is built alone, and their bindings are then joined.
#[test]
#[ignore = "needs the corpus, glslang and DXC"]
fn the_bindings_of_every_row_compile_in_one_crate() {
    let out_dir = tempfile::tempdir().unwrap();
    let joined = out_dir.path().join("shader-build");
    fs::create_dir(&joined).unwrap();
    let (mut source, mut failures) = ("fn main() {}\n".to_owned(), String::new());
    for (index, mut row) in corpus::rows().into_iter().enumerate() {
        let wgsl = matches!(&*row.language, "wgsl" | "wesl").then_some(Target::Wgsl);
        let config = row.config.targets([Target::Spirv].into_iter().chain(wgsl));
        let built = Project::new().loose_bindings(&[row.path], config);
        if !built.errors().is_empty() {
            failures += &built.rendered();
            continue;
        }
        failures += &disagreements(&built.all_artifacts()).join("\n");
        let folder = joined.join(format!("row{index}"));
        fs::rename(built.out_dir.join("shader-build"), &folder).unwrap();
        for name in ["shaders", "shaders_wgpu_31"] {
            let mut text = fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap();
            for artifact in built.shaders.iter().flat_map(|shader| &shader.artifacts) {
                let path = &artifact.path;
                text = text.replace(&format!("{path:?}"), &format!("\"row{index}/{path}\""));
            }
            writeln!(source, "mod {name}_{index} {{\n{text}}}").unwrap();
        }
    }
    Rustc::new().bindings(out_dir.path()).clippy(&source).assert_ok();
    assert_eq!(failures, "");
}
