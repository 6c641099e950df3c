//! Sets of variants, as conditions on their keys.
//!
//! A [`Key`] is one combination of values as a number, in which each axis has a few bits. The
//! bindings and the pieces of WGSL carry conditions in this same form.

use serde::{Deserialize, Serialize};

use crate::sort::Sort;

pub type Key = u128;

/// The keys that have `value` in the bits of `mask`. A mask holds whole axes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Pattern {
    pub mask: Key,
    pub value: Key,
}

impl Pattern {
    pub fn of(key: Key, mask: Key) -> Self {
        Self { mask, value: key & mask }
    }

    pub fn matches(self, key: Key) -> bool {
        key & self.mask == self.value
    }

    /// None if no key matches both.
    pub fn and(self, other: Self) -> Option<Self> {
        let both = Self { mask: self.mask | other.mask, value: self.value | other.value };
        ((self.value ^ other.value) & self.mask & other.mask == 0).then_some(both)
    }

    fn includes(self, other: Self) -> bool {
        self.mask & !other.mask == 0 && self.matches(other.value)
    }
}

/// The keys that match any of its patterns. The default holds for none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Condition(pub Vec<Pattern>);

impl Condition {
    pub fn always() -> Self {
        Self(vec![Pattern::default()])
    }

    pub fn holds(&self, key: Key) -> bool {
        self.0.iter().any(|pattern| pattern.matches(key))
    }

    /// The bits of the axes that it asks about.
    pub fn mask(&self) -> Key {
        self.0.iter().fold(0, |mask, pattern| mask | pattern.mask)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).copied().collect()
    }

    pub fn and(&self, other: &Self) -> Self {
        self.0.iter().flat_map(|a| other.0.iter().filter_map(|b| a.and(*b))).collect()
    }

    /// A short condition that holds for all of `yes` and none of `no`. `axes` are the masks of
    /// those that it may ask about, which must tell the two apart.
    pub fn separating(yes: &[Key], no: &[Key], axes: &[Key]) -> Self {
        let mut found = Self::default();
        for &key in yes {
            if found.holds(key) {
                continue;
            }
            let mask = axes.iter().rfold(axes.iter().sum(), |mask: Key, axis| {
                let wider = Pattern::of(key, mask & !axis);
                if no.iter().any(|it| wider.matches(*it)) { mask } else { wider.mask }
            });
            found.0.push(Pattern::of(key, mask));
        }
        found.0.into_iter().collect()
    }
}

/// It keeps no pattern that another includes.
impl FromIterator<Pattern> for Condition {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        let mut kept = Vec::<Pattern>::new();
        for pattern in patterns {
            if !kept.iter().any(|it| it.includes(pattern)) {
                kept.retain(|it| !pattern.includes(*it));
                kept.push(pattern);
            }
        }
        kept.order();
        Self(kept)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_keys_is_separated_exactly() {
        for set in 0..256 {
            let (yes, no): (Vec<Key>, Vec<Key>) = (0..8).partition(|key| set >> key & 1 == 1);
            let condition = Condition::separating(&yes, &no, &[1, 2, 4]);
            assert_eq!(Vec::from_iter((0..8).filter(|key| condition.holds(*key))), yes);
        }
        assert_eq!(Condition::separating(&[2, 3, 6, 7], &[0, 1, 4, 5], &[1, 2, 4]).mask(), 2);
    }
}
