//! The cells as SPIR-V that is ready to run, and the folder that keeps them for another machine.

use std::path::Path;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use shader_runtime::ResourceKind;
use test_kit::{Built, Project, Target};

use crate::build::{Batch, matrix};
use crate::cell::{Language, Operation, Texture};

#[derive(Serialize, Deserialize)]
pub struct Programs {
    pub cover: Program,
    /// Writes each sample's known texel, with the instance as the layer.
    pub fill: Program,
    pub cases: Vec<Case>,
}

#[derive(Serialize, Deserialize)]
pub struct Program {
    pub words: Vec<u32>,
    pub entry_point: String,
    /// All in set 0.
    pub bindings: Vec<(u32, ResourceKind)>,
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub texture: Texture,
    pub operations: Vec<Operation>,
    pub program: Program,
}

const COVER: &str = "
struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) layer: u32 }
@vertex fn main(@builtin(vertex_index) index: u32, @builtin(instance_index) layer: u32) -> Corner {
    return Corner(vec4f(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1), layer);
}";

const FILL: &str = "
@fragment fn main(
    @builtin(position) pixel: vec4f,
    @builtin(sample_index) sample: u32,
    @location(0) @interpolate(flat) layer: u32,
) -> @location(0) vec4f {
    return vec4f(f32(1 + u32(pixel.x) + 16 * u32(pixel.y) + 256 * layer + 8192 * sample));
}";

pub fn load_or_compile() -> Programs {
    let Some(folder) = env::var_os("SHADER_MATRIX_CELLS") else { return compile() };
    let file = Path::new(&folder).join("cells-v1.json");
    if !file.exists() {
        fs::create_dir_all(&folder).unwrap();
        fs::write(&file, serde_json::to_vec(&compile()).unwrap()).unwrap();
    }
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn compile() -> Programs {
    let case = |name: String, batch: &Batch, built: &Built| Case {
        program: program(built, &name),
        name,
        texture: batch.cells[0].texture,
        operations: batch.cells.iter().map(|cell| cell.operation).collect(),
    };
    let [whole, _] = &matrix().rounds;
    let mut cases: Vec<Case> =
        whole.batches.iter().map(|batch| case(batch.name.clone(), batch, &whole.built)).collect();

    // What was translated goes back to SPIR-V, as a source of its own.
    let project = Project::new().file("shaders/cover.wgsl", COVER).file("shaders/fill.wgsl", FILL);
    let (mut translated, mut settings) = (Vec::new(), "targets = ['spirv']\n".to_owned());
    for round in &matrix().rounds {
        for batch in &round.batches {
            for (target, own) in [(Target::Hlsl, Language::Hlsl), (Target::Wgsl, Language::Wgsl)] {
                let has_target =
                    round.built.shader(&batch.name).artifacts.iter().any(|it| it.target == target);
                if has_target && batch.cells[0].language != own {
                    let (name, artifact) = (
                        format!("{}_as_{target}", batch.name),
                        round.built.artifact(&batch.name, target),
                    );
                    project.file(&format!("shaders/{name}.{target}"), artifact.bytes());
                    if target == Target::Hlsl {
                        let entry_point = &artifact.usage.entry_points[0].name;
                        settings += &format!(
                            "shader.{name}.entry-points = {{ {entry_point} = 'fragment' }}\n"
                        );
                    }
                    translated.push((name, batch));
                }
            }
        }
    }
    let built = project.settings(&settings).build().assert_ok();
    cases.extend(translated.into_iter().map(|(name, batch)| case(name, batch, &built)));
    Programs { cover: program(&built, "cover"), fill: program(&built, "fill"), cases }
}

fn program(built: &Built, name: &str) -> Program {
    let artifact = built.artifact(name, Target::Spirv);
    let resources = &built.shader(name).interface.resources;
    Program {
        words: bytemuck::pod_collect_to_vec(&artifact.bytes()),
        entry_point: artifact.usage.entry_points[0].name.clone(),
        bindings: resources.iter().map(|resource| (resource.binding, resource.kind)).collect(),
    }
}
