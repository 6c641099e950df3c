//! What we write for the web is valid there, whatever language it came from.

use std::path::PathBuf;

use rayon::prelude::*;
use shader_build::{Browser, Config, Optimize, Target};
use test_kit::{Built, build_files, build_for_web, corpus, dawn, probe, repository, validate};

use crate::{assert_dawn_takes, assert_shows, project};

fn for_webgpu(config: &Config) -> Config {
    config.clone().browsers([Browser::WebGpu]).clone()
}

/// Where we object to a shader, so does Dawn to what is written if nobody does.
fn assert_objections_hold(built: &Built, paths: &[PathBuf], config: &Config) -> usize {
    let objected = built.errors().into_iter().filter(|it| it.message.starts_with("a browser"));
    let mut names: Vec<_> = objected.map(|it| it.shader.clone().unwrap()).collect();
    names.dedup();
    if !names.is_empty() {
        let forced = build_for_web(paths, config.clone().browsers([]));
        for name in &names {
            let texts: Vec<_> =
                forced.artifacts(name, Target::Wgsl).iter().map(|it| it.text()).collect();
            let is_refused = dawn::refusals(&texts).iter().any(Option::is_some);
            assert!(is_refused, "Dawn takes `{name}`:\n{}", built.rendered());
        }
    }
    names.len()
}

#[test]
#[ignore = "needs Dawn, the corpus, glslang and DXC"]
fn dawn_agrees_on_the_corpus() {
    let each = corpus::rows().into_par_iter().map(|row| {
        let paths = [row.path];
        let built = build_for_web(&paths, &for_webgpu(&row.config));
        (assert_objections_hold(&built, &paths, &row.config), built)
    });
    let (objections, builds): (Vec<_>, Vec<_>) = each.unzip();
    let taken = assert_dawn_takes(&builds);
    println!(
        "Dawn takes {taken} artifacts, and refuses {} as we do",
        objections.iter().sum::<usize>()
    );
    assert!(taken > 80);
}

#[test]
#[ignore = "needs Dawn, glslang, DXC and slangc"]
fn dawn_takes_the_probes_and_the_cases_that_run() {
    let others =
        ["run/cases", "differential/shaders"].map(|it| repository("conformance/tests").join(it));
    let folders = others.into_iter().chain([probe("")]);
    let builds: Vec<_> =
        folders.map(|it| build_for_web(&[it], &for_webgpu(&Config::new()))).collect();
    let taken = assert_dawn_takes(&builds);
    println!("Dawn takes {taken} artifacts");
    assert!(taken > 100);
}

const GLSL: &str = "#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer O { float o[]; };
layout(binding = 1) uniform U { uint tiles; };
shared float part[64];
uint first = 3u;
uint tile;
bool is_past() { return tile + first >= tiles * gl_NumWorkGroups.x; }
void main() {
  tile = gl_WorkGroupID.x;
  if (is_past()) return;
  part[gl_LocalInvocationIndex] = o[gl_GlobalInvocationID.x];
  barrier();
  o[gl_GlobalInvocationID.x] = part[63u - gl_LocalInvocationIndex];
}";

