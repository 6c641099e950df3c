//! Numbering groups into the flat tables of Metal and GL.
//!
//! An imported group must get the same numbers in shaders that know nothing of each other, so
//! its place may depend only on its own number and contents. Each group therefore has a home:
//!
//! ```text
//! 0                     middle                     end         limit
//! | group 0 →  ← group 1 | group 2 →      ← group 3 | group 4 … |
//! ```
//!
//! Groups that grow towards each other share their room, so one large group fits beside a small
//! one. A shader's own groups then take what is left.

use std::collections::BTreeSet;

use crate::sort::Sort;

/// The room that each group past the fourth has at home.
const LATE_GROUP_ROOM: u32 = 4;

/// One class of slots.
#[derive(Clone, Copy)]
pub struct Table {
    pub middle: u32,
    pub end: u32,
    pub limit: u32,
}

/// A run of slots for one binding.
#[derive(Clone, Copy)]
pub struct Request {
    pub group: u32,
    pub shared: bool,
    pub count: u32,
}

/// The slots of a table that are given out.
#[derive(Default)]
pub struct Taken {
    slots: BTreeSet<u32>,
    /// No slot below this is free.
    lowest: u32,
}

impl Taken {
    /// The first of the lowest `count` free slots in a row. It may lie past the table's limit.
    pub fn take_lowest(&mut self, count: u32) -> u32 {
        while self.slots.contains(&self.lowest) {
            self.lowest += 1;
        }
        let mut start = self.lowest;
        while let Some(blocker) = self.slots.range(start..start + count).next_back() {
            start = blocker + 1;
        }
        self.take(start, count);
        start
    }

    pub fn take(&mut self, start: u32, count: u32) {
        self.slots.extend(start..start + count);
    }
}

impl Table {
    /// For hardware that has only `limit` slots.
    pub fn cut_to(self, limit: u32) -> Self {
        Self { middle: self.middle.min(limit), end: self.end.min(limit), limit }
    }

    /// The first slot of each request. They come sorted by group.
    ///
    /// With `keep_home`, a shader's own group is at home too if there is room, so that stages from
    /// different files can share a pipeline. Shared groups can overlap when they are too large.
    pub fn place(self, requests: &[Request], keep_home: bool) -> (Vec<u32>, Taken) {
        let (mut starts, mut taken) = (vec![0; requests.len()], Taken::default());
        let count = |request: &Request| request.count.min(self.limit + 1);
        let mut groups = Vec::new();
        let mut rest = &mut starts[..];
        for group in requests.chunk_by(|a, b| a.group == b.group) {
            groups.push((group, rest.split_off_mut(..group.len()).unwrap_or_default()));
        }
        groups.order_by_key(|(group, _)| !group[0].shared);
        for (group, starts) in groups {
            let length = group.iter().map(count).sum();
            let mut next = self.home(group[0].group, length);
            let is_free = taken.slots.range(next..next + length).next().is_none();
            let at_home = group[0].shared || keep_home && is_free;
            for (request, start) in group.iter().zip(starts) {
                *start = if at_home { next } else { taken.take_lowest(count(request)) };
                taken.take(*start, count(request));
                next += count(request);
            }
        }
        (starts, taken)
    }

    fn home(self, group: u32, length: u32) -> u32 {
        let start = match group {
            0 => 0,
            1 => self.middle.saturating_sub(length),
            2 => self.middle,
            3 => self.end.saturating_sub(length),
            _ => self.end.saturating_add((group - 4).saturating_mul(LATE_GROUP_ROOM)),
        };
        start.min(self.limit.saturating_sub(length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: Table = Table { middle: 10, end: 16, limit: 16 };

    fn group(group: u32, shared: bool, length: usize) -> Vec<Request> {
        vec![Request { group, shared, count: 1 }; length]
    }

    #[test]
    fn a_shared_group_does_not_move_and_the_rest_fill_the_table() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (number, length) = (random.u32(..4), random.usize(1..8));
            let alone = TABLE.place(&group(number, true, length), false).0;
            let groups = (0..4).map(|it| match it == number {
                true => group(it, true, length),
                false => group(it, false, random.usize(..=(16 - length) / 3)),
            });
            let requests: Vec<_> = groups.flatten().collect();
            let starts = TABLE.place(&requests, random.bool()).0;
            let first = requests.iter().position(|it| it.shared).unwrap();
            assert_eq!(starts[first..first + length], alone);
            let distinct: BTreeSet<_> = starts.iter().filter(|start| **start < 16).collect();
            assert_eq!(distinct.len(), starts.len(), "{starts:?}");
        }
    }

    #[test]
    fn own_groups_are_dense_unless_they_keep_home() {
        let requests = [group(0, false, 1), group(1, false, 2), group(2, false, 1)].concat();
        assert_eq!(TABLE.place(&requests, false).0, [0, 1, 2, 3]);
        assert_eq!(TABLE.place(&requests, true).0, [0, 8, 9, 10]);
    }
}
