//! Threads for a build on a farm, where hundreds of runs wait at once and take no core.
//!
//! One pool of rayon's cannot be so large: each idle thread searches all the others for work. So
//! each of these threads is a pool by itself. A further one starts only when all the others are
//! taken up, and [`Cores`] keeps those that compute to the number of cores.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, Scope};

use super::pool;
use crate::parallel;
use crate::sort::Sort;
use crate::tools::Cores;

#[derive(Clone)]
pub struct Size {
    /// How many runs the farm wants at once.
    pub width: usize,
    pub cores: Arc<Cores>,
}

thread_local! {
    /// Set on the threads of a crowd.
    static SIZE: RefCell<Option<Size>> = const { RefCell::new(None) };
}

/// What `work` gives for each item, in their order.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    match SIZE.with_borrow(Clone::clone).filter(|_| items.len() > 1) {
        Some(size) => Cores::lend(|| spread(&size, items.into_iter(), work)),
        None => parallel::map(items, work),
    }
}

/// As [`map`], on a new crowd. An item starts only while those under way, which each keep as many
/// threads busy as `demand` says, leave the farm wanting. That bounds the memory that they hold.
pub fn gather<T: Send, R: Send>(
    size: &Size,
    items: impl Iterator<Item = T> + Send,
    demand: impl Fn(&T) -> usize + Sync,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let load = Load::default();
    let admitted = items.map(|item| {
        let amount = demand(&item).min(size.width);
        let busy = load.busy.lock().unwrap();
        *load.eased.wait_while(busy, |busy| *busy > size.width).unwrap() += amount;
        (item, Share { load: &load, amount })
    });
    spread(size, admitted, |(item, _share)| work(item))
}

#[derive(Default)]
struct Load {
    busy: Mutex<usize>,
    eased: Condvar,
}

/// Makes room again, even after a panic.
struct Share<'a> {
    load: &'a Load,
    amount: usize,
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        *self.load.busy.lock().unwrap() -= self.amount;
        self.load.eased.notify_one();
    }
}

fn spread<T, R: Send>(
    size: &Size,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let (items, results) = (Mutex::new(items.enumerate()), Mutex::new(Vec::new()));
    let spare = AtomicUsize::new(0);
    let step = |recruit: &dyn Fn()| {
        let (index, item) = items.lock().unwrap().next()?;
        spare.fetch_add(1, Ordering::Relaxed);
        let result = size.cores.hold(|| {
            // One thread should be ready for when this one lends its core.
            if spare.fetch_sub(1, Ordering::Relaxed) == 1 {
                recruit();
            }
            work(item)
        });
        results.lock().unwrap().push((index, result));
        Some(())
    };
    let crowd = Crowd { size, started: AtomicUsize::new(1), step: &step };
    thread::scope(|scope| crowd.work(scope));
    let mut results = results.into_inner().unwrap();
    results.order_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Works on the next item, if there is one. Its argument starts one more thread.
type Step<'a> = &'a (dyn Fn(&dyn Fn()) -> Option<()> + Sync);

struct Crowd<'a> {
    size: &'a Size,
    started: AtomicUsize,
    step: Step<'a>,
}

impl Crowd<'_> {
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        pool::run_wide(1, || {
            // Where the system refuses a further thread, the others do its share.
            let recruit = || {
                if self.started.fetch_add(1, Ordering::Relaxed) < self.size.width {
                    thread::Builder::new().spawn_scoped(scope, || self.work(scope)).ok();
                }
            };
            let outer = SIZE.replace(Some(self.size.clone()));
            while (self.step)(&recruit).is_some() {}
            SIZE.set(outer);
        });
    }
}

#[test]
fn the_variants_of_several_shaders_wait_at_once_and_compute_one_at_a_time() {
    let (together, core) = (std::sync::Barrier::new(300), Mutex::new(()));
    let variant = |number| {
        Cores::lend(|| together.wait());
        let _alone = core.try_lock().unwrap();
        thread::yield_now();
        number
    };
    let shader = |first: usize| map(Vec::from_iter(first..first + 100), variant);
    let size = Size { width: 300, cores: Cores::new(1) };
    let results = gather(&size, (0..300).step_by(100), |_| 100, shader);
    assert_eq!(results.concat(), Vec::from_iter(0..300));
}
