//! The part of a source that one entry point can come to use.

use std::collections::HashMap;
use std::ops::Range;

use super::declarations::Declarations;

impl Declarations<'_> {
    /// The tokens of the functions `names`, and of every declaration that they name, directly or
    /// not. It goes by names alone, so it serves only for a guess.
    pub fn reached_from(&self, names: &[&str]) -> Vec<usize> {
        let functions =
            self.functions.iter().map(|it| (it.result.name, it.result.lead.start..it.body.end));
        let records = self
            .records
            .iter()
            .filter_map(|it| Some((it.name?, it.lead.start..self.inside(it.lead.end).end)));
        let variables = self.variables.iter().map(|it| (it.name, it.lead.start..it.tail.end));
        let declared = functions.chain(records).chain(variables);
        let aliases = self.aliases.iter().map(|(name, tokens)| (*name, tokens.clone()));
        let mut unvisited = HashMap::<_, Vec<Range<usize>>>::new();
        for (name, tokens) in declared.map(|(at, tokens)| (self.text(at), tokens)).chain(aliases) {
            unvisited.entry(name).or_default().push(tokens);
        }
        let mut visit = |name: &str| unvisited.remove(name).into_iter().flatten().flatten();
        let mut reached: Vec<_> = names.iter().flat_map(|name| visit(name)).collect();
        let mut next = 0;
        while let Some(&at) = reached.get(next) {
            reached.extend(visit(self.text(at)));
            next += 1;
        }
        reached
    }
}
