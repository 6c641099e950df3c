//! Choosing which combinations to compile, and learning from them when each thing is present.
//!
//! A *claim* says that something, such as one piece of text, is present in exactly the variants that
//! its `@if`s keep. Most claims hold in every sample. One that does not depends on more: a constant
//! was folded, say, from others that have `@if`s of their own. A claim names the further axes
//! that the source shows, any others are found by changing one axis at a time, and then every
//! combination of them all is compiled.

use std::collections::{HashMap, HashSet};

use crate::model::condition::{Condition, Key, Pattern};
use crate::model::space::Space;
use crate::sort;

/// Up to this many combinations are simply all compiled.
pub const FEW: usize = 64;
/// The most combinations of the further axes of one claim.
const MAX_COMBINATIONS: usize = 256;
/// The random combinations that a survey starts with, and that must teach it nothing at its end.
const RANDOM: usize = 12;
/// From how many samples it tries to reach a combination.
const ATTEMPTS: usize = 6;

/// What must be part of a sample for it to say anything about a claim. None is part of all.
pub type Owner = Option<usize>;

pub struct Claim {
    pub owner: Owner,
    pub guard: Condition,
    /// The bits of the further axes that the source shows it to depend on, whatever the samples say.
    pub axes: Key,
}

pub struct Sample {
    pub key: Key,
    pub owners: HashSet<usize>,
    /// The claims whose things it has.
    pub present: HashSet<usize>,
}

impl Sample {
    fn has(&self, owner: Owner) -> bool {
        owner.is_none_or(|it| self.owners.contains(&it))
    }
}

/// When a claim's thing is present.
#[derive(PartialEq)]
pub struct Verdict {
    pub when: Condition,
    /// The combinations of which no sample tells.
    pub unknown: Condition,
}

pub struct Survey<'a> {
    pub space: &'a Space<'a>,
    /// The variants that are built ahead. Only their values of the other axes exist.
    built: &'a [Key],
    pub claims: Vec<Claim>,
    /// Some sample should have each of these owners where its condition holds.
    pub goals: Vec<(Owner, Condition)>,
    pub samples: Vec<Sample>,
    asked: HashSet<Key>,
    next: Vec<Key>,
    /// The samples of which each axis has been changed.
    centres: HashSet<Key>,
    random: u64,
}

impl<'a> Survey<'a> {
    pub fn new(space: &'a Space<'a>, built: &'a [Key]) -> Self {
        let (claims, goals, samples, asked, next, centres) = Default::default();
        let mut survey =
            Self { space, built, claims, goals, samples, asked, next, centres, random: 0 };
        built.iter().for_each(|key| survey.ask(Pattern::default(), *key));
        if space.count(Key::MAX) <= FEW {
            space.combinations(Key::MAX).into_iter().for_each(|it| survey.ask(it, it.value));
        }
        let last = space.axes.iter().filter_map(|axis| axis.patterns().last());
        survey.ask(Pattern::default(), last.map(|it| it.value).sum());
        survey.ask_at_random();
        for (index, a) in space.axes.iter().enumerate() {
            for b in &space.axes[index + 1..] {
                let pairs = a.patterns().flat_map(|a| b.patterns().filter_map(move |b| a.and(b)));
                survey.goals.extend(pairs.map(|pair| (None, Condition(vec![pair]))));
            }
        }
        survey
    }

    /// A combination that exists, matches `wanted`, and is otherwise much like `near`.
    fn complete(&self, wanted: Pattern, near: Key) -> Option<Key> {
        let ahead = !self.space.run_time;
        let same = self.built.iter().filter(|key| (*key ^ near) & ahead == 0).take(1);
        let mut choices =
            same.chain(self.built).filter_map(|it| wanted.and(Pattern::of(*it, ahead)));
        choices.find_map(|wanted| self.space.complete(wanted, near))
    }

    fn ask(&mut self, wanted: Pattern, near: Key) {
        let key = self.complete(wanted, near);
        self.next.extend(key.filter(|key| self.asked.insert(*key)));
    }

    /// The same in every build, so that its output is.
    fn random_key(&mut self) -> Key {
        let each = self.space.axes.iter().filter_map(|axis| {
            self.random =
                self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            axis.patterns().nth((self.random >> 33) as usize % axis.values.len())
        });
        each.map(|pattern| pattern.value).sum()
    }

    pub fn ask_at_random(&mut self) {
        for _ in 0..RANDOM {
            let key = self.random_key();
            self.ask(Pattern::default(), key);
        }
    }

    /// Asks for one new combination in which `condition` holds, near one of `starts`.
    fn ask_near(&mut self, condition: &Condition, starts: &[Key]) {
        let tries = starts.iter().flat_map(|near| condition.0.iter().map(move |it| (*it, *near)));
        let mut keys =
            tries.take(ATTEMPTS).filter_map(|(wanted, near)| self.complete(wanted, near));
        let key = keys.find(|key| !self.asked.contains(key) || self.next.contains(key));
        self.next.extend(key.filter(|key| self.asked.insert(*key)));
    }

