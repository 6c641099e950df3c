//! Turning each compiled combination into claims for the survey, and its verdicts into pieces.

use std::collections::{HashMap, HashSet};

use super::survey::{Claim, FEW, Owner, Sample, Survey, Verdict};
use super::text::{self, Declarations, Piece};
use crate::front;
use crate::model::condition::{Condition, Key};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Value};
use crate::model::shapes::Declared;
use crate::model::source::{Place, Reader, SourcePath};
use crate::session::shapes::{self, Learnt};
use crate::sort::Sort;
use crate::unit::{Influence, Split};

/// What a claim is about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Thing {
    /// A piece of the declaration with this id.
    Text(String, Piece),
    /// A part of the interface, in words.
    Declared(String),
}

pub struct Gatherer<'a> {
    pub survey: Survey<'a>,
    reader: &'a Reader<'a>,
    /// Those that are the same in every variant.
    defines: &'a Defines,
    stretches: HashMap<SourcePath, Vec<(usize, Condition)>>,
    /// The index of each owner, by its id.
    owners: HashMap<String, usize>,
    claims: HashMap<(Thing, Condition), usize>,
    /// For each claim.
    things: Vec<(Thing, Option<Place>)>,
    goals: HashSet<(Owner, Condition)>,
    declarations: Declarations,
}

impl<'a> Gatherer<'a> {
    pub fn new(survey: Survey<'a>, reader: &'a Reader<'a>, defines: &'a Defines) -> Self {
        let (stretches, owners, claims, things, goals, declarations) = Default::default();
        Self { survey, reader, defines, stretches, owners, claims, things, goals, declarations }
    }

    /// The first sight of a file makes a goal of each of its branches.
    fn stretches(&mut self, path: &SourcePath) -> Result<&[(usize, Condition)], Problem> {
        if !self.stretches.contains_key(path) {
            let flag_is = |name: &str, wanted: bool| {
                let fits = |value: Option<&Value>| (value == Some(&Value::Bool(true))) == wanted;
                let axis = self.survey.space.axes.iter().find(|axis| axis.name == name);
                let of_library = || self.reader.roots.views.define(path, name).ok().flatten();
                match (self.defines.get(name), axis) {
                    (None, Some(axis)) => {
                        axis.patterns().filter(|it| fits(Some(axis.value(it.value)))).collect()
                    }
                    (value, _) if fits(value.or_else(of_library)) => Condition::always(),
                    _ => Condition::default(),
                }
            };
            let found = match self.reader.text(path)? {
                Some(source) => front::stretches(&source, path, &flag_is)?,
                None => vec![(0, Condition::always())],
            };
            found.iter().for_each(|(_, condition)| self.aim_at(None, condition));
            self.stretches.insert(path.clone(), found);
        }
        Ok(&self.stretches[path])
    }

    fn aim_at(&mut self, owner: Owner, condition: &Condition) {
        if self.goals.insert((owner, condition.clone())) {
            self.survey.goals.push((owner, condition.clone()));
        }
    }

    fn owner(&mut self, id: String, sample: &mut Sample) -> usize {
        let next = self.owners.len();
        let owner = *self.owners.entry(id).or_insert(next);
        sample.owners.insert(owner);
        owner
    }

    fn claim(&mut self, thing: Thing, place: Option<&Place>, claim: Claim, sample: &mut Sample) {
        // Moved text can land where its own conditions do not hold, and then they say nothing.
        let guard = if claim.guard.holds(sample.key) { claim.guard } else { Condition::always() };
        let index = self.claims.entry((thing, guard)).or_insert_with_key(|(thing, guard)| {
            self.things.push((thing.clone(), place.cloned()));
            self.survey.claims.push(Claim { owner: claim.owner, guard: guard.clone(), axes: 0 });
            self.things.len() - 1
        });
        self.survey.claims[*index].axes |= claim.axes;
        sample.present.insert(*index);
    }

    pub fn add(
        &mut self,
        key: Key,
        interface: &Interface,
        splits: &[Split],
    ) -> Result<(), Problem> {
        let mut sample = Sample { key, owners: HashSet::new(), present: HashSet::new() };
        for split in reached(splits) {
            self.add_text(split, interface, &mut sample)?;
        }
        for found in shapes::declarations(interface, interface) {
            let Some(place) = &found.place else { continue };
            let stretches = self.stretches(&place.file)?;
            let index = stretches.partition_point(|(start, _)| *start <= place.span.start);
            let guard = stretches[index - 1].1.clone();
            // Which form a struct has matters only where some resource holds it.
            let is_struct = matches!(found.what, Declared::Struct(_));
            let owner = is_struct.then(|| self.owner(format!("struct {place:?}"), &mut sample));
            self.claim(
                Thing::Declared(found.words),
                Some(place),
                Claim { owner, guard, axes: 0 },
                &mut sample,
            );
        }
        self.survey.samples.push(sample);
        Ok(())
    }

