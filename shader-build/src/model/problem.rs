//! A fault in the user's shader, before it is rendered for anyone.

use serde::{Deserialize, Serialize};

use super::place::Place;

/// An error or a warning. It holds no absolute path, so a warning can be cached.
///
/// For a fault of one target, `message` is the reason alone ("Metal has no 64-bit floats"): the
/// build puts the shader and the target before it, and says how to leave the target out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub message: String,
    /// The first is the place of the fault. With none, it is the start of the shader's file.
    pub labels: Vec<(Place, String)>,
    /// The imports or includes that lead to the first label's file, nearest first.
    pub imported_by: Vec<Place>,
    pub notes: Vec<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            labels: Vec::new(),
            imported_by: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        self.label(place, "")
    }

    pub fn label(mut self, place: impl Into<Option<Place>>, text: impl Into<String>) -> Self {
        self.labels.extend(place.into().map(|place| (place, text.into())));
        self
    }

    pub fn note(mut self, text: impl AsRef<str>) -> Self {
        self.notes.push(format!("note: {}", text.as_ref()));
        self
    }

    pub fn help(mut self, text: impl AsRef<str>) -> Self {
        self.notes.push(format!("help: {}", text.as_ref()));
        self
    }

    /// Suggests the known word that is nearest to a misspelt one, or else lists them all.
    pub fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.suggest_among(word, &Vec::from_iter(known))
    }

    fn suggest_among(self, word: &str, known: &[&str]) -> Self {
        let nearest = known
            .iter()
            .map(|candidate| {
                (strsim::jaro_winkler(&word.to_lowercase(), &candidate.to_lowercase()), candidate)
            })
            .max_by(|a, b| a.0.total_cmp(&b.0));
        match nearest {
            Some((likeness, candidate)) if likeness > 0.75 => {
                self.help(format!("did you mean `{candidate}`?"))
            }
            Some(_) => self.help(format!("expected one of `{}`", known.join("`, `"))),
            None => self,
        }
    }
}

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}