const HLSL: &str = "RWStructuredBuffer<float> o : register(u0);
groupshared float part[64];
static uint tile;
[shader(\"compute\")] [numthreads(64, 1, 1)]
void main(uint3 group : SV_GroupID, uint index : SV_GroupIndex) {
  tile = group.x;
  if (tile >= 7) return;
  part[index] = o[index];
  GroupMemoryBarrierWithGroupSync();
  o[index] = part[63 - index];
}";

#[test]
#[ignore = "needs Dawn, glslang, DXC and slangc"]
fn a_barrier_may_depend_on_the_workgroup() {
    let project =
        project("a.comp", GLSL).file("shaders/b.comp.hlsl", HLSL).file("shaders/c.slang", HLSL);
    let spirv = build_files(&[project.path("shaders/a.comp")], &Config::new());
    let project = project.file("shaders/d.spv", spirv.artifact("a", Target::Spirv).bytes());
    let small = project.for_web().build_with(Config::new().optimize(Optimize::Size)).assert_ok();
    assert_eq!(assert_dawn_takes(&[small]), 4);
    assert_eq!(assert_dawn_takes(&[project.for_web().build().assert_ok()]), 4);
}

#[test]
#[ignore = "needs glslang"]
fn a_barrier_that_only_some_reach_is_shown_in_the_source() {
    let source = GLSL.replace("is_past())", "gl_GlobalInvocationID.x > tiles)");
    let built = project("a.comp", &source).for_web().build();
    assert_eq!(built.error().line, Some(13));
    assert_shows(
        &built.rendered(),
        &["`workgroupBarrier`", "11 │", "part ways", "global_invocation_id"],
    );
}

const GLSL_SUBGROUPS: &str = "#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint v[]; };
void main() { if (v[gl_LocalInvocationIndex] > 0u) v[0] = subgroupAdd(1u); }";

const SUBGROUPS: &str = "enable subgroups;
@group(0) @binding(0) var<storage, read_write> v: u32;
@compute @workgroup_size(64) fn main() { @if(FAST) v = subgroupAdd(1u); }";

#[test]
#[ignore = "needs Dawn and glslang"]
fn only_the_web_gets_the_directive_for_subgroups() {
    let project = project("a.comp", GLSL_SUBGROUPS).file("shaders/b.wgsl", SUBGROUPS);
    let project = project.settings("targets = ['wgsl']\nshader.b.variants.FAST = [false, true]");
    let desktop = project.build();
    assert_eq!(desktop.rendered(), "");
    desktop.all_artifacts().iter().for_each(|it| validate(it).unwrap());

    let web = project.for_web().build().assert_ok();
    assert_eq!(web.compiled, 0, "the platforms share their cache entries");
    let enabled =
        web.all_artifacts().iter().filter(|it| it.text().contains("enable subgroups;")).count();
    assert_eq!((enabled, assert_dawn_takes(&[web])), (2, 3));
}

#[test]
#[ignore = "needs Dawn"]
fn a_run_time_variant_enables_subgroups_if_it_uses_them() {
    let project = project("b.wgsl", SUBGROUPS)
        .settings("variants.FAST = [false, true]\nrun-time-variants = ['FAST']");
    let chosen = |built: Built| {
        let pieces = built.assert_ok().artifact("b", Target::Wgsl).text();
        [0, 1].map(|key| shader_runtime::pieces::select(&pieces, key, "main").unwrap().wgsl)
    };
    let enables = |text: &String| text.contains("enable subgroups;");
    assert!(!chosen(project.build()).iter().any(enables));
    let web = chosen(project.for_web().build());
    assert_eq!(web.each_ref().map(enables), [false, true]);
    assert_eq!(dawn::refusals(&web), [None, None]);
}

#[test]
#[ignore = "needs Dawn and slangc"]
fn an_infinity_is_no_constant() {
    let source = "RWStructuredBuffer<float> o;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { o[0] = min(o[1], asfloat(0x7f800000)); }";
    assert_eq!(assert_dawn_takes(&[project("a.slang", source).for_web().build().assert_ok()]), 1);
}

#[test]
#[ignore = "needs Dawn, glslang, DXC and the validators"]
fn a_long_sum_is_not_nested_deeper_than_compilers_read() {
    let sum = |count| format!("void main() {{ o[0] = o[1]{}; }}", " + o[2]".repeat(count));
    let glsl = |count| {
        format!("#version 450\nlayout(binding = 0) buffer O {{ float o[]; }};\n{}", sum(count))
    };
    let project = project("a.comp", &glsl(150)).file("shaders/b.comp", glsl(300));
    assert_eq!(assert_dawn_takes(&[project.for_web().build().assert_ok()]), 2);

    let targets = [Target::Msl, Target::Hlsl, Target::GlslEs];
    let built = test_kit::build_file(project.path("shaders/b.comp"), &targets).assert_ok();
    targets.into_iter().for_each(|it| validate(&built.artifact("b", it)).unwrap());
}