    fn add_text(
        &mut self,
        split: &Split,
        interface: &Interface,
        sample: &mut Sample,
    ) -> Result<(), Problem> {
        self.declarations.entry(split.id.clone()).or_default().learn(split);
        let owner = split.name.is_some().then(|| self.owner(split.id.clone(), sample));
        let (first, last) = (split.pieces[0].0, split.pieces[split.pieces.len() - 1].0);
        let guards: Vec<_> = match &split.place {
            Some(place) => self.stretches(&place.file)?[first..=last].to_vec(),
            None => vec![(0, Condition::always())],
        };
        guards.iter().for_each(|(_, guard)| self.aim_at(owner, guard));
        let mut axes = vec![0; guards.len()];
        for (stretch, influence) in &split.influences {
            let guard = &guards[stretch - first].1;
            let fixed = if let [only] = guard.0[..] { only.mask } else { 0 };
            let mask = self.axes_of(influence)? & !fixed;
            if influence.is_certain {
                axes[stretch - first] |= mask;
            } else if mask != 0 && self.survey.space.count(mask) <= FEW {
                for pattern in self.survey.space.combinations(mask) {
                    self.aim_at(owner, &guard.and(&Condition(vec![pattern])));
                }
            }
        }
        let mut resources = interface.resources.iter();
        let resource = resources.find(|it| Some(&it.declaration.place) == split.place.as_ref());
        for (stretch, text) in split.pieces.iter().cloned() {
            let claim = Claim {
                owner,
                guard: guards[stretch - first].1.clone(),
                axes: axes[stretch - first],
            };
            let piece = Piece { stretch, text, group: resource.map(|it| it.group) };
            self.claim(Thing::Text(split.id.clone(), piece), split.place.as_ref(), claim, sample);
        }
        Ok(())
    }

    fn axes_of(&mut self, Influence { places, defines, .. }: &Influence) -> Result<Key, Problem> {
        let axes = self.survey.space.axes.iter();
        let named = axes.filter(|axis| defines.iter().any(|it| it == axis.name));
        let mut mask = named.map(|axis| axis.mask).sum();
        for Place { file, span } in places {
            let stretches = self.stretches(file)?;
            let first = stretches.partition_point(|(start, _)| *start <= span.start) - 1;
            let touched = stretches[first..].iter().take_while(|(start, _)| *start < span.end);
            mask = touched.fold(mask, |mask, (_, guard)| mask | guard.mask());
        }
        Ok(mask)
    }

    pub fn too_entangled(&self, (claim, mask): (usize, Key)) -> Problem {
        let axes: Vec<_> = self.survey.space.axes_in(mask).map(|axis| axis.name).collect();
        let message = format!(
            "the form of this declaration depends on too many axes to be chosen at run time: {}",
            axes.join(", ")
        );
        Problem::new(message).at(self.things[claim].1.clone()).help(
            "fix some of them under `defines`, or list the variants that you use under \
             `only-variants` in place of `run-time-variants`",
        )
    }

    pub fn verdicts(&self) -> Result<Vec<Verdict>, Problem> {
        let each = (0..self.things.len()).map(|claim| self.survey.verdict(claim));
        each.collect::<Result<_, _>>().map_err(|it| self.too_entangled(it))
    }

    fn conditions(&self, verdicts: &[Verdict]) -> HashMap<String, Condition> {
        let mut conditions = HashMap::<_, Condition>::new();
        for ((thing, _), verdict) in self.things.iter().zip(verdicts) {
            if let Thing::Declared(words) = thing {
                let known = conditions.entry(words.clone()).or_default();
                *known = known.or(&verdict.when);
            }
        }
        conditions
    }

    /// If the axes that change the interface have few combinations, each becomes a goal.
    pub fn aim_at_every_shape(&mut self, verdicts: &[Verdict]) -> bool {
        let mask = self.conditions(verdicts).values().fold(0, |mask, it| mask | it.mask());
        let are_few = self.survey.space.count(mask) <= FEW;
        for pattern in if are_few { self.survey.space.combinations(mask) } else { Vec::new() } {
            self.aim_at(None, &Condition(vec![pattern]));
        }
        are_few
    }

    pub fn finish(mut self, verdicts: Vec<Verdict>) -> (Declarations, Learnt) {
        let has_every_shape = self.aim_at_every_shape(&verdicts);
        let learnt = Learnt { conditions: self.conditions(&verdicts), has_every_shape };
        let mut judged: Vec<_> = self.things.into_iter().map(|it| it.0).zip(verdicts).collect();
        judged.order_by(|a, b| a.0.cmp(&b.0));
        for (thing, Verdict { when, unknown }) in judged {
            let Thing::Text(id, piece) = thing else { continue };
            let declaration = self.declarations.entry(id).or_default();
            declaration.unchecked = declaration.unchecked.or(&unknown);
            match declaration.pieces.last_mut().filter(|(_, last)| *last == piece) {
                Some((known, _)) => *known = known.or(&when),
                None => declaration.pieces.push((when, piece)),
            }
        }
        for (id, declaration) in &mut self.declarations {
            let owner = self.owners.get(id).copied();
            for (_, missed) in
                self.survey.goals.iter().filter(|it| owner.is_some() && it.0 == owner)
            {
                declaration.unchecked = declaration.unchecked.or(missed);
            }
        }
        (self.declarations, learnt)
    }
}

/// Those that a pipeline can come to use. The others may differ freely between variants.
fn reached(splits: &[Split]) -> Vec<&Split> {
    let by_id: HashMap<_, _> = splits.iter().map(|it| (it.id.as_str(), it)).collect();
    let is_root = |it: &&Split| it.is_named_outside || it.name.is_none();
    let mut found: Vec<_> = splits.iter().filter(is_root).collect();
    let mut seen: HashSet<_> = found.iter().map(|it| it.id.as_str()).collect();
    let mut next = 0;
    while let Some(&split) = found.get(next) {
        let used = split.pieces.iter().flat_map(|(_, piece)| text::uses(piece));
        found.extend(used.filter(|id| seen.insert(id)).map(|id| by_id[id]));
        next += 1;
    }
    found
}
