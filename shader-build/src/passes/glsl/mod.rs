//! Passes over emitted GLSL, for slips of naga's writer that no change to the IR avoids.
//!
//! Each touches only names that are GLSL's or the writer's own, which no user's name can equal.

mod mend_gathers;
mod mend_layer_queries;
mod mend_sample_variables;
mod mend_subgroups;

pub use mend_gathers::mend_gathers;
pub use mend_layer_queries::mend_layer_queries;
pub use mend_sample_variables::mend_sample_variables;
pub use mend_subgroups::mend_subgroups;
