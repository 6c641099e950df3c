//! Passes for the slips of naga's GLSL writer.
//!
//! Those that take a `Program` steer the writer round one. The rest edit its text, and touch only
//! names that are GLSL's or the writer's own, which no user's name can equal.

mod avoid_reserved_names;
mod declare_draw_parameters;
mod mend_gathers;
mod mend_layer_queries;
mod mend_sample_variables;
mod mend_subgroups;
mod name_repeated_operands;
mod trim_extensions;

pub use avoid_reserved_names::avoid_reserved_names;
pub use declare_draw_parameters::{DRAW_PARAMETERS, declare_draw_parameters};
pub use mend_gathers::mend_gathers;
pub use mend_layer_queries::mend_layer_queries;
pub use mend_sample_variables::mend_sample_variables;
pub use mend_subgroups::mend_subgroups;
pub use name_repeated_operands::name_repeated_operands;
pub use trim_extensions::{extensions, trim_extensions};
