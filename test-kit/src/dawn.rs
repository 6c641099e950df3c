//! The verdict of Dawn, which is Chrome's WebGPU, on WGSL.

use std::io::{Seek, Write};
use std::process::Command;

/// For each text, Dawn's first error if it refuses it. One process judges them all.
pub fn refusals(texts: &[String]) -> Vec<Option<String>> {
    let mut input = tempfile::tempfile().unwrap();
    texts.iter().for_each(|text| write!(input, "{text}\0").unwrap());
    input.rewind().unwrap();
    let output = crate::run(Command::new("judge-dawn").stdin(input)).unwrap();
    let verdicts = output.lines().filter_map(|line| line.strip_prefix("verdict:"));
    let verdicts: Vec<_> = verdicts.map(|it| (!it.is_empty()).then(|| it.to_owned())).collect();
    assert_eq!(verdicts.len(), texts.len(), "{output}");
    verdicts
}
