//! The one task that watches for new shaders and builds their pipelines.
//!
//! What one round of the daemon changes is handed to the frame in one piece, so pipelines that
//! share an import never disagree on screen.

use std::collections::HashMap;
use std::mem;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::super::super::compat;
use super::super::super::wgpu::{WasmNotSend, WasmNotSendSync};
use super::super::Code;
use crate::reload::on::host;
use crate::reload::published::Facts;
use crate::reload::{Follower, Status};

/// How long the task sleeps between two looks at what is published.
const PAUSE: Duration = Duration::from_millis(8);

/// For each stage of a pipeline, the code that was published and the groups that it uses.
pub(super) type Newest = Vec<Option<(Arc<[u8]>, u8)>>;
/// Puts a finished pipeline into its handle.
pub(super) trait Swap: FnOnce() + WasmNotSend {}
impl<F: FnOnce() + WasmNotSend> Swap for F {}
/// It ends when wgpu has judged the new pipeline.
pub(super) type Rebuild = Pin<Box<dyn Future<Output = Option<Box<dyn Swap>>>>>;

pub(super) trait Reloadable: WasmNotSendSync {
    fn stages(&self) -> &[Code];
    /// `None` if `code` is nothing new, or does not work.
    fn rebuild(self: Arc<Self>, code: Newest) -> Rebuild;
    /// Why the newest code does not work.
    fn error(&self) -> Option<String>;
}

#[derive(Default)]
struct Hub {
    follower: Mutex<Follower>,
    pipelines: Mutex<Vec<Weak<dyn Reloadable>>>,
    /// Whether the pipelines need a pass even if the task's own look finds nothing.
    is_stale: AtomicBool,
    outbox: Mutex<Outbox>,
}

/// What waits for the next frame. No lock on it is held for long.
#[derive(Default)]
struct Outbox {
    /// By the pipeline's address, so a game that draws no frames holds one for each at most.
    swaps: HashMap<usize, Box<dyn Swap>>,
    status: Status,
}

#[cfg(not(target_family = "wasm"))]
fn hub() -> &'static Hub {
    static HUB: std::sync::LazyLock<Hub> = std::sync::LazyLock::new(Hub::start);
    &HUB
}

/// In a page, wgpu's objects belong to the thread that made them.
#[cfg(target_family = "wasm")]
fn hub() -> &'static Hub {
    thread_local!(static HUB: &'static Hub = Box::leak(Box::new(Hub::start())));
    HUB.with(|hub| *hub)
}

/// No panic can leave what these locks guard half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts to follow the shaders of `stages`, and gives what is published for them now.
pub(super) fn follow(stages: &[Code]) -> Newest {
    let mut follower = lock(&hub().follower);
    stages.iter().for_each(|stage| follower.follow(stage.origin, stage.target));
    if follower.look().is_some() {
        hub().is_stale.store(true, Ordering::Release);
    }
    newest(&follower, stages)
}

pub(super) fn register(pipeline: Weak<dyn Reloadable>) {
    lock(&hub().pipelines).push(pipeline);
    // The task may have made a pass while this pipeline was being built.
    ask_for_a_pass();
}

pub(super) fn ask_for_a_pass() {
    hub().is_stale.store(true, Ordering::Release);
}

pub fn swap() -> Status {
    let mut outbox = lock(&hub().outbox);
    let (swaps, status) = (mem::take(&mut outbox.swaps), outbox.status.clone());
    drop(outbox);
    let swapped = swaps.len();
    swaps.into_values().for_each(|swap| swap());
    Status { swapped, ..status }
}

fn newest(follower: &Follower, stages: &[Code]) -> Newest {
    let newest = |code: &Code| {
        let is_entry =
            |(stage, name): &(_, String)| *stage == code.stage && name == code.entry_point;
        let (artifacts, facts) = follower.artifacts(code.origin, code.target);
        let artifact = artifacts.iter().find(|artifact| {
            artifact.variants.contains(&code.variant) && artifact.entry_points.iter().any(is_entry)
        });
        let groups = Facts::used_groups(facts, code.stage, code.entry_point, code.variant);
        artifact.map(|artifact| (artifact.bytes.clone(), groups.unwrap_or(u8::MAX)))
    };
    stages.iter().map(newest).collect()
}

impl Hub {
    fn start() -> Self {
        let new = Self::default();
        lock(&new.follower).wgpu = Some(compat::VERSION);
        if let Err(error) = host::spawn(|| async { hub().run().await }) {
            let error = format!("error: hot reload cannot start its thread: {error}");
            lock(&new.follower).describe(&mut lock(&new.outbox).status, &[error]);
        }
        new
    }

    async fn run(&self) {
        let mut status = Status::default();
        // A pipeline that wgpu refused stops being an error when its handle is dropped.
        let mut failed: Vec<Weak<dyn Reloadable>> = Vec::new();
        loop {
            let has_news = lock(&self.follower).look().is_some();
            let was_stale = self.is_stale.swap(false, Ordering::Acquire);
            if has_news || was_stale || failed.iter().any(|it| it.strong_count() == 0) {
                failed = self.pass(&mut status).await;
            } else {
                host::sleep(PAUSE).await;
            }
        }
    }

    /// Rebuilds what is out of date, and gives the pipelines for which that failed.
    async fn pass(&self, status: &mut Status) -> Vec<Weak<dyn Reloadable>> {
        let pipelines: Vec<_> = {
            let mut registered = lock(&self.pipelines);
            registered.retain(|pipeline| pipeline.strong_count() > 0);
            registered.iter().filter_map(Weak::upgrade).collect()
        };
        let codes: Vec<_> = {
            let follower = lock(&self.follower);
            pipelines.iter().map(|pipeline| newest(&follower, pipeline.stages())).collect()
        };
        let (mut swaps, mut errors, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        for (pipeline, code) in pipelines.iter().zip(codes) {
            let address = Arc::as_ptr(pipeline).addr();
            swaps.extend(pipeline.clone().rebuild(code).await.map(|swap| (address, swap)));
            if let Some(error) = pipeline.error() {
                errors.push(error);
                failed.push(Arc::downgrade(pipeline));
            }
        }
        lock(&self.follower).describe(status, &errors);
        let mut outbox = lock(&self.outbox);
        outbox.swaps.extend(swaps);
        outbox.status = status.clone();
        failed
    }
}
