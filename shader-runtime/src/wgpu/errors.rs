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
    // A scope that nobody awaits would swallow its error.
    if answers_later(device) {
        return work();
    }
    let (mut outcome, answers) = in_scopes(device, work);
    for answer in answers {
        if let Poll::Ready(Some(error)) = pin!(answer).poll(&mut Context::from_waker(Waker::noop()))
        {
            outcome = Err(refusal(&error));
        }
    }
    outcome
}

/// A browser checks a call in another process, after the call has returned.
pub(super) fn answers_later(device: &wgpu::Device) -> bool {
    device.adapter_info().backend == wgpu::Backend::BrowserWebGpu
}

/// What `work` gives, and what wgpu will say of it.
pub(super) fn in_scopes<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> T,
) -> (T, Vec<impl Future<Output = Option<wgpu::Error>>>) {
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let outcome = work();
    (outcome, scopes.into_iter().rev().map(|scope| scope.pop()).collect())
}

pub(super) fn refusal(error: &wgpu::Error) -> String {
    format!("wgpu refused it\n{error}")
}
