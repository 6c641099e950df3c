//! Every file in `cases/` is built for every target and run, and must give what its comments say.
//! `conformance/src/run/comments.rs` lists the comments.
//!
//! `SHADER_RUN_CASES` is a part of the names to run, or else the absolute path of another file or
//! folder. `SHADER_RUN_LEGS` lists the legs with commas, or is `all`.

mod metal;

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
    Expectations::assert_met(&Harness::new(), &cases, &Leg::chosen());
}
