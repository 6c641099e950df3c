//! Counts the verdicts, tells of each fault, and saves its program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use conformance::run::{Case, Leg};

use crate::verdict::Verdict;

const COLUMNS: [&str; 5] = ["agreed", "lacking", "refused", "failed", "differed"];

#[derive(Default)]
pub struct Report {
    counts: BTreeMap<Leg, [u32; COLUMNS.len()]>,
    without_reference: u32,
    faults: u32,
}

impl Report {
    pub fn add(&mut self, case: &Case, verdicts: &[(Leg, Verdict)]) {
        // Legs that go wrong in the same way share a line.
        let mut faults = BTreeMap::<_, Vec<_>>::new();
        for (leg, verdict) in verdicts {
            let (column, fault) = match verdict {
                Verdict::Agreed => (0, None),
                Verdict::Lacking => (1, None),
                Verdict::Refused(said) => (2, Some(format!("refused: {}", start_of(said)))),
                Verdict::Failed(said) => (3, Some(format!("failed: {}", start_of(said)))),
                Verdict::Differed { word, found, right } => {
                    let line = case.source.lines().find(|it| it.contains(&format!("put({word},")));
                    let line = line.map(|it| format!("\n    {}", it.trim())).unwrap_or_default();
                    (4, Some(format!("word {word} is {found:#x}, not {right:#x}{line}")))
                }
            };
            self.counts.entry(*leg).or_default()[column] += 1;
            fault.into_iter().for_each(|it| faults.entry(it).or_default().push(leg.to_string()));
        }
        self.faults += u32::from(!faults.is_empty());
        for (fault, legs) in faults {
            println!("{} as {}: {fault}", case.name, legs.join(", "));
        }
    }

    /// The generator wrote something invalid, or the reference's own tools went wrong.
    pub fn no_reference(&mut self, case: &Case, said: &str) {
        self.without_reference += 1;
        println!("{} has no reference: {}", case.name, start_of(said));
    }

    pub fn finish(self) {
        println!("{:12}{}", "", COLUMNS.map(|it| format!("{it:>10}")).concat());
        for (leg, counts) in &self.counts {
            println!("{:12}{}", leg.to_string(), counts.map(|it| format!("{it:>10}")).concat());
        }
        let Self { faults, without_reference, .. } = self;
        assert!(
            faults == 0 && without_reference == 0,
            "{faults} programs show a fault, and {without_reference} have no reference; see {}",
            folder().display()
        );
        assert!(self.counts.values().any(|counts| counts[0] > 0), "no program ran");
    }
}

fn start_of(said: &str) -> String {
    let lines = said.lines().take(8).map(|line| line.chars().take(300).collect::<String>());
    lines.collect::<Vec<_>>().join("\n    ")
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated")
}

pub fn save(case: &Case) {
    let list = |words: &[u32]| words.iter().map(|word| format!(" {word:#x}")).collect::<String>();
    let (input, initial) = (list(&case.input), list(&case.initial));
    let text = format!("{}// out: reference\n// in:{input}\n// initial:{initial}\n", case.source);
    fs::create_dir_all(folder()).unwrap();
    fs::write(folder().join(&case.name), text).unwrap();
}
