//! Passes that only WGSL needs.

mod count_vertices_from_zero;

pub use count_vertices_from_zero::count_vertices_from_zero;
