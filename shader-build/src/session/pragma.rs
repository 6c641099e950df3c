//! `#pragma shader_stage(vertex)`, by which glslc lets a file give its own stage.

use shader_runtime::Stage;

use crate::model::problem::Problem;
use crate::model::source::SourcePath;
use crate::reflect::comments::Comments;

/// As glslc names them.
const STAGES: &[(&str, Stage)] = &[
    ("vertex", Stage::Vertex),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("geometry", Stage::Geometry),
    ("tesscontrol", Stage::TessellationControl),
    ("tesseval", Stage::TessellationEvaluation),
    ("task", Stage::Task),
    ("mesh", Stage::Mesh),
    ("raygen", Stage::RayGeneration),
    ("intersect", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closest", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// None if the text names no stage, or several: then it chooses by `#if`, and is a header.
pub fn stage(text: &str, file: &SourcePath) -> Result<Option<Stage>, Problem> {
    if !text.contains("shader_stage") {
        return Ok(None);
    }
    let mut stages = Vec::new();
    for (at, line) in Comments::new(text, false).directives() {
        let squeezed: String = line.split_whitespace().collect();
        let Some(rest) = squeezed.strip_prefix("#pragmashader_stage(") else { continue };
        let name = rest.split(')').next().unwrap_or(rest);
        let (_, stage) = STAGES.iter().find(|(known, _)| *known == name).ok_or_else(|| {
            let problem =
                Problem::new(format!("unknown stage `{name}`")).at(file.at(at..at + line.len()));
            problem.suggest(name, STAGES.iter().map(|(name, _)| *name))
        })?;
        stages.push(*stage);
    }
    Ok(stages.first().copied().filter(|first| stages.iter().all(|stage| stage == first)))
}
