//! Work on the threads of the caller's rayon pool.
//!
//! Rayon's parallel iterators are a further crate to compile, and some 40 KB of code for each use.
//! These two functions are all that a build needs of them, and they nest in the same way.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use rayon_core::current_num_threads as threads;

/// What `work` gives for each item, in their order. Any item may go to another thread.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new((Some(item), None)));
    }
    for_each_index(0..slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().unwrap();
        *result = item.take().map(&work);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in &mut slots {
        results.push(slot.get_mut().unwrap().1.take().expect("every index was visited"));
    }
    results
}

/// Starts the items in their order, and gives the results as they come. A thread that waits within
/// one item never starts another, so no more are under way than there are threads.
pub(crate) fn in_turn<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let (items, results) = (Mutex::new(items.fuse()), Mutex::new(Vec::new()));
    let next = || items.lock().ok()?.next();
    on_free_threads(&|| {
        while let Some(item) = next() {
            let result = work(item);
            results.lock().unwrap().push(result);
        }
    });
    results.into_inner().unwrap()
}

/// Calls `work` at least once, and at most once on each thread.
fn on_free_threads(work: &(dyn Fn() + Sync)) {
    let has_started = Vec::from_iter((0..threads()).map(|_| AtomicBool::new(false)));
    // A thread that waits may take a second offer, which is then lost, so there are some to spare.
    for_each_index(0..2 * has_started.len(), &|_| {
        let thread = rayon_core::current_thread_index().expect("a join runs in a pool");
        if !has_started[thread].swap(true, Ordering::Relaxed) {
            work();
        }
    });
}

fn for_each_index(indices: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
    match indices.len() {
        0 => {}
        1 => work(indices.start),
        len => {
            let middle = indices.start + len / 2;
            rayon_core::join(
                || for_each_index(indices.start..middle, work),
                || for_each_index(middle..indices.end, work),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::sync::Barrier;

    use super::*;

    fn in_pool<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
        rayon_core::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
    }

    #[test]
    fn nested_maps_keep_the_order() {
        let sums = in_pool(4, || map(0..200, |n| map(0..n, |it| it).iter().sum::<usize>()));
        assert_eq!(sums, Vec::from_iter((0..200).map(|n| (0..n).sum::<usize>())));
    }

    #[test]
    fn every_thread_takes_part() {
        let all = Barrier::new(4);
        assert_eq!(in_pool(4, || map(0..4, |_| all.wait())).len(), 4);
        assert_eq!(in_pool(4, || in_turn(0..4, |_| all.wait())).len(), 4);
    }

    #[test]
    fn a_thread_that_waits_starts_no_second_item() {
        thread_local!(static IS_WITHIN: Cell<bool> = const { Cell::new(false) });
        let work = |item| {
            assert!(!IS_WITHIN.replace(true));
            while rayon_core::yield_now() == Some(rayon_core::Yield::Executed) {}
            IS_WITHIN.set(false);
            item
        };
        assert_eq!(in_pool(1, || in_turn(0..5, work)), [0, 1, 2, 3, 4]);
    }
}
