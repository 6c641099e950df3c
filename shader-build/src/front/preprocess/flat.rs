//! The one text, and its tokens.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::map::{Edit, File, Snapshot, SourceMap};
use super::prune::prune;
use super::token::Token;
use crate::model::settings::Defines;
use crate::model::source::Place;

pub struct Flat {
    pub text: String,
    pub map: Arc<SourceMap>,
    /// Those of each branch that may be taken, with macros expanded.
    pub tokens: Vec<Token>,
    /// The lines, in order, of the branches that only the compiler can decide.
    pub undecided: Vec<Range<usize>>,
    /// Those of the settings, over those among the compiler's arguments.
    pub defines: Defines,
    /// The defines that are macros of this text, each with its value.
    pub(super) macros: Vec<(String, String)>,
    /// The compiler's arguments, unless one makes it keep the text, which must then stay whole.
    pub(super) arguments: Option<String>,
    /// Those that an `#extension` line is certain to turn on.
    pub extensions: Vec<String>,
    /// Write in those macros, and line numbers.
    pub(super) edits: Vec<Edit>,
    /// The conditions that were answered here, as they now read.
    pub(super) answers: Vec<(Place, String)>,
    pub(super) forks: Vec<Fork>,
    /// Each file that an `#include` led to, with the place of its name.
    pub(super) includes: Vec<(Place, Arc<File>)>,
}

/// An `#if`, `#elif`, `#else` or `#endif` that the walk has passed.
pub(super) struct Fork {
    pub inclusion: usize,
    /// In the file's clean text.
    pub at: usize,
    pub is_dead_after: bool,
}

impl Flat {
    /// The stretches of its files that are passed over each time that the file is included.
    pub fn ruled_out(&self) -> Vec<Place> {
        let mut starts = BTreeMap::new();
        for &Fork { inclusion, at, is_dead_after } in &self.forks {
            let Place { file, span } = self.map.inclusions[inclusion].place(at..at);
            *starts.entry((file, span.start)).or_insert(true) &= is_dead_after;
        }
        // A file closes its own conditions, so a dead stretch ends in the file where it starts.
        let stretches = starts.iter().zip(starts.keys().skip(1));
        let dead = stretches.filter(|((_, is_dead), _)| **is_dead);
        dead.map(|(((file, start), _), (_, end))| file.at(*start..*end)).collect()
    }

    pub fn snapshot(&self, edits: Vec<Edit>) -> Snapshot {
        let mut snapshot =
            Snapshot::new(&self.text, self.map.clone(), [self.edits.clone(), edits].concat());
        let arguments = self.arguments.as_ref().filter(|_| !self.macros.is_empty());
        snapshot.pruned = arguments.and_then(|it| prune(&snapshot.text, &self.macros, it));
        snapshot
    }

    pub fn has_token(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.tokens.iter().any(|token| is_wanted(&token.text))
    }

    /// Whether the compiler is sure to see these tokens as they are here.
    pub fn is_certain(&self, tokens: Range<usize>) -> bool {
        self.tokens.get(tokens).unwrap_or_default().iter().all(|token| {
            let line = self.undecided.partition_point(|line| line.end <= token.site.start);
            !token.is_doubtful
                && self.undecided.get(line).is_none_or(|line| line.start > token.site.start)
        })
    }
}
