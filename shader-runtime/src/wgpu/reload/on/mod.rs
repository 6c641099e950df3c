//! Pipelines with hot reload on.

mod hub;
mod live;

pub(super) use hub::swap;
pub(crate) use live::Live;
