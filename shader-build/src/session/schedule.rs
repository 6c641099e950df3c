//! The order of a build's jobs, and the threads that they get.

use std::cmp::Reverse;
use std::sync::mpsc;
use std::thread;

use super::context::Context;
use super::crowd::{self, Size};
use super::discover::Candidate;
use super::plan::{Stale, Work};
use super::share::Sharing;
use crate::parallel;
use crate::sort::Sort;
use crate::tools::Cores;

/// A shader that is out of date.
pub struct Waiting {
    pub plan: Stale,
    pub work: Work,
    /// Whether a remote cache is asked for it first.
    pub is_shared: bool,
}

/// Calls `job` for each shader, the heaviest first. Those that a remote cache is not asked for are
/// compiled while the others are on their way.
pub fn run<'a, T: Send>(
    context: &Context,
    sharing: Option<&Sharing<'a>>,
    mut stale: Vec<(&'a Candidate, Waiting)>,
    job: impl Fn(&Candidate, Stale) -> T + Sync,
) -> Vec<T> {
    stale.order_by_key(|(_, it)| Reverse(it.plan.weight));
    let cores = parallel::threads();
    let with_tools = stale.iter().map(|(_, it)| &it.work).filter(|it| !it.tools.is_empty());
    let runs = with_tools.map(|it| it.variants as usize).sum::<usize>();
    // A run on a farm keeps its thread waiting, and takes no core.
    let width = context.tools.farm().map_or(0, |farm| farm.begin(cores).min(runs));
    let shared: Vec<_> = stale.extract_if(.., |(_, it)| it.is_shared).collect();
    let for_farm: Vec<_> =
        stale.extract_if(.., |(_, it)| width > cores && !it.work.tools.is_empty()).collect();

    let job = |(candidate, waiting): (&'a Candidate, Waiting)| {
        let result = job(candidate, waiting.plan);
        sharing.filter(|_| waiting.is_shared).inspect(|sharing| sharing.offer(candidate));
        result
    };
    let (arrive, arrived) = mpsc::channel();
    thread::scope(|scope| {
        let sharing = sharing.filter(|_| !shared.is_empty());
        let download = move |it: &Sharing<'a>| it.download(shared, |it| _ = arrive.send(it));
        match sharing {
            Some(sharing) => drop(scope.spawn(move || download(sharing))),
            None => drop(download),
        }
        if width <= cores {
            return parallel::in_turn(stale.into_iter().chain(arrived), job);
        }
        let mut results = parallel::in_turn(stale.into_iter(), job);
        let demand = |(_, it): &(_, Waiting)| it.work.variants as usize;
        let rest = for_farm.into_iter().chain(arrived);
        results.extend(crowd::gather(&Size { width, cores: Cores::new(cores) }, rest, demand, job));
        results
    })
}
