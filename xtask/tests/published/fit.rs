//! Which edits a running game takes, and what it says of the others.

use shader_build::session::plumbing::restart_reasons;
use shader_runtime::{Stage, Target};

use crate::session::{LIT, Session};

/// What a game on `target` says after `from` is replaced by `to`, and whether it took the edit.
#[track_caller]
fn edit(session: &Session, target: Target, from: &str, to: &str) -> Result<Option<String>, String> {
    assert!(LIT.contains(from), "{from}");
    let (mut game, mut daemon) = (session.game(target), session.daemon());
    let now = session.save(&mut daemon, &LIT.replace(from, to));
    assert_eq!(now.len(), 1, "`{to}` does not compile");
    let (changes, status) = (game.poll(), game.status());
    assert_eq!(changes.is_empty(), status.error().is_some());
    let restart = restart_reasons(&session.built, &now);
    assert_eq!(restart.is_empty(), status.error().is_none(), "{to}: {restart:?} {status:?}");
    status.error().map_or(Ok(status.warning().map(str::to_owned)), |error| Err(error.to_owned()))
}

#[track_caller]
fn assert_refused(session: &Session, target: Target, edits: &[(&str, &str, &str)]) {
    for (from, to, says) in edits {
        let error = edit(session, target, from, to).expect_err(to);
        assert!(error.contains(says), "`{to}` should say \"{says}\", but says:\n{error}");
    }
}

#[test]
fn edits_that_fit_the_layouts_are_taken() {
    for target in [Target::Wgsl, Target::Spirv, Target::SpirvWgpu, Target::Hlsl, Target::Msl] {
        let session = Session::new(&format!("targets = ['{target}']"));
        for (from, to) in [
            ("1.5", "2.5"),
            ("material.color *", "vec4f(1.0) *"),
            ("1.5", "textureLoad(albedo, vec2i(), 0)"),
            ("0.0, 1.0)", "material.gloss, weights[0])"),
            ("fn cs() {}", "fn cs() { _ = material.gloss; }"),
            ("struct Material", "// A comment.\nconst NEW = 1;\nstruct Material"),
            ("@compute", "@compute @workgroup_size(1) fn another() {}\n@compute"),
        ] {
            edit(&session, target, from, to).expect(to);
        }
    }
}

#[test]
fn edits_that_do_not_fit_are_refused_with_the_reason() {
    let edits = [
        (
            "roughness: f32, gloss",
            "gloss: f32, roughness",
            "`Material.roughness` moved from byte 16 to 20",
        ),
        ("gloss: f32", "gloss: u32", "`Material.gloss` changed from f32 to u32"),
        ("gloss: f32", "gloss: f32, more: f32", "`Material` gained the field `more`"),
        (", gloss: f32", "", "`Material` lost the field `gloss`"),
        ("gloss: f32", "@size(32) gloss: f32", "the size of `Material` changed from 32 to 64"),
        ("@binding(1)", "@binding(5)", "the shader gained `albedo` (group 0, binding 5)"),
        ("texture_2d<f32>", "texture_cube<f32>", "from a 2d float texture to a cube float texture"),
        ("var<uniform>", "var<storage>", "a uniform buffer of Material to a read storage buffer"),
        (
            "@group(0) @binding(0)",
            "// shader-build: dynamic-offset\n@group(0) @binding(0)",
            "dynamic offset",
        ),
        ("@location(0) corner", "@location(1) corner", "`corner`: 2 x f32 at location 1"),
        ("-> @location(0)", "-> @location(1)", "lost an output of 4 x f32 at location 0"),
        ("fn cs", "fn renamed", "the shader lost the compute entry point `cs`"),
        ("size(8)", "size(16)", "`cs` changed from 8 x 1 x 1 to 16 x 1 x 1"),
        ("const TINT = 0.25", "override TINT: f32", "the override `TINT`, with no default"),
    ];
    assert_refused(&Session::new(""), Target::Wgsl, &edits);
}

