//! Hot reload: what a game takes and refuses, and how it gets on with a daemon.

mod fit;
mod lifetimes;
mod pipelines;
mod session;
