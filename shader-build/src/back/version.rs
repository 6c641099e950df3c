//! The lowest version of a language that holds a shader.

use naga::valid::Capabilities;
use naga::{Module, Span};

use super::{constructs, lower};
use crate::ir::Refusal;
use crate::model::settings::Version;

/// The highest of the needs that it has been told, and the construct behind it.
pub struct Lowest {
    version: Version,
    cause: Cause,
}

enum Cause {
    Floor,
    Capability(Capabilities),
    Construct(&'static str, Span),
}

impl Lowest {
    /// `floor` is the oldest version that is written at all.
    pub fn new(floor: Version) -> Self {
        Self { version: floor, cause: Cause::Floor }
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// `find` is asked only if its construct would raise the version.
    pub fn need(
        &mut self,
        version: Version,
        what: &'static str,
        find: impl FnOnce() -> Option<Span>,
    ) {
        if version > self.version
            && let Some(span) = find()
        {
            *self = Self { version, cause: Cause::Construct(what, span) };
        }
    }

    pub fn need_capabilities(&mut self, used: Capabilities, table: &[(Capabilities, Version)]) {
        for &(capabilities, version) in table {
            if version > self.version && used.intersects(capabilities) {
                *self = Self { version, cause: Cause::Capability(used & capabilities) };
            }
        }
    }

    /// The version, unless it is past what the user says that their hardware has.
    pub fn within(
        self,
        limit: Option<Version>,
        language: &str,
        module: &Module,
    ) -> Result<Version, Refusal> {
        let Some(limit) = limit.filter(|limit| *limit < self.version) else {
            return Ok(self.version);
        };
        let (what, span) = match self.cause {
            Cause::Floor => ("any shader", None),
            Cause::Capability(used) => (constructs::describe(used), lower::first_use(module, used)),
            Cause::Construct(what, span) => (what, Some(span)),
        };
        Err(too_new(language, self.version, limit, what, span.unwrap_or(Span::UNDEFINED)))
    }
}

pub fn too_new(language: &str, needed: Version, limit: Version, what: &str, span: Span) -> Refusal {
    let reason = format!("{language} {needed} is needed for {what}, and the hardware has {limit}");
    Refusal::new(reason, span).help("raise the version under `hardware` in the settings")
}
