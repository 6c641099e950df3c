//! The transformations of naga's IR that several targets share.
//!
//! A file holds one transformation and its tests. A pass looks before it edits, so a shader that
//! does not need it pays for no copy and no second validation. It never asks which target it
//! serves: each target lists the passes that it needs.

mod bake_overrides;
mod clamp_indices;
mod copy_pointer_arguments;
mod declare_cooperative_types;
mod demote_discards;
mod drop_unit_point_size;
mod fill_samples;
mod flatten_uniforms;
mod keep_types_visible;
mod mask_shifts;
mod polyfill_inverse;
mod refuse_layered_atomics;
mod refuse_memory_barriers;
mod repack_bitcasts;
mod spill_into_continuing;
mod split_deep_expressions;
mod store_around_padding;
mod widen_half_decomposition;
mod widen_short_conversions;
mod zero_input;

pub use bake_overrides::bake_overrides;
pub use clamp_indices::{clamp_binding_indices, clamp_indices};
pub use copy_pointer_arguments::copy_pointer_arguments;
pub use declare_cooperative_types::{declare_cooperative_types, find_cooperative_matrix};
pub use demote_discards::demote_discards;
pub use drop_unit_point_size::drop_unit_point_size;
pub use fill_samples::fill_samples;
pub use flatten_uniforms::{flatten_narrow_immediates, flatten_tight_uniforms, flatten_uniforms};
pub use keep_types_visible::keep_types_visible;
pub use mask_shifts::mask_shifts;
pub use polyfill_inverse::polyfill_inverse;
pub use refuse_layered_atomics::refuse_layered_atomics;
pub use refuse_memory_barriers::refuse_memory_barriers;
pub use repack_bitcasts::repack_bitcasts;
pub use spill_into_continuing::spill_into_continuing;
pub use split_deep_expressions::split_deep_expressions;
pub use store_around_padding::{store_around_gaps, store_around_padding};
pub use widen_half_decomposition::widen_half_decomposition;
pub use widen_short_conversions::widen_short_conversions;
pub use zero_input::zero_input;
