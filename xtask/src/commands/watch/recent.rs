//! What the last round found, so that one save in a large project needs a look at no other file.

use std::collections::HashMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use shader_build::session::Outcome;
use shader_build::session::plumbing::{STATE_FILE, absolute};

use crate::workspace::Member;

/// Below this many files, looking at them all takes about a millisecond.
const MANY_FILES: usize = 50;

#[derive(Default)]
pub struct Recent {
    /// For each member. Empty after a round that failed as a whole.
    outcomes: Vec<Outcome>,
    /// For each member, how its output folder's state looked afterwards.
    states: Vec<Option<(u64, SystemTime)>>,
    /// Each file that was read or looked for, with the member and report if only one did.
    readers: HashMap<PathBuf, Option<(usize, usize)>>,
}

impl Recent {
    pub fn probed_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.readers.keys()
    }

    /// The member and report that are all that a save of `path` can change, if that is known and
    /// worth knowing.
    pub fn only_reader(&self, path: &Path, members: &[Member]) -> Option<(usize, usize)> {
        let (member, report) = (*self.readers.get(path)?)?;
        let is_large = self.outcomes.iter().map(|it| it.reports.len()).sum::<usize>() >= MANY_FILES;
        let is_shader = self.outcomes.get(member)?.reports.get(report)?.is_shader();
        // Another build or `cargo clean` may have changed the artifacts.
        let is_undisturbed = || members.iter().map(state_of).eq(self.states.iter().copied());
        (is_large && is_shader && is_undisturbed()).then_some((member, report))
    }

    /// The outcomes, as a build with nothing to do would give them.
    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        let mut outcomes = take(&mut self.outcomes);
        for report in outcomes.iter_mut().flat_map(|outcome| &mut outcome.reports) {
            (report.reason, report.compiled) = (None, Vec::new());
        }
        outcomes
    }

    pub fn keep(&mut self, outcomes: Vec<Outcome>, members: &[Member]) {
        (self.outcomes, self.states) = (outcomes, members.iter().map(state_of).collect());
    }

    /// Notes who read what, after a round that looked at everything.
    pub fn index(&mut self) {
        self.readers.clear();
        for (member, outcome) in self.outcomes.iter().enumerate() {
            for (index, report) in outcome.reports.iter().enumerate() {
                for path in report.probed_paths() {
                    let reader = self.readers.entry(absolute(&path));
                    reader.and_modify(|it| *it = None).or_insert(Some((member, index)));
                }
            }
            self.readers.extend(outcome.tool_files().map(|path| (absolute(path), None)));
        }
    }
}

fn state_of(member: &Member) -> Option<(u64, SystemTime)> {
    let metadata = member.out_dir.join(STATE_FILE).metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
