//! What a game's Rust assumes about a shader, as lines of text that can be compared and quoted.
//!
//! A line is a rule, the target that it matters to if only one, a subject, and values, with tabs
//! between them. A subject that only one side knows is not compared: whatever must not come or go
//! is a value of some other subject.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use crate::Target;
use crate::vocabulary::named_enum;

named_enum! {
    /// How the values of a subject may change.
    Rule {
        /// Not at all.
        Same = "same",
        /// Not at all, and it is a number of bytes.
        Offset = "offset",
        /// They are a set, which stays as it is.
        Exactly = "exactly",
        /// They are a set, which may shrink.
        AtMost = "at-most",
        /// They are a set, which may grow.
        AtLeast = "at-least",
        /// Freely, but the user is told that Rust has the old ones.
        Copied = "copied",
    }
}

/// A list of facts that is being written.
#[derive(Debug, Default)]
pub struct Facts {
    /// One fact a line.
    pub text: String,
    /// The only target that the next facts matter to.
    pub target: Option<Target>,
}

impl Facts {
    /// Adds a fact. `subject` and `values` are phrases of the messages about it.
    pub fn add(
        &mut self,
        rule: Rule,
        subject: impl Display,
        values: impl IntoIterator<Item: Display>,
    ) {
        self.text.extend([rule.name(), "\t", self.target.map_or("", Target::name)]);
        self.column(&subject.to_string());
        values.into_iter().for_each(|value| self.column(&value.to_string()));
        self.text.push('\n');
    }

    fn column(&mut self, text: &str) {
        self.text.push('\t');
        for c in text.chars() {
            if c.is_control() { self.text.extend(c.escape_debug()) } else { self.text.push(c) }
        }
    }
}

/// How a shader differs from the one that a game was built with, a sentence each.
#[derive(Debug, Default)]
pub struct Differences {
    /// Why the game cannot run it.
    pub refusals: Vec<String>,
    /// What the game's Rust has an old copy of.
    pub warnings: Vec<String>,
}

impl Differences {
    /// Compares the texts of two [`Facts`], for a game that uses `targets`.
    pub fn between(built: &str, now: &str, targets: &[Target]) -> Self {
        let mut differences = Self::default();
        if built == now {
            return differences;
        }
        let mut new_values = values(now, targets);
        let old_values = values(built, targets);
        for (key, _) in parse(built, targets) {
            if let Some(new) = new_values.remove(&key) {
                differences.compare(key.rule, key.subject, &old_values[&key], &new);
            }
        }
        // Variants and entry points repeat each other's facts.
        let mut said = HashSet::new();
        differences.refusals.retain(|sentence| said.insert(sentence.clone()));
        differences
    }

    fn compare(&mut self, rule: Rule, subject: &str, old: &[&str], new: &[&str]) {
        if old == new {
            return;
        }
        let change = || format!("{} to {}", phrase(old), phrase(new));
        let mut report = |verb: &str, these: &[&str], not_in: &[&str]| {
            let known: HashSet<_> = not_in.iter().collect();
            let others = these.iter().filter(|value| !known.contains(value));
            self.refusals.extend(others.map(|value| format!("{subject} {verb} {value}")));
        };
        match rule {
            Rule::Same => self.refusals.push(format!("{subject} changed from {}", change())),
            Rule::Offset => self.refusals.push(format!("{subject} moved from byte {}", change())),
            Rule::Copied => self.warnings.push(format!("{subject} changed from {}", change())),
            Rule::AtMost => report("gained", new, old),
            Rule::AtLeast => report("lost", old, new),
            Rule::Exactly => {
                report("gained", new, old);
                report("lost", old, new);
            }
        }
    }
}

fn phrase(values: &[&str]) -> String {
    if values.is_empty() { "nothing".to_owned() } else { values.join(", ") }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<'a> {
    rule: Rule,
    target: &'a str,
    subject: &'a str,
}

fn parse<'a>(
    facts: &'a str,
    targets: &[Target],
) -> impl Iterator<Item = (Key<'a>, impl Iterator<Item = &'a str> + use<'a>)> {
    facts.lines().filter_map(move |line| {
        let mut columns = line.split('\t');
        let rule = Rule::from_name(columns.next()?)?;
        let key = Key { rule, target: columns.next()?, subject: columns.next()? };
        let matters = key.target.is_empty() || targets.iter().any(|it| it.name() == key.target);
        matters.then_some((key, columns))
    })
}

/// Lines with the same key add up.
fn values<'a>(facts: &'a str, targets: &[Target]) -> HashMap<Key<'a>, Vec<&'a str>> {
    let mut values = HashMap::<_, Vec<_>>::new();
    parse(facts, targets).for_each(|(key, more)| values.entry(key).or_default().extend(more));
    values
}
