//! What we call a success, DXC accepts under both language versions.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use test_kit::{Project, Target, build_file, probe, repository, run};

use crate::container::{part, signature};

/// `dxil` is the same HLSL under DXC's default version, and has the flags that the walk found.
fn check(path: &Path) -> Result<(), String> {
    let built = build_file(path, &[Target::Hlsl, Target::Dxil]);
    if !built.errors().is_empty() {
        return Err(built.rendered());
    }
    if let Some(difference) = crate::flags::disagreement(&built) {
        return Err(format!("{}: {difference}", path.display()));
    }
    for hlsl in built.all_artifacts().iter().filter(|artifact| artifact.target == Target::Hlsl) {
        let is_narrow = hlsl.usage.features.iter().any(|name| name == "NativeLowPrecision");
        // DXC reads the whole file for any entry point, so one of each profile is enough.
        let entries = hlsl.usage.entry_points.chunk_by(|a, b| a.profile == b.profile);
        for entry in entries.map(|alike| &alike[0]) {
            let mut dxc = Command::new("dxc");
            dxc.args(["-HV", "2018", "-E", &entry.name, "-T", entry.profile.as_ref().unwrap()]);
            run(dxc.args(is_narrow.then_some("-enable-16bit-types")).arg(&hlsl.path))?;
        }
    }
    Ok(())
}

fn files_in(folder: PathBuf) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it != "snap")).collect();
    assert!(!files.is_empty());
    files
}

