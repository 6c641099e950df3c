//! The two times that a build waits on a remote cache: before its jobs and, if it writes, after.
//!
//! Both only look entries up. The store downloads those that it lacks, and uploads those that the
//! server lacks.

use rayon::prelude::*;

use super::context::Context;
use super::discover::Candidate;
use super::job;
use super::plan::Plan;
use crate::model::problem::Problem;
use crate::tools::Tool;

/// How many requests wait on a remote cache at once.
const REQUESTS: usize = 16;

/// A shader that the server should have, and whether this build has no job for it.
pub type Shared<'a> = (&'a Candidate, bool);

pub fn download(context: &Context, stale: Vec<&Candidate>) {
    look_up(context, stale);
}

/// The shaders to [`upload`], which are none unless this build writes to a remote cache.
pub fn choose<'a>(
    context: &Context,
    chosen: &[&'a Candidate],
    plans: &[Result<(Plan, Vec<Tool>), Problem>],
) -> Vec<Shared<'a>> {
    if !context.store.remote().is_some_and(|remote| remote.takes_uploads()) {
        return Vec::new();
    }
    let is_current = plans.iter().map(|plan| matches!(plan, Ok((Plan::Current { .. }, _))));
    let all = chosen.iter().copied().zip(is_current);
    all.filter(|(_, is_current)| !(*is_current && context.request.is_repeat)).collect()
}

/// Gives the server what it lacks, even if this build found it in the local cache, or needed no
/// cache because the output folder was up to date.
pub fn upload(context: &Context, shaders: &[Shared]) {
    let are_whole = look_up(context, shaders.iter().map(|(candidate, _)| *candidate).collect());
    if !context.store.remote().is_some_and(|remote| remote.takes_uploads()) {
        return;
    }
    // CI often restores `target` and not the cache. What a job has left missing has an error.
    let lost =
        shaders.iter().zip(are_whole).filter(|((_, is_current), whole)| *is_current && !whole);
    let lost: Vec<_> = lost.map(|((candidate, _), _)| *candidate).collect();
    lost.par_iter().for_each(|candidate| job::refill_cache(context, candidate));
    look_up(context, lost);
}

/// Whether each has all of its entries. Waiting takes no core, so it gets more threads than the
/// build has, and no job waits for an answer that takes longer than compiling.
fn look_up(context: &Context, candidates: Vec<&Candidate>) -> Vec<bool> {
    let Some(remote) = context.store.remote().filter(|_| !candidates.is_empty()) else {
        return Vec::new();
    };
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(REQUESTS).build() else {
        return Vec::new();
    };
    remote.begin();
    let each = candidates.into_par_iter().with_max_len(1);
    pool.install(|| each.map(|candidate| job::prefetch(context, candidate)).collect())
}
