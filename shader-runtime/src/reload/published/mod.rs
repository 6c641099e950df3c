//! What the daemon writes and the game reads. Both sides are built from this one module.
//!
//! | file | holds |
//! |---|---|
//! | `daemon.lock` | nothing; the one daemon locks it, and no game touches it |
//! | `SESSION.pulse` | nothing; locked for as long as that daemon lives, and probed by games |
//! | `manifest` | a [`Head`], the errors, and the serial number of each shader's record |
//! | `SESSION-SERIAL.shader` | a [`Record`], which never changes once a manifest names it |
//!
//! Over the network, the same manifests and records travel as [`News`].

mod facts;
mod folder;
mod format;
mod news;
mod subject;
pub mod variables;
#[cfg(feature = "publish")]
mod writer;

pub use facts::{Differences, Facts};
pub use folder::Folder;
pub use format::{Artifact, Head, Manifest, Record};
pub use news::{DEFAULT_PORT, LONGEST_HOLD, News, Offer, PAGE_PLATFORM, Question};
pub use subject::Subject;
#[cfg(feature = "publish")]
pub use writer::Writer;
