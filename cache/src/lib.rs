//! A content-addressed store: blake3 keys, and values that are verified on every read.
//!
//! It is the cache behind `shader-build` and moves in step with it. It has no API of its own
//! to rely on; what is stable is its format on disk.
//!
//! A build's new entries go into one immutable *pack*, which appears by a rename, so a thousand
//! entries cost a handful of system calls and readers need no lock. Small packs are merged, and the
//! least recently used entries go when the store passes its limit. A store that is damaged, full
//! or read-only gives misses, never errors.
#![doc(hidden)]

mod bundle;
mod entry;
mod folder;
mod hash;
mod pack;
mod store;
mod upkeep;

pub use bundle::{Exchange, Remote};
pub use folder::Folder;
pub use hash::{Hash, Hasher};
pub use store::Store;
pub use upkeep::{DEFAULT_LIMIT, Stats, parse_size};
