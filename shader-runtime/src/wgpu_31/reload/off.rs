//! Pipelines with hot reload off: each is built once.

use super::Code;
use crate::reload::Status;

#[inline]
pub(super) fn swap() -> Status {
    Status::default()
}

#[derive(Clone, Debug)]
pub(crate) struct Live<P>(P);

impl<P: Clone> Live<P> {
    /// The bounds are those that hot reload needs, so that turning it on breaks nothing.
    pub fn new(
        device: &wgpu::Device,
        stages: &[Code],
        build: impl Fn(&wgpu::Device, &[&[u8]]) -> P + wgpu::WasmNotSendSync + 'static,
    ) -> Self {
        Self(build(device, &stages.iter().map(|stage| stage.bytes).collect::<Vec<_>>()))
    }

    pub fn get(&self) -> P {
        self.0.clone()
    }
}
