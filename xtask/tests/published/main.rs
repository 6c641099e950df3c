//! What a daemon publishes: what a game takes and refuses, and how the two get on. None of it needs
//! wgpu, so it also runs under Wine.

mod fit;
mod lifetimes;
mod session;
