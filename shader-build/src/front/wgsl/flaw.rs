//! Something in a module's tokens that naga lets pass and a browser does not.

use std::ops::Range;

use super::tokens::Tokens;
use crate::model::browser::{Browser, Objection};
use crate::model::problem::Problem;
use crate::model::source::Place;

/// Gives the user's text behind some bytes of the module.
pub type Locate<'a> = &'a dyn Fn(Range<usize>) -> Option<Place>;

pub struct Flaw {
    message: String,
    /// The first has the tokens of the flaw itself.
    pub labels: Vec<(Range<usize>, String)>,
    help: &'static str,
    pub is_advice: bool,
}

impl Flaw {
    /// `what` follows "a browser refuses".
    pub fn new(tokens: &Range<usize>, what: &str, help: &'static str) -> Self {
        let labels = vec![(tokens.clone(), String::new())];
        Self { message: what.to_owned(), labels, help, is_advice: false }
    }

    pub fn label(mut self, tokens: &Range<usize>, text: &str) -> Self {
        self.labels.push((tokens.clone(), text.to_owned()));
        self
    }

    pub fn into_objection(self, tokens: Tokens, locate: Locate) -> Objection {
        let verb = if self.is_advice { "warns of" } else { "refuses" };
        let mut problem = Problem::new(format!("a browser {verb} {}", self.message));
        for (range, text) in self.labels {
            problem = match locate(tokens.bytes(range)) {
                // What a translation adds has no line.
                None if text.contains('`') => problem.note(text),
                place => problem.label(place, text),
            };
        }
        let problem = problem.help(self.help);
        Objection { browser: Browser::WebGpu, is_advice: self.is_advice, problem }
    }
}
