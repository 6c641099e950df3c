//! Passes for the slips of naga's GLSL writer.
//!
//! Those that take a `Program` steer the writer round one. The rest edit its text, and touch only
//! names that are GLSL's or the writer's own, which no user's name can equal.

mod avoid_reserved_names;
mod continue_after_switches;
mod declare_draw_parameters;
mod guard_division;
mod keep_full_precision;
mod mend_gathers;
mod mend_layer_queries;
mod mend_sample_variables;
mod mend_subgroups;
mod name_repeated_operands;
mod narrow_image_access;
mod pad_structs;
mod pair_textures;
mod rephrase_builtins;
mod saturate_conversions;
mod specialize_handle_arguments;
mod trim_extensions;
mod write_marks;

pub use avoid_reserved_names::avoid_reserved_names;
pub use continue_after_switches::continue_after_switches;
pub use declare_draw_parameters::{DRAW_PARAMETERS, declare_draw_parameters};
pub use guard_division::guard_division;
pub use keep_full_precision::keep_full_precision;
pub use mend_gathers::mend_gathers;
pub use mend_layer_queries::mend_layer_queries;
pub use mend_sample_variables::mend_sample_variables;
pub use mend_subgroups::mend_subgroups;
pub use name_repeated_operands::name_repeated_operands;
pub use narrow_image_access::narrow_image_access;
pub use pad_structs::pad_structs;
pub use pair_textures::{Pairs, pair_textures};
pub use rephrase_builtins::rephrase_builtins;
pub use saturate_conversions::saturate_conversions;
pub use specialize_handle_arguments::specialize_handle_arguments;
pub use trim_extensions::{extensions, trim_extensions};
pub use write_marks::write_marks;
