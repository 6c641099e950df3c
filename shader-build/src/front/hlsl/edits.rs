//! Changes to a source's tokens, which keep the way back to the user's text.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::front::compiled::Declarations;
use crate::front::preprocess::{Edit, Snapshot, spell};

/// Writing such a macro out would be a guess.
const DOUBTFUL: &str = "a macro in this declaration depends on the stage, the shader model or the version of DXC: use a typedef, or put the whole declaration under the condition";

#[derive(Clone)]
pub struct Edits<'a> {
    pub source: &'a Declarations<'a>,
    /// What stands in the place of each token that has changed.
    changed: BTreeMap<usize, String>,
    /// Whole lines that go before all the rest.
    pub prelude: &'static str,
}

impl<'a> Edits<'a> {
    pub fn new(source: &'a Declarations<'a>) -> Self {
        Self { source, changed: BTreeMap::new(), prelude: "" }
    }

    fn text_mut(&mut self, token: usize) -> &mut String {
        self.changed.entry(token).or_insert_with(|| self.source.text(token).to_owned())
    }

    pub fn before(&mut self, token: usize, text: &str) {
        self.text_mut(token).insert_str(0, &format!("{text} "));
    }

    pub fn after(&mut self, token: usize, text: &str) {
        self.text_mut(token).push_str(&format!(" {text}"));
    }

    pub fn replace(&mut self, tokens: Range<usize>, text: &str) {
        for token in tokens.clone() {
            self.changed.insert(token, if token == tokens.start { text } else { "" }.to_owned());
        }
    }

    /// The text of `tokens` as they now stand.
    pub fn spell(&self, tokens: Range<usize>) -> String {
        let current =
            self.source.tokens(&tokens).iter().zip(tokens).filter_map(|(token, index)| match self
                .changed
                .get(&index)
            {
                Some(text) => (!text.is_empty()).then(|| token.with_text(text.trim_matches(' '))),
                None => Some(token.clone()),
            });
        let current: Vec<_> = current.collect();
        if current.iter().any(|token| token.is_doubtful) {
            return format!("\n#error {DOUBTFUL}\n");
        }
        spell(&current)
    }

    pub fn snapshot(&self) -> Snapshot {
        self.source.flat.snapshot(self.list())
    }

    /// A macro that gave a changed token is written out in full.
    pub fn list(&self) -> Vec<Edit> {
        let tokens = &self.source.flat.tokens;
        let shares_site = |left: &usize| tokens[left + 1].site.start < tokens[*left].site.end;
        let (mut edits, mut done) = (Vec::new(), 0);
        for &token in self.changed.keys().filter(|token| **token < tokens.len()) {
            if token >= done {
                let first = (0..token).rev().take_while(shares_site).last().unwrap_or(token);
                done = (token..tokens.len() - 1)
                    .take_while(shares_site)
                    .last()
                    .map_or(token, |it| it + 1)
                    + 1;
                edits.push((
                    tokens[first].site.start..tokens[done - 1].site.end,
                    self.spell(first..done),
                ));
            }
        }
        edits.extend((!self.prelude.is_empty()).then(|| (0..0, self.prelude.to_owned())));
        edits
    }
}
