//! Pipelines that follow their shaders.
//!
//! Every pipeline handle holds a [`Live`]. With hot reload off, that is the wgpu pipeline and
//! nothing more.

use crate::reload::{Origin, Status};
use crate::{Stage, Target};

#[cfg(all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown")))]
mod on;
#[cfg(all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown")))]
use on as side;
#[cfg(not(all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown"))))]
mod off;
#[cfg(not(all(
    feature = "hot-reload",
    any(not(target_family = "wasm"), target_os = "unknown")
)))]
use off as side;

pub(crate) use side::Live;

/// Swaps in the pipelines whose shaders have been saved since. Call it once a frame.
///
/// They are built in the background, so this never waits for a compiler, a disk or the network. A
/// shader that does not compile or does not fit the game leaves its pipelines as they are, and the
/// status says why. Without the feature `hot-reload` it does nothing.
#[inline]
pub fn reload() -> Status {
    side::swap()
}

/// One stage of a pipeline, as the game was built with it.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown"))),
    expect(dead_code, reason = "only hot reload asks where the bytes came from")
)]
pub(crate) struct Code {
    pub origin: Origin,
    pub variant: usize,
    pub target: Target,
    pub stage: Stage,
    /// Its name in the source.
    pub entry_point: &'static str,
    pub version: Version<'static>,
}

/// One stage's code, as it was built or as it was last saved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Version<'a> {
    pub bytes: &'a [u8],
    /// A bit for each group that it uses.
    pub groups: u8,
}

/// One of wgpu's pipelines, with a bit for each group of its layout.
pub(crate) type Built<P> = (P, u8);
