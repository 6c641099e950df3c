//! SPIR-V files, whole and damaged.

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use test_kit::{Project, Target};

use crate::{offsets, resources};

/// A module from another compiler than glslang or DXC, made with no outside program.
fn module(with_names: bool) -> Vec<u8> {
    let source = "
        struct Sun { turn: mat3x3f, levels: array<vec4f, 3>, power: f32 }
        @group(0) @binding(0) var<uniform> sun: Sun;
        @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
        @group(1) @binding(0) var shadow: texture_depth_2d;
        @group(1) @binding(1) var compare: sampler_comparison;
        var<workgroup> tile: array<f32, 8>;
        fn look(with_this: sampler_comparison) -> f32 { return textureSampleCompareLevel(shadow, with_this, vec2f(), 0.); }
        @compute @workgroup_size(8) fn add() { sums[0] = look(compare) + tile[1]; }
        @vertex fn place(@location(2) at: vec3f) -> @builtin(position) vec4f { return vec4f(sun.turn * at, 1.); }";
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let flags = if with_names { spv::WriterFlags::DEBUG } else { spv::WriterFlags::empty() };
    let options = spv::Options { flags, fake_missing_bindings: true, ..Default::default() };
    spv::write_vec(&module, &info, &options, None)
        .unwrap()
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

#[test]
fn a_file_is_its_own_artifact_and_is_reflected_with_or_without_names() {
    let project = Project::new()
        .file("shaders/named.spv", module(true))
        .file("shaders/bare.spv", module(false));
    let built = project.build().assert_ok();
    assert_eq!(built.artifact("named", Target::Spirv).bytes(), module(true));
    let named = &built.shader("named").interface;
    assert_eq!(
        resources(named),
        [
            "0.0 sun UniformBuffer",
            "0.1 sums StorageBuffer ReadWrite",
            "1.0 shadow Texture D2 Depth",
            "1.1 compare Sampler Comparison"
        ]
    );
    assert_eq!(
        (offsets(named, "Sun"), named.structs[0].size),
        ("turn@0 levels@48 power@96".into(), 112)
    );
    assert_eq!((named.entry_points[0].workgroup_size, named.workgroup_memory), ([8, 1, 1], 32));
    assert_eq!(named.entry_points[1].inputs[0].varyings[0].location, 2);
    assert_eq!(resources(&built.shader("bare").interface)[3], "1.1 binding_1_1 Sampler Comparison");
}

#[test]
fn a_file_that_is_no_module_is_refused_with_the_cause() {
    let whole = module(true);
    let swapped: Vec<_> = whole.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    for (bytes, cause) in [
        (&[][..], "empty"),
        (b"; SPIR-V\n", "magic number"),
        (&swapped, "big-endian"),
        (&whole[..12], "truncated"),
        (&whole[..whole.len() - 1], "truncated"),
        (&whole[..whole.len() - 4], "truncated"),
    ] {
        let built = Project::new().file("shaders/a.spv", bytes).build();
        assert!(built.error().message.contains(cause), "{}", built.rendered());
    }
}

#[test]
fn no_truncated_module_passes() {
    let (whole, project) = (module(true), Project::new());
    for length in (0..whole.len()).step_by(4) {
        project.file(&format!("shaders/cut{length}.spv"), &whole[..length]);
    }
    assert_eq!(project.build().errors().len(), whole.len() / 4);
}

#[test]
fn no_damage_causes_a_panic() {
    const CASES: usize = 600;
    let (whole, project) = (module(true), Project::new());
    let mut random = fastrand::Rng::with_seed(5);
    for case in 0..CASES {
        let mut words: Vec<_> =
            whole.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        for _ in 0..random.usize(1..4) {
            // Declarations come first, and are what is read most closely.
            let end = words.len() / random.usize(1..4);
            let at = random.usize(5..end);
            words[at] = match random.u8(0..5) {
                0 => words[at] ^ 1 << random.u32(0..32),
                1 => words[at] & !0xffff | random.u32(0..90),
                2 => u32::MAX - random.u32(0..2),
                _ => random.u32(0..40),
            };
        }
        project.file(
            &format!("shaders/case{case}.spv"),
            words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(),
        );
    }
    let built = project.settings("targets = ['spirv', 'wgsl']").bindings();
    let panics: Vec<_> =
        built.errors().into_iter().filter(|it| it.to_string().contains("panic")).collect();
    assert!(panics.is_empty(), "{panics:#?}");
    assert!(
        (1..CASES).contains(&built.shaders.len()),
        "both sound and unsound modules should be among them"
    );
}
