//! A pipeline that can be built again from newer code.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter;

use super::hub::{self, Newest, Reloadable, lock};
use crate::wgpu_31::reload::Code;

type Build<P> = dyn Fn(&wgpu::Device, &[&[u8]]) -> P + Send + Sync;

#[derive(Clone)]
pub(crate) struct Live<P>(Arc<Shared<P>>);

struct Shared<P> {
    recipe: Recipe<P>,
    current: Mutex<P>,
    attempt: Mutex<Attempt>,
}

struct Recipe<P> {
    device: wgpu::Device,
    stages: Vec<Code>,
    build: Box<Build<P>>,
}

/// The code that was last tried, so that none is tried twice in a row.
struct Attempt {
    code: Newest,
    error: Option<String>,
}

impl<P: Clone + Send + 'static> Live<P> {
    /// Builds the newest code that works, so a pipeline made late never shows an old shader.
    pub fn new(
        device: &wgpu::Device,
        stages: &[Code],
        build: impl Fn(&wgpu::Device, &[&[u8]]) -> P + Send + Sync + 'static,
    ) -> Self {
        let recipe =
            Recipe { device: device.clone(), stages: stages.into(), build: Box::new(build) };
        let (code, built_in) = (hub::follow(stages), vec![None; stages.len()]);
        let is_newer = recipe.bytes(&code) != recipe.bytes(&built_in);
        let (pipeline, error) = match is_newer.then(|| recipe.try_build(&code)) {
            Some(Ok(pipeline)) => (pipeline, None),
            // A fault here is the game's own, and goes where it would without hot reload.
            failure => {
                ((recipe.build)(device, &recipe.bytes(&built_in)), failure.and_then(Result::err))
            }
        };
        let attempt = Mutex::new(Attempt { code, error });
        let shared = Arc::new(Shared { recipe, current: Mutex::new(pipeline), attempt });
        hub::register(Arc::<Shared<P>>::downgrade(&shared));
        Self(shared)
    }

    pub fn get(&self) -> P {
        lock(&self.0.current).clone()
    }
}

impl<P: fmt::Debug> fmt::Debug for Live<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Live").field(&*lock(&self.0.current)).finish()
    }
}

impl<P> Recipe<P> {
    fn bytes<'a>(&self, code: &'a Newest) -> Vec<&'a [u8]> {
        let stages = self.stages.iter().zip(code);
        stages.map(|(stage, newest)| newest.as_deref().unwrap_or(stage.bytes)).collect()
    }

    /// Error scopes belong to their thread, so these catch nothing of the game's.
    fn try_build(&self, code: &Newest) -> Result<P, String> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let build = AssertUnwindSafe(|| (self.build)(&self.device, &self.bytes(code)));
        let mut outcome = panic::catch_unwind(build).map_err(|_| "wgpu panicked".to_owned());
        for scope in scopes.into_iter().rev() {
            // Outside a browser, wgpu knows the answer at once.
            let answer = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
            if let Poll::Ready(Some(error)) = answer {
                outcome = Err(error.to_string());
            }
        }
        outcome.map_err(|reason| {
            let mut shaders: Vec<_> = self.stages.iter().map(|stage| stage.origin.shader).collect();
            shaders.dedup();
            let shaders = shaders.join("` and `");
            format!("error: a pipeline of `{shaders}` was not reloaded: wgpu refused it\n{reason}")
        })
    }
}

impl<P: Send + 'static> Reloadable for Shared<P> {
    fn stages(&self) -> &[Code] {
        &self.recipe.stages
    }

    fn rebuild(self: Arc<Self>, code: Newest) -> Option<hub::Swap> {
        let mut attempt = lock(&self.attempt);
        if self.recipe.bytes(&attempt.code) == self.recipe.bytes(&code) {
            return None;
        }
        let outcome = self.recipe.try_build(&code);
        *attempt = Attempt { code, error: outcome.as_ref().err().cloned() };
        let (pipeline, shared) = (outcome.ok()?, Arc::downgrade(&self));
        Some(Box::new(move || {
            if let Some(shared) = shared.upgrade() {
                *lock(&shared.current) = pipeline;
            }
        }))
    }

    fn error(&self) -> Option<String> {
        lock(&self.attempt).error.clone()
    }
}
