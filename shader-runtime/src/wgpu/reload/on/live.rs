//! A pipeline that can be built again from newer code.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use super::super::super::errors::{self, answers_later, catch};
use super::super::super::wgpu::{self, WasmNotSend, WasmNotSendSync};
use super::super::{Built, Code, Version};
use super::hub::{self, Newest, Reloadable, lock};

/// A stage's newer code, and a bit for each group that it uses.
type Reloaded = (Arc<[u8]>, u8);

trait Build<P>: Fn(&wgpu::Device, &[Version]) -> Result<Built<P>, String> + WasmNotSendSync {}
impl<P, F> Build<P> for F where
    F: Fn(&wgpu::Device, &[Version]) -> Result<Built<P>, String> + WasmNotSendSync
{
}

#[derive(Clone)]
pub(crate) struct Live<P>(Arc<Shared<P>>);

struct Shared<P> {
    recipe: Recipe<P>,
    current: Mutex<Current<P>>,
    attempt: Mutex<Attempt>,
}

struct Recipe<P> {
    device: wgpu::Device,
    stages: Vec<Code>,
    build: Box<dyn Build<P>>,
}

struct Current<P> {
    newest: Built<P>,
    /// The last version that used each other set of groups, oldest first.
    earlier: Vec<Built<P>>,
    /// The groups that `newest` uses, and that a call of `bind` was not given.
    lacking: u8,
}

/// The code that was last tried, so that none is tried twice in a row.
struct Attempt {
    code: Newest,
    error: Option<String>,
}

impl<P: Clone + WasmNotSend + 'static> Live<P> {
    /// Builds the newest code that works, so a pipeline made late never shows an old shader. A
    /// browser cannot say in time whether that works, so there the hub swaps it in a moment later.
    pub fn new(
        device: &wgpu::Device,
        stages: &[Code],
        build: impl Fn(&wgpu::Device, &[Version]) -> Result<Built<P>, String>
        + WasmNotSendSync
        + 'static,
    ) -> Result<Self, String> {
        let recipe =
            Recipe { device: device.clone(), stages: stages.into(), build: Box::new(build) };
        let code = Some(hub::follow(stages)).filter(|_| !answers_later(device)).unwrap_or_default();
        let is_newer = recipe.versions(&code) != recipe.versions(&[]);
        let (newest, error) = match is_newer.then(|| recipe.try_build(&code)) {
            Some(Ok(pipeline)) => (pipeline, None),
            // A fault here is the game's own, and goes where it would without hot reload.
            failure => (recipe.build_own()?, failure.and_then(Result::err)),
        };
        let current = Mutex::new(Current { newest, earlier: Vec::new(), lacking: 0 });
        let shared =
            Arc::new(Shared { recipe, current, attempt: Mutex::new(Attempt { code, error }) });
        hub::register(Arc::<Shared<P>>::downgrade(&shared));
        Ok(Self(shared))
    }

    /// The newest version that uses no more than the `given` groups.
    pub fn get(&self, given: u8) -> Built<P> {
        let current = &mut *lock(&self.0.current);
        let lacking = current.newest.1 & !given;
        if lacking == 0 {
            return current.newest.clone();
        }
        let fits = |(_, groups): &&Built<P>| groups & !given == 0;
        if current.lacking | lacking != current.lacking {
            current.lacking |= lacking;
            hub::ask_for_a_pass();
            if !current.earlier.iter().any(|it| fits(&it)) {
                current.earlier.extend(self.0.recipe.build_own());
            }
        }
        current.earlier.iter().rfind(fits).unwrap_or(&current.newest).clone()
    }
}

impl<P: fmt::Debug> fmt::Debug for Live<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Live").field(&lock(&self.0.current).newest.0).finish()
    }
}

impl<P> Recipe<P> {
    fn versions<'a>(&self, code: &'a [Option<Reloaded>]) -> Vec<Version<'a>> {
        let each = self.stages.iter().enumerate().map(|(index, stage)| match code.get(index) {
            Some(Some((bytes, groups))) => Version { bytes, groups: *groups },
            _ => stage.version,
        });
        each.collect()
    }

    /// From the code that the game was built with.
    fn build_own(&self) -> Result<Built<P>, String> {
        (self.build)(&self.device, &self.versions(&[]))
    }

    fn build_from(&self, code: &Newest) -> Result<Built<P>, String> {
        let build = AssertUnwindSafe(|| (self.build)(&self.device, &self.versions(code)));
        panic::catch_unwind(build).unwrap_or_else(|_| Err("wgpu panicked".into()))
    }

    fn try_build(&self, code: &Newest) -> Result<Built<P>, String> {
        catch(&self.device, || self.build_from(code)).map_err(|reason| self.refusal(&reason))
    }

    /// As `try_build`, but it also waits for a browser's answer.
    async fn build_and_check(&self, code: &Newest) -> Result<Built<P>, String> {
        let (mut outcome, answers) = errors::in_scopes(&self.device, || self.build_from(code));
        for answer in answers {
            if let Some(error) = answer.await {
                outcome = Err(errors::refusal(&error));
            }
        }
        outcome.map_err(|reason| self.refusal(&reason))
    }

    fn refusal(&self, reason: &str) -> String {
        let mut shaders: Vec<_> = self.stages.iter().map(|stage| stage.origin.shader).collect();
        shaders.dedup();
        format!("error: a pipeline of `{}` was not reloaded: {reason}", shaders.join("` and `"))
    }
}

impl<P> Current<P> {
    fn replace(&mut self, pipeline: Built<P>) {
        self.earlier.push(std::mem::replace(&mut self.newest, pipeline));
        self.earlier.retain(|(_, groups)| *groups != self.newest.1);
        if self.lacking & !self.newest.1 != 0 {
            self.lacking &= self.newest.1;
            hub::ask_for_a_pass();
        }
    }
}

impl<P: WasmNotSend + 'static> Reloadable for Shared<P> {
    fn stages(&self) -> &[Code] {
        &self.recipe.stages
    }

    fn rebuild(self: Arc<Self>, code: Newest) -> hub::Rebuild {
        Box::pin(async move {
            if self.recipe.versions(&lock(&self.attempt).code) == self.recipe.versions(&code) {
                return None;
            }
            let outcome = self.recipe.build_and_check(&code).await;
            *lock(&self.attempt) = Attempt { code, error: outcome.as_ref().err().cloned() };
            let (pipeline, shared) = (outcome.ok()?, Arc::downgrade(&self));
            let swap = move || {
                if let Some(shared) = shared.upgrade() {
                    lock(&shared.current).replace(pipeline);
                }
            };
            Some(Box::new(swap) as Box<dyn hub::Swap>)
        })
    }

    fn error(&self) -> Option<String> {
        let lacking = lock(&self.current).lacking;
        lock(&self.attempt).error.clone().or_else(|| {
            let group = (lacking != 0).then(|| lacking.trailing_zeros())?;
            Some(
                self.recipe
                    .refusal(&format!("it now uses group {group}, which `bind` is not given")),
            )
        })
    }
}
