//! Bringing a buffer's contents back from the GPU.

use core::pin::Pin;
use core::task::{Context, Poll, Waker};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::super::compat;
use super::super::wgpu::{self, BufferUsages};
use super::{BufferError, BufferRange};

/// A copy of a buffer's contents that is on its way back, as a `T`.
///
/// [`wait`](Self::wait) blocks for it. A browser cannot block, so there you await it. A game that
/// must not stall keeps it, and calls `wait` in a later frame, once it [`is_ready`](Self::is_ready).
#[derive(Debug)]
#[must_use = "call `wait`, or await it"]
pub struct Readback<T> {
    device: wgpu::Device,
    staging: wgpu::Buffer,
    used: usize,
    decode: fn(&[u8]) -> T,
    progress: Arc<Mutex<Progress>>,
}

#[derive(Debug, Default)]
struct Progress {
    outcome: Option<Result<(), BufferError>>,
    waker: Option<Waker>,
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Readback<T> {
    /// Submits a copy of the first `used` bytes of `range`.
    pub(super) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        (range, used): (&BufferRange, u64),
        decode: fn(&[u8]) -> T,
    ) -> Self {
        let size = used.max(1).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let staging = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let progress = Arc::<Mutex<Progress>>::default();
        if range.buffer.usage().contains(BufferUsages::COPY_SRC) {
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&range.buffer, range.offset, &staging, 0, size);
            queue.submit([encoder.finish()]);
            let shared = progress.clone();
            staging.map_async(wgpu::MapMode::Read, .., move |outcome| {
                let mut progress = lock(&shared);
                progress.outcome = Some(outcome.map_err(|_| BufferError::NotRead));
                let waker = progress.waker.take();
                drop(progress);
                waker.into_iter().for_each(Waker::wake);
            });
        } else {
            let usage = BufferUsages::COPY_SRC;
            lock(&progress).outcome = Some(Err(BufferError::MissingUsage { usage }));
        }
        Self { device: device.clone(), staging, used: used as usize, decode, progress }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_ready(&self) -> bool {
        self.device.poll(wgpu::PollType::Poll).is_err() || self.contents_have_come()
    }

    /// Blocks until the GPU has finished the copy.
    pub fn wait(self) -> Result<T, BufferError> {
        // Another thread that polls the device may have taken the callback, and not yet run it.
        while !self.contents_have_come()
            && self.device.poll(wgpu::PollType::wait_indefinitely()).is_ok()
            && cfg!(not(target_family = "wasm"))
        {
            std::thread::yield_now();
        }
        let outcome = lock(&self.progress).outcome.clone();
        self.finish(outcome.unwrap_or(Err(BufferError::NotRead)))
    }

    fn contents_have_come(&self) -> bool {
        lock(&self.progress).outcome.is_some()
    }

    fn finish(&self, outcome: Result<(), BufferError>) -> Result<T, BufferError> {
        outcome?;
        let bytes = compat::mapped(&self.staging).ok_or(BufferError::NotRead)?;
        Ok((self.decode)(&bytes[..self.used]))
    }
}

/// Outside a browser it is ready only after something polls the device, as each submission does.
impl<T> Future for Readback<T> {
    type Output = Result<T, BufferError>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut progress = lock(&self.progress);
        progress.waker = Some(context.waker().clone());
        let outcome = progress.outcome.clone();
        drop(progress);
        outcome.map_or(Poll::Pending, |outcome| Poll::Ready(self.finish(outcome)))
    }
}
