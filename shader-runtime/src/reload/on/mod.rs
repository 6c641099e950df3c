//! The game's side of hot reload.

mod folder;
mod follower;
pub(crate) mod host;
mod link;
mod origin;
mod subscriber;

pub(crate) use follower::Follower;
pub use origin::Origin;
