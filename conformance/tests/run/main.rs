//! Every file in `cases/` is built for every target and run, and must give what its comments say.
//! `conformance/src/run/comments.rs` lists the comments.
//!
//! `SHADER_RUN_CASES` is a part of the names to run, or else the absolute path of another file or
//! folder. `SHADER_RUN_LEGS` lists the legs with commas, or is `all`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use conformance::run::{Case, Expectations, Harness, Leg};

fn chosen_files() -> Vec<PathBuf> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/cases");
    let choice = env::var("SHADER_RUN_CASES").unwrap_or_default();
    let (folder, part) = match Path::new(&choice) {
        path if path.is_absolute() && path.is_file() => return vec![path.into()],
        path if path.is_absolute() => (path, ""),
        _ => (own.as_path(), choice.as_str()),
    };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|it| it.is_file() && name(it).contains(part)).collect();
    paths.sort();
    paths
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

#[test]
#[ignore = "needs all the tools"]
fn every_case_gives_its_words_on_every_leg() {
    let read = |path: &PathBuf| Case::from_comments(name(path), &fs::read_to_string(path).unwrap());
    let cases: Vec<_> = chosen_files().iter().map(read).collect();
    assert!(!cases.is_empty(), "no case is chosen");
    let expectations: Vec<_> = cases.iter().map(Expectations::of).collect();
    let (harness, legs) = (Harness::new(), Leg::chosen());
    let results = harness.reference(&cases).into_iter().zip(harness.run(&cases, &legs));

    let mut faults = Vec::new();
    for ((case, expected), (reference, outcomes)) in cases.iter().zip(expectations).zip(results) {
        let outcomes: Vec<_> = legs.iter().copied().zip(outcomes).collect();
        for (leg, outcome) in outcomes.iter().filter(|(_, it)| it.is_beyond_driver()) {
            println!("{} is not run as {leg}: {outcome:?}", case.name);
        }
        let found = expected.faults(&reference, &outcomes);
        faults.extend(found.into_iter().map(|fault| format!("{} {fault}", case.name)));
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