    /// The combinations to compile next, or the claim that depends on too many axes.
    pub fn next_round(&mut self) -> Result<Vec<Key>, (usize, Key)> {
        if self.next.is_empty() {
            self.pursue_goals();
        }
        if self.next.is_empty() {
            for claim in 0..self.claims.len() {
                self.change_each_axis(claim);
            }
        }
        if self.next.is_empty() {
            for claim in 0..self.claims.len() {
                let (yes, _) = self.evidence(claim);
                for pattern in self.verdict(claim)?.unknown.0 {
                    self.ask_near(&Condition(vec![pattern]), &yes);
                }
            }
        }
        Ok(std::mem::take(&mut self.next))
    }

    /// Afterwards only the goals that no sample meets are left.
    fn pursue_goals(&mut self) {
        let mut goals = std::mem::take(&mut self.goals);
        goals.retain(|(owner, condition)| {
            let with_owner = self.samples.iter().filter(|it| it.has(*owner));
            let mut starts: Vec<_> = with_owner.map(|it| it.key).collect();
            let is_possible = |it: &Pattern| self.complete(*it, 0).is_some();
            if starts.iter().any(|key| condition.holds(*key))
                || !condition.0.iter().any(is_possible)
            {
                return false;
            }
            if owner.is_none() {
                starts = vec![self.random_key()];
            }
            if !self.next.iter().any(|key| condition.holds(*key)) {
                self.ask_near(condition, &starts);
            }
            true
        });
        self.goals = goals;
    }

    /// Among the samples that a claim is about, those that have its thing and those that lack it.
    fn evidence(&self, claim: usize) -> (Vec<Key>, Vec<Key>) {
        let (Claim { owner, guard, .. }, mut yes, mut no) =
            (&self.claims[claim], Vec::new(), Vec::new());
        for sample in self.samples.iter().filter(|it| it.has(*owner) && guard.holds(it.key)) {
            if sample.present.contains(&claim) { &mut yes } else { &mut no }.push(sample.key);
        }
        (yes, no)
    }

    fn change_each_axis(&mut self, claim: usize) {
        let (yes, no) = self.evidence(claim);
        if let [centre, ..] = yes[..]
            && !no.is_empty()
            && !yes.iter().any(|key| self.centres.contains(key))
        {
            self.centres.insert(centre);
            let space = self.space;
            space.axes.iter().flat_map(|axis| axis.patterns()).for_each(|it| self.ask(it, centre));
        }
    }

    /// The error has the claim, and the axes that it depends on.
    pub fn verdict(&self, claim: usize) -> Result<Verdict, (usize, Key)> {
        let (Claim { guard, axes, .. }, (yes, no)) = (&self.claims[claim], self.evidence(claim));
        if no.is_empty() && *axes == 0 {
            return Ok(Verdict { when: guard.clone(), unknown: Condition::default() });
        }
        let mask = self.deciding_axes(&yes, &no, *axes);
        // Of the axes that are built ahead, only the listed combinations exist.
        let late = mask & self.space.run_time;
        let ahead = sort::distinct(self.built.iter().map(|key| Pattern::of(*key, mask & !late)));
        if self.space.count(late).saturating_mul(ahead.len()) > MAX_COMBINATIONS {
            return Err((claim, mask));
        }
        let seen: HashSet<_> = yes.iter().chain(&no).map(|key| key & mask).collect();
        let all = self.space.combinations(late).into_iter();
        let all = all.flat_map(|late| ahead.iter().filter_map(move |it| it.and(late)));
        let unseen = all.filter(|it| !seen.contains(&it.value));
        let mut unknown = guard.and(&Condition(unseen.collect()));
        unknown.0.retain(|it| self.complete(*it, 0).is_some());
        let no: Vec<_> = no.into_iter().chain(unknown.0.iter().map(|it| it.value)).collect();
        let table = Condition::separating(&yes, &no, &self.space.masks_in(mask));
        Ok(Verdict { when: guard.and(&table), unknown })
    }

    /// A few axes that tell `yes` from `no`, with all that are `known` and every axis that does so
    /// on its own somewhere.
    fn deciding_axes(&self, yes: &[Key], no: &[Key], known: Key) -> Key {
        let confusions = |mask: Key| {
            let mut counts = HashMap::<_, usize>::new();
            yes.iter().for_each(|key| *counts.entry(key & mask).or_default() += 1);
            no.iter().filter_map(|key| counts.get(&(key & mask))).sum::<usize>()
        };
        let axes = self.space.masks_in(Key::MAX);
        let mut mask: Key = axes.iter().filter(|axis| confusions(!**axis) > 0).sum();
        mask |= known;
        while confusions(mask) > 0 {
            let others = axes.iter().filter(|axis| *axis & mask == 0);
            mask |= others.min_by_key(|axis| confusions(mask | *axis)).unwrap_or(&Key::MAX);
        }
        axes.iter().filter(|axis| *axis & known == 0).fold(mask, |mask, axis| {
            if mask & axis != 0 && confusions(mask & !axis) == 0 { mask & !axis } else { mask }
        })
    }
}
