//! The Metal leg stops where Metal leaves the result undefined, so that such an artifact cannot pass.

use std::fs;
use std::process::{Command, Stdio};

use test_kit::{Project, metal};

/// Each statement is given a `zero` that the compiler cannot know, and the words that must be said.
const UNDEFINED: &[(&str, &str)] = &[
    ("out[0] = (2147483647 + zero) + 1;", "signed integer overflow"),
    ("out[0] = (int2(2147483647) * (zero + 2)).x;", "signed integer overflow"),
    ("out[0] = ushort(zero - 1) * ushort(zero - 1);", "signed integer overflow"),
    ("out[0] = 1 / zero;", "division by zero"),
    ("out[0] = 1u << (zero + 32);", "shift exponent"),
    ("out[0] = (ushort2(1) << uint2(zero + 16)).x;", "a shift by the width"),
    ("out[0] = int(float(zero) + 1e20);", "outside the range"),
    ("out[0] = int2(0)[zero + 2];", "an index outside"),
    ("int two[2] = {}; out[0] = two[zero + 2];", "out of bounds"),
    ("out[zero + 4] = 1;", "SEGV"),
    ("out[0] = clamp(zero, 1, 0);", "bounds reversed"),
    ("out[0] = smoothstep(1.0, 0.0, 0.5);", "do not rise"),
    ("out[0] = extract_bits(zero, 31, 2);", "past the last bit"),
    ("if (thread_index) threadgroup_barrier(mem_flags::mem_none);", "a barrier that some"),
];

#[test]
#[ignore = "needs clang"]
fn what_is_undefined_stops_a_kernel() {
    let start = "int* out = &(int&)__cpu::buffer(0); int zero = out[1];
                 uint thread_index = __cpu::current().thread_index_in_threadgroup;";
    let statements = UNDEFINED.iter().map(|(statement, _)| *statement).chain(["out[3] = 1;"]);
    let kernels: String = statements.map(|it| format!("[] {{ {start} {it} }},\n")).collect();
    let source =
        format!("using namespace metal;\nvoid (*const __cpu::kernels[])() = {{{kernels}}};");
    let scratch = Project::new().file("a.cpp", source);
    metal::link(&scratch.path("a.cpp"), &scratch.path("a")).unwrap();

    let run = |kernel: usize| {
        let input = [kernel as u32, 2, 1, 1, 1, 1, 1, 1, 4, 0, 0, 0, 0];
        scratch.file("input", bytemuck::cast_slice::<_, u8>(&input));
        let input = Stdio::from(fs::File::open(scratch.path("input")).unwrap());
        Command::new(scratch.path("a")).stdin(input).output().unwrap()
    };
    assert_eq!(run(UNDEFINED.len()).stdout, bytemuck::cast_slice::<_, u8>(&[0, 0, 0, 1]));
    for (kernel, (statement, words)) in UNDEFINED.iter().enumerate() {
        let output = run(kernel);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(words), "{statement}\n{said}");
    }
}
