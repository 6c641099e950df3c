//! Pipelines with hot reload off: each is built once.

use super::super::wgpu;
use super::{Built, Code, Version};
use crate::reload::Status;

#[inline]
pub(super) fn swap() -> Status {
    Status::default()
}

#[derive(Clone, Debug)]
pub(crate) struct Live<P>(Built<P>);

impl<P: Clone> Live<P> {
    /// The bounds are those that hot reload needs, so that turning it on breaks nothing.
    pub fn new(
        device: &wgpu::Device,
        stages: &[Code],
        build: impl Fn(&wgpu::Device, &[Version]) -> Result<Built<P>, String>
        + wgpu::WasmNotSendSync
        + 'static,
    ) -> Result<Self, String> {
        build(device, &stages.iter().map(|stage| stage.version).collect::<Vec<_>>()).map(Self)
    }

    /// Only an edit can make a pipeline use a group that `bind` is not given.
    pub fn get(&self, _given: u8) -> Built<P> {
        self.0.clone()
    }
}
