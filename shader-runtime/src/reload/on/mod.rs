//! The game's side of hot reload.

mod follower;
mod origin;
mod subscriber;

pub(crate) use follower::Follower;
pub use origin::Origin;
