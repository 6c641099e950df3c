//! What a game's Rust assumes about a shader, as lines of text that can be compared.
//!
//! A line has a [`Subject`], the target and the variant that it is for if only one, the names that
//! say which such subject it is, and then values, with tabs between them all. A subject that only
//! one side knows is not compared: whatever must not come or go is a value of some other subject.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Display;

use super::subject::{Rule, Subject};
use crate::{Stage, Target};

/// Facts are compared only if both start with this line. The first release wrote its facts in
/// another way, and reads this line as one that must stay the same, so it refuses these.
const HEADER: &str =
    concat!("same\t\tthe version of shader-build\t", env!("CARGO_PKG_VERSION"), "+2");

/// A list of facts that is being written.
#[derive(Debug)]
pub struct Facts {
    /// One fact a line.
    pub text: String,
    /// The only target that the next facts matter to.
    pub target: Option<Target>,
    /// The values of the only variant that the next facts are true of.
    pub variant: String,
}

impl Default for Facts {
    fn default() -> Self {
        Self { text: HEADER.to_owned(), target: None, variant: String::new() }
    }
}

impl Facts {
    /// Starts a fact that has no value yet.
    pub fn about(&mut self, subject: Subject, names: &[&dyn Display]) -> &mut Self {
        debug_assert_eq!(names.len(), holes(subject.parts().1), "{subject:?}");
        self.text += &format!("\n{subject:?}");
        let (target, variant) = (self.target.map_or("", Target::name), self.variant.clone());
        self.value(&[&target, &variant]).value(names)
    }

    /// Adds a value to the last fact.
    pub fn value(&mut self, columns: &[&dyn Display]) -> &mut Self {
        for column in columns {
            self.text.push('\t');
            for c in column.to_string().chars() {
                if c.is_control() { self.text.extend(c.escape_debug()) } else { self.text.push(c) }
            }
        }
        self
    }

    /// From the text of some facts: a bit for each group that an entry point uses in a variant.
    pub fn used_groups(text: &str, stage: Stage, entry_point: &str, variant: usize) -> Option<u8> {
        let is_wanted = |key: &Key| {
            key.subject == Subject::UsedGroups && key.names == [stage.name(), entry_point]
        };
        let each: Vec<_> = parse(text, &[]).find(|(key, _)| is_wanted(key))?.1.collect();
        each.get(variant).or(each.first())?.parse().ok()
    }

    /// From the text of some facts: why this `version` of wgpu must not be given that `target`.
    pub fn too_new(text: &str, target: Target, version: u32) -> Option<String> {
        let targets = [target];
        let mut needs = parse(text, &targets).filter(|(key, _)| key.subject == Subject::LaterWgpu);
        needs.find_map(|(_, mut values)| {
            let (needed, reason) = (values.next()?.parse::<u32>().ok()?, values.next()?);
            (needed > version).then(|| {
                format!("it needs wgpu {needed} for {reason}, and the game has wgpu {version}")
            })
        })
    }

    /// The text of some facts, less those about constants that are not among `names`.
    pub fn with_only_constants(text: &str, names: &BTreeSet<String>) -> String {
        let is_kept = |line: &&str| {
            parse(line, &[]).all(|(key, _)| {
                key.subject != Subject::Constant || key.names.iter().all(|it| names.contains(*it))
            })
        };
        text.lines().filter(is_kept).collect::<Vec<_>>().join("\n")
    }

    /// Adds values of one column each.
    pub fn values(&mut self, values: impl IntoIterator<Item: Display>) {
        values.into_iter().for_each(|value| _ = self.value(&[&value]));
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
        let [old, new] = [built, now].map(|it| it.lines().next()?.rsplit('\t').next());
        if old != new {
            let [old, new] = [old, new].map(Option::unwrap_or_default);
            differences.refusals.push(format!("shader-build changed from version {old} to {new}"));
        }
        if old != new || built.lines().eq(now.lines()) {
            return differences;
        }
        let [mut old_values, mut new_values] = [built, now].map(|facts| values(facts, targets));
        for (key, _) in parse(built, targets).chain(parse(now, targets)) {
            match (old_values.remove(&key), new_values.remove(&key)) {
                (Some(old), Some(new)) => differences.compare(&key, &old, &new),
                // A setting that is not listed is not set.
                (old, new) if key.subject == Subject::Setting => {
                    differences.compare(&key, &old.unwrap_or_default(), &new.unwrap_or_default());
                }
                _ => {}
            }
        }
        // Variants and entry points repeat each other's facts.
        let mut said = HashSet::new();
        differences.refusals.retain(|sentence| said.insert(sentence.clone()));
        differences
    }

    fn compare(&mut self, key: &Key, old: &[&str], new: &[&str]) {
        if old == new {
            return;
        }
        let (rule, words, value_words) = key.subject.parts();
        let subject = match key.variant {
            "" => fill(words, &key.names),
            variant => format!("{} in the variant {{{variant}}}", fill(words, &key.names)),
        };
        let [old, new] = [old, new].map(|it| Vec::from_iter(it.chunks(holes(value_words))));
        let all = |values: &[&[&str]]| match values {
            [] => "nothing".to_owned(),
            _ => Vec::from_iter(values.iter().map(|it| fill(value_words, it))).join(", "),
        };
        let change = || format!("{} to {}", all(&old), all(&new));
        let mut report = |verb: &str, these: &[&[&str]], not_in: &[&[&str]]| {
            let known: HashSet<_> = not_in.iter().collect();
            let others = these.iter().filter(|value| !known.contains(value));
            let said = others.map(|value| format!("{subject} {verb} {}", fill(value_words, value)));
            self.refusals.extend(said);
        };
        match rule {
            Rule::Same => self.refusals.push(format!("{subject} changed from {}", change())),
            Rule::Offset => self.refusals.push(format!("{subject} moved from byte {}", change())),
            Rule::Copied => self.warnings.push(format!("{subject} changed from {}", change())),
            Rule::Read => {}
            Rule::AtMost => report("gained", &new, &old),
            Rule::AtLeast => report("lost", &old, &new),
            Rule::Exactly => {
                report("gained", &new, &old);
                report("lost", &old, &new);
            }
        }
    }
}

fn holes(words: &str) -> usize {
    words.matches("{}").count()
}

fn fill(words: &str, columns: &[&str]) -> String {
    words.split("{}").zip(columns.iter().chain([&""])).flat_map(|(text, it)| [text, it]).collect()
}

#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    subject: Subject,
    target: &'a str,
    variant: &'a str,
    names: Vec<&'a str>,
}

fn parse<'a>(
    facts: &'a str,
    targets: &[Target],
) -> impl Iterator<Item = (Key<'a>, impl Iterator<Item = &'a str> + use<'a>)> {
    facts.lines().filter_map(move |line| {
        let mut columns = line.split('\t');
        let subject = Subject::from_key(columns.next()?)?;
        let (target, variant) = (columns.next()?, columns.next()?);
        let names = columns.by_ref().take(holes(subject.parts().1)).collect();
        let matters = target.is_empty() || targets.iter().any(|it| it.name() == target);
        matters.then_some((Key { subject, target, variant, names }, columns))
    })
}

/// Lines with the same key add up.
fn values<'a>(facts: &'a str, targets: &[Target]) -> HashMap<Key<'a>, Vec<&'a str>> {
    let mut values = HashMap::<_, Vec<_>>::new();
    parse(facts, targets).for_each(|(key, more)| values.entry(key).or_default().extend(more));
    values
}
