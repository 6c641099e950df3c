//! `watch --serve` and `watch --run`, with the real daemon and a real runtime, but no GPU.

mod access;
mod following;
mod messages;
mod rig;
