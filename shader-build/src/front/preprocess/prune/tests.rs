use std::process::Command;

use fastrand::Rng;

use super::*;

/// With `A` as 1 and `B` as 0, and `|` for the end of a line.
fn pruned(text: &str) -> Option<String> {
    let defines = ["A", "B"].map(|name| (name.to_owned(), String::new()));
    let text = format!("#define A 1\n#define B 0\n{}\n", text.replace(" | ", "\n"));
    let pruned = prune(&text, &defines, "")?;
    assert_eq!(pruned.lines().count(), text.lines().count());
    Some(Vec::from_iter(pruned.lines().filter(|line| !line.is_empty())).join(" | "))
}

#[test]
fn what_the_defines_rule_out_goes() {
    for (text, wanted) in [
        ("#if B | #if A | x | #endif | #elif A > 0 | y | #else | z | #endif", "y"),
        ("#ifndef A | #define A 5 | #endif | #if defined(GL_x) && B | x | #endif | y", "y"),
        ("#define BOTH (A && B) | #if BOTH | x | #endif", "#define BOTH (A && B)"),
        ("#if B | x | #elif C | y | #elif A | z | #endif", "#if   C | y | #else | z | #endif"),
        ("#define C B | C", "#define B 0 | #define C B | C"),
    ] {
        assert_eq!(pruned(text).as_deref(), Some(wanted));
    }
}

#[test]
fn what_only_the_compiler_can_decide_stays() {
    for text in [
        "#if C && A | x | #endif",
        "#if A - 2 < 0u | x | #endif",
        "#if A << 31 > 0 | x | #endif",
        "#ifdef C | #undef A | #endif | #if A | x | #endif",
        "#ifdef C | #define D A | #else | #if D | x | #endif | #endif",
        "#define D() A | #if D | x | #endif",
        "#define D D + A | #if D | x | #endif",
        "#define A 2",
    ] {
        assert_eq!(pruned(text), Some(format!("#define A 1 | {text}")));
    }
    let pasted = "#define XY A | #define JOIN(a, b) a ## b | JOIN(X, Y)";
    assert_eq!(pruned(pasted), Some(format!("#define A 1 | {pasted}")));
    for malformed in ["#if A | #else | #else | #endif", "#if A | #endif A", "#endif"] {
        assert_eq!(pruned(malformed), None);
    }
}

/// `A` and `B` are defines, the text may define `C` and `D`, and only the compiler defines `E`.
const NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];

fn expression(rng: &mut Rng, depth: u8) -> String {
    let name = NAMES[rng.usize(..5).min(rng.usize(..5))];
    match rng.u8(..if depth == 0 { 3 } else { 7 }) {
        0 => rng.u8(..3).to_string(),
        1 | 2 => name.into(),
        3 => format!("!({})", expression(rng, depth - 1)),
        _ => {
            let operator = OPERATORS[rng.usize(3..OPERATORS.len())];
            format!("{} {operator} {}", expression(rng, depth - 1), expression(rng, depth - 1))
        }
    }
}

fn block(rng: &mut Rng, depth: u8) -> String {
    let statement = |rng: &mut Rng| {
        let name = NAMES[rng.usize(..4)];
        match rng.u8(..if depth == 0 { 3 } else { 8 }) {
            0 => format!("line{} {}\n", rng.u16(..), expression(rng, 0)),
            1 => format!("#undef {name}\n#define {name} {}\n", expression(rng, 1)),
            2 if rng.bool() => format!("#undef {name}\n"),
            2 => format!("line{}\n", rng.u16(..)),
            kind => {
                let mut text = match kind {
                    3 => format!("#ifndef {name}\n"),
                    4 => format!(
                        "#if defined({}) && {}\n",
                        NAMES[rng.usize(..5)],
                        expression(rng, 1)
                    ),
                    _ => format!("#if {}\n", expression(rng, 2)),
                };
                text += &block(rng, depth - 1);
                for _ in 0..rng.u8(..3) {
                    text += &format!("#elif {}\n{}", expression(rng, 2), block(rng, depth - 1));
                }
                if rng.bool() {
                    text += &format!("#else\n{}", block(rng, depth - 1));
                }
                text + "#endif\n"
            }
        }
    };
    (0..rng.u8(1..3)).map(|_| statement(rng)).collect()
}

#[test]
#[ignore = "needs clang 19"]
fn another_preprocessor_makes_the_same_of_a_pruned_text() {
    let defines = ["A", "B"].map(|name| (name.to_owned(), String::new()));
    let (mut rng, mut texts) = (Rng::with_seed(1), [String::new(), String::new()]);
    for _ in 0..2000 {
        let text =
            format!("#define A {}\n#define B {}\n{}", rng.u8(..3), rng.u8(..3), block(&mut rng, 2));
        let pruned = prune(&text, &defines, "").unwrap();
        for (all, own) in texts.iter_mut().zip([text, pruned]) {
            *all += &format!("#undef A\n#undef B\n#undef C\n#undef D\n{own}end __LINE__\n");
        }
    }
    assert!(texts[1].len() < texts[0].len() * 3 / 4);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("text.c");
    let [whole, pruned] = texts.map(|text| {
        std::fs::write(&file, text).unwrap();
        let output =
            Command::new("clang-19").args(["-E", "-P", "-w", "-DE=2"]).arg(&file).output().unwrap();
        assert!(output.status.success());
        Vec::from_iter(
            String::from_utf8(output.stdout).unwrap().split_whitespace().map(String::from),
        )
    });
    assert!(whole == pruned);
}
