//! Hot reload: following the shaders that `cargo shader watch` publishes.
//!
//! The daemon writes each shader's artifacts, with a list of plain facts about its interface and
//! settings, to a folder that both sides derive from the package's path. The game holds the facts
//! that it was built with, and takes a shader only if the two lists agree. A page or a
//! phone gets the same over HTTP, from `watch --serve`.
//!
//! With wgpu, call `reload` of the module for its version once a frame. Any other engine uses a
//! [`Watcher`]. Without the feature `hot-reload`, both compile to nothing.

mod status;
mod watcher;

pub use status::Status;
pub use watcher::{Change, Watcher};

#[cfg(any(
    all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown")),
    feature = "publish"
))]
#[doc(hidden)]
pub mod published;

// Of the kinds of WebAssembly, only a page has a way to reach the daemon.
#[cfg(all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown")))]
pub(crate) mod on;
#[cfg(all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown")))]
use on as side;
#[cfg(not(all(feature = "hot-reload", any(not(target_family = "wasm"), target_os = "unknown"))))]
mod off;
#[cfg(not(all(
    feature = "hot-reload",
    any(not(target_family = "wasm"), target_os = "unknown")
)))]
use off as side;

pub(crate) use side::Follower;
#[doc(hidden)]
pub use side::Origin;
