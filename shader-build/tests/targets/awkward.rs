//! Shaders that naga's writers get wrong when left alone. Each builds and is valid for every
//! target, except where a line ends in `// refused for TARGET…: words of the reason`.

use std::fs;

use test_kit::{Config, Target, build_files, repository};

use crate::{TARGETS, assert_none, faults};

/// A refusal that a shader's comments announce.
struct Expected {
    file: String,
    line: usize,
    target: Target,
    words: String,
}

#[test]
#[ignore = "needs spirv-val, glslang and clang"]
fn each_is_valid_or_refused_at_its_line() {
    let folder = repository("shader-build/tests/targets/awkward");
    let mut expected = Vec::new();
    for entry in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        let file = entry.file_name().into_string().unwrap();
        for (text, line) in fs::read_to_string(entry.path()).unwrap().lines().zip(1..) {
            let Some((_, comment)) = text.split_once("// refused for ") else { continue };
            let (targets, words) = comment.split_once(": ").unwrap();
            expected.extend(targets.split(' ').map(|target| Expected {
                file: file.clone(),
                line,
                target: Target::from_name(target).unwrap(),
                words: words.to_owned(),
            }));
        }
    }
    let built = build_files(&[folder], Config::new().targets(TARGETS));
    let mut faults = faults(&built);
    for error in built.errors() {
        let text = error.to_string();
        let known = expected.iter().position(|it| {
            error.target == Some(it.target)
                && error.message.contains(&it.words)
                && text.contains(&format!("{}:{}:", it.file, it.line))
        });
        match known {
            Some(index) => _ = expected.swap_remove(index),
            None => faults.push(text),
        }
    }
    faults
        .extend(expected.iter().map(|it| format!("{} is not refused for {}", it.file, it.target)));
    assert_none(&faults);
}
