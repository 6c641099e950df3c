//! `judge FILE…` builds each shader alone for every target, and has each artifact judged by its
//! validator. It prints each refusal and each invalid artifact, then the counts, and fails if any
//! artifact is invalid.

use std::collections::BTreeMap;
use std::process::ExitCode;

use test_kit::{Target, build_file, validate_all};

fn main() -> ExitCode {
    let mut counts = BTreeMap::<(String, &str), usize>::new();
    for path in std::env::args().skip(1) {
        let built = build_file(std::path::absolute(&path).expect("a path"), Target::ALL);
        for error in built.errors() {
            println!("refused: {path}: {}", error.message);
        }
        let artifacts = built.all_artifacts();
        let verdicts = validate_all(&artifacts);
        for &target in Target::ALL {
            let own = artifacts.iter().zip(&verdicts).filter(|(it, _)| it.target == target);
            let verdict = match own.map(|(_, verdict)| verdict.clone()).reduce(Result::and) {
                None => "refused",
                Some(Ok(())) => "valid",
                Some(Err(said)) => {
                    println!("invalid: {path} as {target}: {}", said.replace('\n', "\n    "));
                    "invalid"
                }
            };
            *counts.entry((target.to_string(), verdict)).or_default() += 1;
        }
    }
    counts.iter().for_each(|((target, verdict), count)| println!("{target} {verdict}: {count}"));
    ExitCode::from(u8::from(counts.keys().any(|(_, verdict)| *verdict == "invalid")))
}
