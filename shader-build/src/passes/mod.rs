//! Transformations of naga's IR, of SPIR-V and of emitted text.
//!
//! A file holds one transformation and its tests. A pass looks before it edits, so a shader that
//! does not need it pays for no copy and no second validation. It never asks which target it
//! serves: each target lists the passes that it needs.

pub mod block_layout;
pub mod direct3d;
pub mod edit;
pub mod glsl;
pub mod marks;
pub mod metal;
#[cfg(feature = "spirv-in")]
pub mod spirv_in;
pub mod spirv_out;
pub mod stand_ins;

mod bake_overrides;
mod clamp_binding_indices;
mod clamp_indices;
mod continue_after_switches;
mod copy_pointer_arguments;
mod count_vertices_from_zero;
mod declare_cooperative_types;
mod demote_discards;
mod drop_unit_point_size;
mod fill_stand_ins;
mod flatten_uniforms;
mod guard_division;
mod keep_full_precision;
mod keep_types_visible;
mod mask_shifts;
mod name_atomic_coordinates;
mod narrow_image_access;
mod pad_structs;
mod pair_textures;
mod polyfill_inverse;
mod refuse_layered_atomics;
mod refuse_memory_barriers;
mod rephrase_builtins;
mod saturate_conversions;
mod specialize_handle_arguments;
mod spell_out_level_zero;
mod spill_into_continuing;
mod store_around_padding;
mod widen_half_decomposition;
mod widen_short_conversions;

pub use bake_overrides::bake_overrides;
pub use clamp_binding_indices::clamp_binding_indices;
pub use clamp_indices::clamp_indices;
pub use continue_after_switches::continue_after_switches;
pub use copy_pointer_arguments::copy_pointer_arguments;
pub use count_vertices_from_zero::count_vertices_from_zero;
pub use declare_cooperative_types::{declare_cooperative_types, find_cooperative_matrix};
pub use demote_discards::{demote_discards, derives_after_discard};
pub use drop_unit_point_size::drop_unit_point_size;
pub use edit::{Program, Refusal};
pub use fill_stand_ins::fill_stand_ins;
pub use flatten_uniforms::{flatten_narrow_immediates, flatten_tight_uniforms, flatten_uniforms};
pub use guard_division::guard_division;
pub use keep_full_precision::keep_full_precision;
pub use keep_types_visible::keep_types_visible;
pub use mask_shifts::mask_shifts;
pub use name_atomic_coordinates::name_atomic_coordinates;
pub use narrow_image_access::narrow_image_access;
pub use pad_structs::pad_structs;
pub use pair_textures::{Pairs, pair_textures};
pub use polyfill_inverse::polyfill_inverse;
pub use refuse_layered_atomics::refuse_layered_atomics;
pub use refuse_memory_barriers::refuse_memory_barriers;
pub use rephrase_builtins::rephrase_builtins;
pub use saturate_conversions::saturate_conversions;
pub use specialize_handle_arguments::specialize_handle_arguments;
pub use spell_out_level_zero::spell_out_level_zero;
pub use spill_into_continuing::spill_into_continuing;
pub use store_around_padding::{store_around_gaps, store_around_padding};
pub use widen_half_decomposition::widen_half_decomposition;
pub use widen_short_conversions::widen_short_conversions;

/// A transformation of naga's IR, or a check that only refuses.
pub type Pass = fn(&mut Program) -> Result<(), Refusal>;
