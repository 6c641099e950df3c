//! HLSL and DXIL, with DXC as the judge.

mod container;
mod corpus;
mod flags;
mod hardware;
mod refusals;
mod registers;
mod sources;
mod validity;

use test_kit::{Built, Project};

/// Builds one file of `shaders/` with these settings.
fn build(file: &str, text: &str, settings: &str) -> Built {
    Project::new().file(&format!("shaders/{file}"), text).settings(settings).build()
}

/// Asserts that the build has one error, on this line, which says this.
#[track_caller]
fn assert_refused(built: &Built, line: usize, words: &str) {
    let rendered = built.error().to_string();
    assert!(rendered.contains(words), "expected `{words}` in:\n{rendered}");
    assert!(rendered.contains(&format!(":{line}:")), "expected line {line} in:\n{rendered}");
}
