//! Runs each shader in `shaders/` as its reference compiler's SPIR-V and as our artifacts, and
//! expects the same bytes. Together they use most of what the SPIR-V reader is allowed to see.

use std::fs;
use std::path::Path;

use conformance::run::{Case, Expectations, Harness, Leg};

const WORDS: usize = 16_384;

/// The text of a shader, with what it includes.
fn source(file: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/differential/shaders");
    let text = fs::read_to_string(folder.join(file)).unwrap();
    let lines = text.lines().map(|line| match line.strip_prefix("#include ") {
        Some(name) => source(name.trim_matches('"')),
        None => format!("{line}\n"),
    });
    lines.collect()
}

/// The harness reads binding 0 back. This puts there the data that some shaders write at binding 1.
fn with_buffers_exchanged(source: &str) -> Option<String> {
    let start =
        ["binding = ", "register(u", "Binding "].into_iter().find(|it| source.contains(it))?;
    let [first, second] = [0, 1].map(|binding| format!("{start}{binding}"));
    let pieces: Vec<_> = source.split(&first).map(|it| it.replace(&second, &first)).collect();
    source.contains(&second).then(|| pieces.join(&second))
}

fn cases(file: &str) -> Vec<Case> {
    // Distinct, and exact under the shaders' sums.
    let data = (0..WORDS).map(|at| ((at * 37 % WORDS) as f32 / 4.0 - 50.0).to_bits());
    let data: Vec<_> = data.collect();
    let source = source(file) + "// out: reference\n";
    let exchanged =
        with_buffers_exchanged(&source).map(|it| (format!("data-of-{file}"), it, data.clone()));
    let both = [(file.to_owned(), source, vec![0; WORDS])].into_iter().chain(exchanged);
    let case = |(name, source, initial)| Case {
        name,
        source,
        input: data.clone(),
        initial,
        workgroups: [1; 3],
    };
    both.map(case).collect()
}

#[test]
#[ignore = "needs all the tools"]
fn every_leg_gives_the_bytes_of_the_reference() {
    let files = [
        "assembled.spvasm",
        "atomics.comp",
        "constants.comp",
        "control_flow.comp",
        "floats.comp",
        "integers.comp",
        "lanes.comp",
        "lanes_in_rows.comp",
        "layouts.comp",
        "optimized.comp.hlsl",
        "packing.comp.hlsl",
        "specialization.comp",
        "subgroups.comp",
    ];
    let cases: Vec<_> = files.into_iter().flat_map(cases).collect();
    Expectations::assert_met(&Harness::new(), &cases, &Leg::chosen());
}