#[test]
fn passthrough_refuses_what_wgpu_would_have_checked() {
    let edits = [
        ("@group(0) @binding(1) var albedo: texture_2d<f32>;", "", "the shader lost `albedo`"),
        ("@location(0) uv", "@location(3) uv", "gained a varying of 2 x f32 at location 3"),
    ];
    assert_refused(&Session::new("targets = ['spirv-wgpu']"), Target::SpirvWgpu, &edits);
    let checked = Session::new("");
    for (from, to, _) in edits {
        assert_eq!(edit(&checked, Target::Wgsl, from, to), Ok(None));
    }
}

#[test]
fn an_engine_is_refused_a_slot_that_it_does_not_fill() {
    let session = Session::new("targets = ['glsl-es']");
    let edits = [("1.5", "textureLoad(albedo, vec2i(), 0)", "gained the slot of `albedo`")];
    assert_refused(&session, Target::GlslEs, &edits);
}

#[test]
fn a_new_constant_is_taken_and_the_stale_copy_is_named() {
    let warning = edit(&Session::new(""), Target::Wgsl, "0.25", "0.75").unwrap().unwrap();
    assert!(warning.contains("the constant `TINT` changed from 0.25 to 0.75"), "{warning}");
}

#[test]
fn other_settings_are_refused() {
    let session = Session::new("");
    for (settings, says) in [
        ("defines = { N = 2 }", "the setting `defines` changed from {} to {N = 2}"),
        ("variants = { A = [1, 2] }", "the setting `variants` changed from nothing to A = [1, 2]"),
        ("bounds-checks = false", "the setting `bounds-checks` changed from true to false"),
        ("target.wgsl.defines.N = 2", "`target.wgsl.defines` changed from nothing to {N = 2}"),
        ("targets = ['msl']", "the daemon's setting `targets` leaves out `wgsl`"),
    ] {
        session.project.settings(settings);
        assert_refused(&session, Target::Wgsl, &[("1.5", "2.5", says)]);
    }
}

#[test]
fn an_engine_gets_the_artifacts_of_its_target_that_changed() {
    let session = Session::new("targets = ['spirv', 'msl', 'hlsl']\nvariants = { A = [1, 2] }");
    let mut daemon = session.daemon();
    let [mut vulkan, mut metal] = [Target::Spirv, Target::Msl].map(|target| session.game(target));
    session.save(&mut daemon, &LIT.replace("1.5", "f32(constants::A) * 7.0"));
    let changes = vulkan.poll();
    assert!(
        changes
            .iter()
            .map(|change| (change.shader(), change.variant()))
            .eq([("lit", 0), ("lit", 1)])
    );
    let built = session.project.build();
    for (change, artifact) in changes.iter().zip(built.artifacts("lit", Target::Spirv)) {
        assert_eq!(change.bytes(), artifact.bytes());
        assert_eq!(change.to_words()[0], 0x0723_0203);
        assert!(change.entry_points().any(|entry| entry == (Stage::Fragment, "fs")));
    }
    assert_eq!(metal.poll().len(), 2);

    // Only the second variant comes out differently.
    session.save(&mut daemon, &LIT.replace("1.5", "f32(constants::A * constants::A) * 7.0"));
    assert!(metal.poll().iter().map(|change| change.variant()).eq([1]));
}

/// The first release's facts have other keys, so comparing them would find nothing to refuse.
#[test]
fn facts_of_the_first_release_are_refused_whole() {
    use shader_runtime::reload::published::{Differences, Facts};
    let first = "same\t\tthe version of shader-build\t0.1.0\nat-most\t\tthe shader\n";
    let now = Facts::default().text;
    assert!(now.starts_with("same\t\tthe version of shader-build\t"));
    for (built, now) in [(first, &*now), (&*now, first)] {
        let refusals = Differences::between(built, now, &[Target::Wgsl]).refusals;
        assert!(refusals[0].contains("shader-build changed from version"), "{refusals:?}");
    }
}