fn check_all(paths: Vec<PathBuf>) {
    let failures: Vec<_> = paths.iter().filter_map(|path| check(path).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs DXC and glslang"]
fn the_probes_compile() {
    check_all(
        ["invalid", "pinned", "panic"].into_iter().flat_map(|it| files_in(probe(it))).collect(),
    );
}

#[test]
#[ignore = "needs DXC and glslang"]
fn awkward_shaders_compile() {
    check_all(files_in(repository("shader-build/tests/direct3d/awkward")));
}

#[test]
#[ignore = "needs DXC"]
fn the_validator_refuses_a_damaged_container_that_has_a_digest() {
    let built = build_file(probe("flags/wave_sum.wgsl"), &[Target::Dxil]).assert_ok();
    let artifact = built.artifact("wave_sum", Target::Dxil);
    test_kit::validate(&artifact).unwrap();
    let whole = artifact.bytes();
    let start = |name| whole.element_offset(&part(&whole, name)[0]).unwrap();
    // The digest, the feature flags, and the magic number of the bitcode.
    for (at, words) in
        [(4, "digest"), (start("SFI0") + 1, "Feature Info"), (start("DXIL") + 24, "dxv")]
    {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x40;
        fs::write(&artifact.path, damaged).unwrap();
        let verdict = test_kit::validate(&artifact).unwrap_err();
        assert!(verdict.contains(words), "{verdict}");
    }
}

#[test]
fn trunc_is_floor_or_ceil() {
    let built = build_file(probe("pinned/hlsl_trunc.wgsl"), &[Target::Hlsl]).assert_ok();
    let text = built.all_artifacts()[0].text();
    assert!(
        text.contains("floor(") && text.contains("ceil(") && !text.contains("trunc("),
        "{text}"
    );
}

#[test]
#[ignore = "needs DXC"]
fn a_fragment_shader_links_with_a_vertex_shader_that_it_never_saw() {
    let vertex = "struct Out {
            @location(4) @interpolate(flat) id: u32,
            @location(0) uv: vec2f,
            @builtin(position) position: vec4f,
            @location(1) @interpolate(flat) cell: vec2i,
            @location(5) fog: f32,
        }
        @vertex fn main() -> Out { return Out(); }";
    let fragment = "@fragment
        fn main(@builtin(front_facing) front: bool, @location(4) @interpolate(flat) id: u32)
        -> @location(0) u32 { return id + u32(front); }";
    let project = Project::new().file("shaders/v.wgsl", vertex).file("shaders/f.wgsl", fragment);
    let built = project.settings("targets = ['dxil']").build().assert_ok();
    let outputs = signature(&built.artifact("v", Target::Dxil).bytes(), "OSG1");
    let mut inputs = signature(&built.artifact("f", Target::Dxil).bytes(), "ISG1");
    inputs.retain(|input| input.semantic != "SV_IsFrontFace0");
    assert!(inputs.iter().any(|input| input.semantic == "LOC4"));
    assert!(inputs.iter().all(|input| outputs.contains(input)), "{inputs:?}\n{outputs:?}");
}

#[test]
#[ignore = "needs DXC"]
fn dxil_is_the_same_from_any_folder() {
    let text = fs::read_to_string(probe("flags/wave_sum.wgsl")).unwrap();
    let dxil =
        || crate::build("a.wgsl", &text, "targets = ['dxil']").artifact("a", Target::Dxil).bytes();
    assert_eq!(dxil(), dxil());
}

#[test]
#[ignore = "needs DXC"]
fn a_member_after_three_rows_keeps_its_offset() {
    let source = "struct Light { turn: mat3x3f, gain: f32, tints: array<vec3f, 2>, fog: f32 }
        @group(0) @binding(0) var<uniform> light: Light;
        @fragment fn main() -> @location(0) f32 { return light.gain + light.fog; }";
    let hlsl = crate::build("a.wgsl", source, "targets = ['hlsl']").artifact("a", Target::Hlsl);
    let listing = run(Command::new("dxc").args(["-T", "ps_6_0"]).arg(&hlsl.path)).unwrap();
    let offset = |member: &str| {
        let line = listing.lines().find(|line| line.contains(member)).unwrap();
        line.split_whitespace().last().unwrap()
    };
    assert_eq!([" gain;", " tints[2];", " fog;"].map(offset), ["48", "64", "96"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_loop_that_never_ends_is_given_an_end() {
    for header in ["while (true)", "for (uint i = ticks; i >= 0u; i--)", "for (int i = 0; i < 4;)"]
    {
        let source = format!(
            "#version 450\nlayout(binding = 0) buffer Clock {{ uint ticks; }};
             void main() {{ {header} {{ atomicAdd(ticks, 1u); }} }}"
        );
        crate::build("a.comp", &source, "targets = ['dxil']").assert_ok();
    }
    let source = "#version 450\nlayout(binding = 0) buffer Clock { uint ticks; };
        void main() { do { ticks++; } while (true); }";
    crate::build("a.comp", source, "targets = ['dxil']").assert_ok();
}

#[test]
#[ignore = "needs DXC"]
fn an_index_into_a_binding_array_is_clamped_with_bounds_checks() {
    let source = "enable wgpu_binding_array;
        struct Cell { value: vec4f }
        @group(0) @binding(0) var textures: binding_array<texture_2d<f32>, 4>;
        @group(0) @binding(1) var samplers: binding_array<sampler, 6>;
        @group(0) @binding(2) var<storage> buffers: binding_array<Cell, 8>;
        @fragment fn main(@location(0) @interpolate(flat) i: i32) -> @location(0) vec4f {
            return textureSample(textures[i], samplers[i], vec2(0.5)) + buffers[i].value;
        }";
    for is_checked in [true, false] {
        let settings = format!("targets = ['hlsl', 'dxil']\nbounds-checks = {is_checked}");
        let text = crate::build("a.wgsl", source, &settings)
            .assert_ok()
            .artifact("a", Target::Hlsl)
            .text();
        for (name, last) in [("textures", 3), ("samplers", 5), ("buffers", 7)] {
            let clamped = format!("{name}[NonUniformResourceIndex(min(uint(i), {last}u))]");
            assert_eq!(text.contains(&clamped), is_checked, "{text}");
        }
    }
}

#[test]
#[ignore = "needs DXC"]
fn names_that_dxc_has_taken_are_changed_in_members_too() {
    let source = "struct In { @location(1) naga_unused0: f32, @location(2) _Pragma: f32 }
        const STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS = 2f;
        @fragment fn main(given: In) -> @location(0) f32 {
            return given.naga_unused0 + given._Pragma * STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS;
        }";
    crate::build("a.wgsl", source, "targets = ['dxil']").assert_ok();
}
