//! What a browser would refuse in a `wgsl` artifact, and how much that matters to a build.

use serde::{Deserialize, Serialize};

use super::diagnostic::Level;
use super::problem::Problem;

/// For each kind of check. One mistake that is made all over a shader should not bury all else.
pub const MAX_OBJECTIONS: usize = 16;

/// An API through which a game draws in a browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Browser {
    /// The browser reads the WGSL itself, and holds it to the specification.
    WebGpu,
    /// wgpu translates the WGSL, so only WebGL's own rules apply.
    WebGl2,
}

impl Browser {
    pub(crate) const ALL: &[Self] = &[Self::WebGpu, Self::WebGl2];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::WebGpu => "webgpu",
            Self::WebGl2 => "webgl2",
        }
    }
}

/// It is the same on every platform, so it is cached with the artifact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objection {
    pub browser: Browser,
    /// The browser only warns of it, as a `diagnostic` filter in the shader has asked.
    pub is_advice: bool,
    pub problem: Problem,
}

impl Objection {
    pub fn new(browser: Browser, problem: Problem) -> Self {
        Self { browser, is_advice: false, problem }
    }
}

/// Where a shader is meant to run. No cache key covers this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audience {
    /// The setting `browsers`. Without it, all of them.
    pub browsers: Option<Vec<Browser>>,
    pub is_for_web: bool,
    /// The package depends on wgpu, and does not ask for its feature `webgl`.
    pub lacks_webgl: bool,
}

impl Audience {
    /// None if it is of no concern.
    pub fn level(&self, objection: &Objection) -> Option<Level> {
        let is_certain = match &self.browsers {
            Some(listed) => listed.contains(&objection.browser).then_some(true)?,
            None => objection.browser != Browser::WebGl2 || !self.lacks_webgl,
        };
        let is_error = self.is_for_web && is_certain && !objection.is_advice;
        Some(if is_error { Level::Error } else { Level::Warning })
    }
}
