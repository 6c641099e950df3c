//! Sorting that is compiled once.
//!
//! The standard library's sort is compiled anew for each call, which comes to about 12 KB of code
//! each time, in every user's first build. So this crate sorts through [`Sort`], and does not
//! `collect` into a B-tree, which sorts too.

use std::cmp::Ordering;
use std::mem;

/// As a slice's `sort`, `sort_by` and `sort_by_key`. Equal items keep their order.
pub trait Sort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps_that_sort(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

/// `compare` is given the indices of two items.
fn swaps_that_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..len).all(|index| compare(index - 1, index).is_le()) {
        return swaps;
    }
    // For each place, where the item that belongs there is now.
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|a, b| compare(*a, *b));
    for start in 0..len {
        // The item at `start` is handed along until it reaches the place that wants it.
        let mut place = start;
        loop {
            let source = mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

/// The items in order, each once.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order();
    items.dedup();
    items
}

/// As `collect`, for a `BTreeMap` or a `BTreeSet`.
pub fn tree<T, Tree: Default + Extend<T> + IntoIterator<Item = T>>(
    items: impl IntoIterator<Item = T>,
) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in (0..12).cycle().take(600).chain([100, 5000]) {
            let mut ours: Vec<_> = (0..len).map(|index| (random.u8(..6), index)).collect();
            let mut standard = ours.clone();
            ours.order_by_key(|(key, _)| *key);
            standard.sort_by_key(|(key, _)| *key);
            assert_eq!(ours, standard);
        }
    }
}
