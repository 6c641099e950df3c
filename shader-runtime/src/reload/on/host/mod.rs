//! What hot reload needs of the system: a task in the background, a timer, HTTP, variables and a log.
//!
//! The tasks are futures so that one text serves both kinds of host. A native program gives each a
//! thread, in which every wait simply blocks. A page has no threads, and runs them between frames.

#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
#[cfg_attr(target_family = "wasm", path = "page.rs")]
mod system;

pub(crate) use system::*;

/// A server's answer.
pub(crate) struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}
