//! The combinations that a shader's axes make, as keys. Nothing here lists them all unasked.

use super::condition::{Condition, Key, Pattern};
use super::settings::{Defines, Settings, Value};
use crate::sort;

pub struct Axis<'a> {
    pub name: &'a str,
    pub values: &'a [Value],
    /// The place of its lowest bit in a key.
    pub shift: u32,
    pub mask: Key,
}

impl<'a> Axis<'a> {
    pub fn value(&self, key: Key) -> &'a Value {
        &self.values[(key & self.mask).unbounded_shr(self.shift) as usize]
    }

    /// One for each value.
    pub fn patterns(&self) -> impl Iterator<Item = Pattern> + use<> {
        let (mask, shift) = (self.mask, self.shift);
        (0..self.values.len() as Key)
            .map(move |it| Pattern { mask, value: it.unbounded_shl(shift) })
    }
}

pub struct Space<'a> {
    /// In the order of their names. The last has the lowest bits.
    pub axes: Vec<Axis<'a>>,
    /// The bits of the axes that are chosen at run time.
    pub run_time: Key,
    pub skipped: Condition,
    settings: &'a Settings,
}

/// The bits that an axis takes in a key.
pub fn bits(values: &[Value]) -> u32 {
    values.len().next_power_of_two().ilog2()
}

impl<'a> Space<'a> {
    /// The axes must fit in a key.
    pub fn new(settings: &'a Settings) -> Self {
        let mut shift: u32 = settings.variants.values().map(|values| bits(values)).sum();
        let axes = settings.variants.iter().map(|(name, values)| {
            shift -= bits(values);
            let mask = (values.len().next_power_of_two() as Key - 1).unbounded_shl(shift);
            Axis { name, values, shift, mask }
        });
        let axes: Vec<_> = axes.collect();
        let chosen_late = axes.iter().filter(|it| settings.run_time_variants.contains(it.name));
        let run_time = chosen_late.map(|axis| axis.mask).sum();
        let mut space = Self { axes, run_time, skipped: Condition::default(), settings };
        space.skipped.0 =
            settings.skip_variants.iter().filter_map(|it| space.pattern(it)).collect();
        space
    }

    /// None if an axis lacks its value, or if a define that is no axis has another.
    pub fn pattern(&self, values: &Defines) -> Option<Pattern> {
        values.iter().try_fold(Pattern::default(), |pattern, (name, value)| {
            match self.axes.iter().find(|axis| axis.name == name) {
                Some(axis) => {
                    pattern.and(axis.patterns().find(|it| axis.value(it.value) == value)?)
                }
                None => (self.settings.defines.get(name) == Some(value)).then_some(pattern),
            }
        })
    }

    pub fn key(&self, variant: &Defines) -> Key {
        self.pattern(variant).unwrap_or_default().value
    }

    pub fn values(&self, key: Key) -> Defines {
        sort::tree(self.axes.iter().map(|axis| (axis.name.to_owned(), axis.value(key).clone())))
    }

    pub fn axes_in(&self, mask: Key) -> impl Iterator<Item = &Axis<'a>> {
        self.axes.iter().filter(move |axis| axis.mask & mask != 0)
    }

    pub fn masks_in(&self, mask: Key) -> Vec<Key> {
        self.axes_in(mask).map(|axis| axis.mask).collect()
    }

    /// How many combinations the axes in `mask` have, or `usize::MAX` if more.
    pub fn count(&self, mask: Key) -> usize {
        self.axes_in(mask).fold(1, |count, axis| axis.values.len().saturating_mul(count))
    }

    /// Those combinations, with the last axis changing fastest.
    pub fn combinations(&self, mask: Key) -> Vec<Pattern> {
        self.axes_in(mask).fold(vec![Pattern::default()], |all, axis| {
            let extend = |known: Pattern| axis.patterns().filter_map(move |it| known.and(it));
            all.into_iter().flat_map(extend).collect()
        })
    }

    /// A key that matches `wanted` and is not skipped, as near to `near` as the skips allow.
    pub fn complete(&self, mut wanted: Pattern, near: Key) -> Option<Key> {
        let key = near & !wanted.mask | wanted.value;
        let Some(skip) = self.skipped.0.iter().find(|it| it.matches(key)) else { return Some(key) };
        for axis in self.axes_in(skip.mask & !wanted.mask) {
            let mut others = axis.patterns().filter(|it| !it.matches(key));
            if let Some(found) = others.find_map(|it| self.complete(wanted.and(it)?, key)) {
                return Some(found);
            }
            wanted = wanted.and(Pattern::of(key, axis.mask))?;
        }
        None
    }

    /// As in `FOG=true, TAPS=5 or SKY=true`.
    pub fn describe(&self, condition: &Condition) -> String {
        let each = condition.0.iter().map(|pattern| {
            let axes = self.axes_in(pattern.mask);
            let values = axes.map(|axis| format!("{}={}", axis.name, axis.value(pattern.value)));
            let values = values.collect::<Vec<_>>().join(", ");
            if values.is_empty() { "any values".to_owned() } else { values }
        });
        each.collect::<Vec<_>>().join(" or ")
    }
}
