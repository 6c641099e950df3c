//! What a build says of a shader is what a browser would, and Dawn is the judge of that.

mod agreement;
mod artifacts;
mod generator;
mod messages;
mod scale;
mod settings;

use test_kit::{Built, Project, dawn};

/// A sample in a branch that depends on an input.
const BRANCHING: &str = "@group(0) @binding(0) var t: texture_2d<f32>;
@group(0) @binding(1) var s: sampler;
@fragment fn fs(@location(0) uv: vec2f) -> @location(0) vec4f {
    let edge = uv.x;
    if edge > 0.5 {
        return textureSample(t, s, uv);
    }
    return vec4f();
}";

fn project(name: &str, source: &str) -> Project {
    Project::new().settings("targets = ['wgsl']").file(&format!("shaders/{name}"), source)
}

#[track_caller]
fn assert_shows(shown: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(shown.contains(piece), "`{piece}` is not in:\n{shown}");
    }
}

/// Gives how many artifacts there are.
#[track_caller]
fn assert_dawn_takes(builds: &[Built]) -> usize {
    let artifacts: Vec<_> = builds.iter().flat_map(Built::all_artifacts).collect();
    let texts: Vec<_> = artifacts.iter().map(|it| it.text()).collect();
    let refusals = artifacts.iter().zip(dawn::refusals(&texts));
    let refusals = refusals
        .filter_map(|(it, error)| Some(format!("{:?}: {}\n", it.path.file_name()?, error?)));
    let refusals: String = refusals.collect();
    assert!(refusals.is_empty(), "Dawn refuses what was built for the web:\n{refusals}");
    artifacts.len()
}
