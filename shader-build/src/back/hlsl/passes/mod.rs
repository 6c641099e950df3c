//! Passes that HLSL needs: some on naga's IR, and some on the text that naga writes from it.
//!
//! Text is edited only for what the IR cannot say. That is safe because naga's output is regular:
//! it has no comments, one statement a line, and no name of the user's that looks like its own.

mod buffer_arrays;
mod check_limits;
mod endless_loops;
mod exact_results;
mod flatten_inputs;
mod float_suffixes;
mod layered_textures;
mod link_varyings;
mod mend_helpers;
mod one_orientation;
mod pad_payloads;
mod plain_samplers;
mod raw_uniforms;
mod reserved_names;
mod select_calls;
mod signed_formats;
mod text;
mod trunc_by_sign;
mod unsigned_wave_bits;
mod unsized_spaces;
mod vector_logic;
mod whole_matrices;
mod wide_atomics;
mod widen_unused_shorts;
mod write_marks;

pub use buffer_arrays::{disguise_buffer_arrays, index_buffer_arrays};
pub use check_limits::{check_entry_point, check_limits};
pub use endless_loops::may_loop_for_ever;
pub use exact_results::exact_results;
pub use flatten_inputs::flatten_inputs;
pub use float_suffixes::float_suffixes;
pub use layered_textures::layered_textures;
pub use link_varyings::link_varyings;
pub use mend_helpers::mend_helpers;
pub use one_orientation::one_orientation;
pub use pad_payloads::pad_payloads;
pub use plain_samplers::plain_samplers;
pub use raw_uniforms::{declare_raw_uniforms, load_raw_uniforms};
pub use reserved_names::reserved_names;
pub use select_calls::select_calls;
pub use signed_formats::signed_formats;
pub use text::Listing;
pub use trunc_by_sign::trunc_by_sign;
pub use unsigned_wave_bits::unsigned_wave_bits;
pub use unsized_spaces::{unsized_space, unsized_spaces};
pub use vector_logic::vector_logic;
pub use whole_matrices::whole_matrices;
pub use wide_atomics::wide_atomics;
pub use widen_unused_shorts::widen_unused_shorts;
pub use write_marks::write_marks;

/// A transformation of emitted HLSL.
pub type TextPass = fn(&mut Listing);
