//! Hot reload for engines that make their own pipelines.

use std::sync::Arc;

use super::{Follower, Status};
use crate::{Interface, Stage, Target};

/// Gives the new bytes of shaders as they are saved. It starts no thread, unless it follows a
/// daemon over the network.
#[derive(Debug)]
pub struct Watcher {
    follower: Follower,
    status: Status,
}

impl Watcher {
    /// Follows the artifacts of `shaders` for `target`.
    pub fn new(target: Target, shaders: &[&Interface]) -> Self {
        let mut follower = Follower::default();
        shaders.iter().for_each(|shader| follower.follow(shader.origin, target));
        Self { follower, status: Status::default() }
    }

    /// The artifacts that have changed since the last call. Call it once a frame.
    ///
    /// Each fits the layouts, slots and structs that the game was built with. The first call that
    /// finds a daemon gives every artifact, since any of them may be newer than the game.
    pub fn poll(&mut self) -> Vec<Change> {
        self.follower.changes(&mut self.status)
    }

    /// How things stood at the last [`poll`](Self::poll).
    pub fn status(&self) -> &Status {
        &self.status
    }
}

/// A new version of one artifact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub(super) shader: &'static str,
    pub(super) variant: usize,
    pub(super) entry_points: Vec<(Stage, String)>,
    pub(super) bytes: Arc<[u8]>,
}

impl Change {
    /// The shader's name, such as `post/bloom`.
    pub fn shader(&self) -> &str {
        self.shader
    }

    /// The index of its variant. A shader with no axes has only 0.
    pub fn variant(&self) -> usize {
        self.variant
    }

    /// The entry points in it, by the names that they have in the source.
    pub fn entry_points(&self) -> impl Iterator<Item = (Stage, &str)> {
        self.entry_points.iter().map(|(stage, name)| (*stage, name.as_str()))
    }

    /// The artifact.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A SPIR-V artifact as Vulkan takes it.
    pub fn to_words(&self) -> Vec<u32> {
        self.bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
    }
}
