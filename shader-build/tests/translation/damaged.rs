use test_kit::{Project, Target, build_file, repository};

/// A `.spv` file comes from anywhere, so no word of it may be trusted.
#[test]
#[ignore = "needs glslang"]
fn damaged_spirv_is_an_error_and_never_a_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    let project = Project::new().settings("targets = ['wgsl']");
    for source in [
        "conformance/tests/differential/shaders/control_flow.comp",
        "conformance/tests/differential/shaders/layouts.comp",
        "conformance/tests/differential/shaders/specialization.comp",
        "probes/miscompile/compare_grad.frag",
        "probes/refused/matrix_varying.vert",
    ] {
        let bytes = build_file(repository(source), &[Target::Spirv]).all_artifacts()[0].bytes();
        for _ in 0..60 {
            let mut damaged = bytes.clone();
            let words = damaged.as_chunks_mut::<4>().0;
            for _ in 0..random.usize(1..4) {
                let (to, from) = (random.usize(5..words.len()), random.usize(5..words.len()));
                words[to] =
                    if random.bool() { words[from] } else { random.u32(..64).to_le_bytes() };
            }
            project.file(&format!("shaders/s{}.spv", random.u64(..)), damaged);
        }
    }
    let built = project.build();
    assert!(built.errors().len() > 100, "the damage went unnoticed");
    for error in built.errors() {
        assert!(!error.message.contains("panicked"), "{error}");
    }
}
