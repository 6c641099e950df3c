//! The slots say where the HLSL has each resource.

use test_kit::{ArtifactFile, Target, build_file, probe, repository};

/// Each slot as `name register space`.
pub fn slots(artifact: &ArtifactFile) -> Vec<String> {
    let slots = artifact.usage.slots.iter().map(|slot| {
        let class = match slot.class.name() {
            "constant-buffer" => 'b',
            "shader-resource" => 't',
            "unordered-access" => 'u',
            "sampler" => 's',
            other => panic!("{other} is no register"),
        };
        format!("{} {class}{} {}", slot.name, slot.index, slot.space)
    });
    slots.collect()
}

/// Asserts that the text declares just the registers that the slots list.
#[track_caller]
fn check(artifact: &ArtifactFile, expected: &[&str]) {
    assert_eq!(slots(artifact), expected);
    let text = artifact.text();
    let clauses = text.split("register(").skip(1).map(|rest| rest.split(')').next().unwrap());
    let mut declared: Vec<_> = clauses
        .map(|clause| clause.split_once(", space").unwrap_or((clause, "0")))
        .map(|(register, space)| format!("{register} {space}"))
        .collect();
    let mut listed: Vec<_> = expected.iter().map(|slot| slot.split_once(' ').unwrap().1).collect();
    declared.sort();
    listed.sort();
    assert_eq!(declared, listed);
}

#[test]
fn arrays_push_later_bindings_up_and_unsized_ones_have_a_space_each() {
    let path = repository("shader-build/tests/direct3d/awkward/arrays.wgsl");
    let hlsl = build_file(path, &[Target::Hlsl]).assert_ok().artifact("arrays", Target::Hlsl);
    let expected = [
        "few t0 0",
        "one t4 0",
        "samplers s5 0",
        "shadow s8 0",
        "all_2d t0 1000",
        "all_3d t0 2000",
        "shadows s0 1001",
        "items u1 1",
        "fixed t0 2001",
        "images u3 1",
        "video.plane0 t0 2",
        "video.plane1 t1 2",
        "video.plane2 t2 2",
        "video.params b0 2",
        "after_video t3 2",
        "plain s4 2",
    ];
    check(&hlsl, &expected);
    assert!(!hlsl.text().contains("Heap"));
}

#[test]
fn what_the_compiler_adds_is_in_the_slots() {
    let source = "var<immediate> shift: vec4f;
        @group(3) @binding(7) var<uniform> turn: mat2x2f;
        @vertex fn main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            return shift + turn[index].xyxy;
        }";
    let built = crate::build("a.wgsl", source, "targets = ['hlsl']").assert_ok();
    check(
        &built.artifact("a", Target::Hlsl),
        &["turn b7 3", "shift b0 255", "special_constants b1 255"],
    );
}

#[test]
#[ignore = "needs glslang"]
fn a_combined_sampler_has_one_number_in_two_classes() {
    let built = build_file(probe("refused/combined_sampler.frag"), &[Target::Hlsl]).assert_ok();
    let hlsl = &built.all_artifacts()[0];
    let slots = slots(hlsl);
    assert_eq!(slots.len(), 4);
    assert!(slots.chunks(2).all(|pair| pair[0].replace(" t", " s") == pair[1]), "{slots:?}");
    check(hlsl, &slots.iter().map(String::as_str).collect::<Vec<_>>());
}
