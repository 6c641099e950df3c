//! wgpu's errors as values.

use core::pin::pin;
use core::task::{Context, Poll, Waker};

use super::wgpu::{self, ErrorFilter};

/// What `work` gives, unless wgpu refuses some of it. Error scopes belong to their thread, so this
/// catches nothing of the game's.
pub(super) fn catch<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, String>,
) -> Result<T, String> {
    // A browser answers later, and a scope that nobody awaits would swallow its error.
    if device.adapter_info().backend == wgpu::Backend::BrowserWebGpu {
        return work();
    }
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let mut outcome = work();
    for scope in scopes.into_iter().rev() {
        let answer = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(Some(error)) = answer {
            outcome = Err(format!("wgpu refused it\n{error}"));
        }
    }
    outcome
}
