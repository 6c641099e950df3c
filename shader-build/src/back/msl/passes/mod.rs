//! Passes for Metal. Those over the IR keep a shader clear of what C++ and Metal leave undefined.
//! Those over emitted text are for what the IR cannot say.
//!
//! The latter rely on two habits of naga's writer: a parameter of an entry point has a line to itself,
//! and no name that it takes from the user ends in a digit without an underscore before it.

mod allow_reversed_bounds;
mod avoid_reserved_names;
mod cast_loose_values;
mod count_whole_elements;
mod declare_threadgroup_memory;
mod fence_textures;
mod gather_argument_buffers;
mod name_atomic_coordinates;
mod name_barycentrics;
mod place_buffer_sizes;
mod raise_negative_layers;
mod refuse_overlapping_vectors;
mod remove_empty_inputs;
mod separate_attributes;
mod shift_left_unsigned;
mod spell_out_level_zero;
mod widen_short_conversions;
mod wrap_products;
mod write_marks;

use std::fmt::Write;

pub use allow_reversed_bounds::allow_reversed_bounds;
pub use avoid_reserved_names::avoid_reserved_names;
pub use cast_loose_values::cast_loose_values;
pub use count_whole_elements::count_whole_elements;
pub use declare_threadgroup_memory::declare_threadgroup_memory;
pub use fence_textures::fence_textures;
pub use gather_argument_buffers::{Argument, Group, gather_argument_buffers};
pub use name_atomic_coordinates::name_atomic_coordinates;
pub use name_barycentrics::name_barycentrics;
pub use place_buffer_sizes::place_buffer_sizes;
pub use raise_negative_layers::raise_negative_layers;
pub use refuse_overlapping_vectors::refuse_overlapping_vectors;
pub use remove_empty_inputs::remove_empty_inputs;
pub use separate_attributes::separate_attributes;
pub use shift_left_unsigned::shift_left_unsigned;
pub use spell_out_level_zero::spell_out_level_zero;
pub use widen_short_conversions::widen_short_conversions;
pub use wrap_products::wrap_products;
pub use write_marks::write_marks;

/// The head of an entry point, and what a pass puts around it.
#[derive(Default)]
struct Signature {
    /// Declarations that go before it.
    before: String,
    parameters: Vec<String>,
    /// The first statements of its body.
    prologue: Vec<String>,
}

fn edit_signatures(text: &mut String, mut edit: impl FnMut(&mut Signature)) {
    let mut edited = String::with_capacity(text.len());
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let starts = ["vertex ", "fragment ", "kernel ", "[["];
        if !(line.ends_with('(') && starts.iter().any(|start| line.starts_with(start))) {
            edited.extend([line, "\n"]);
            continue;
        }
        let parameters = lines.by_ref().take_while(|line| !line.starts_with(')'));
        let parameters = parameters.map(|line| line.trim_start_matches([',', ' ']).to_owned());
        let mut signature = Signature { parameters: parameters.collect(), ..Signature::default() };
        edit(&mut signature);
        let (before, parameters) = (signature.before, signature.parameters.join("\n, "));
        _ = writeln!(edited, "{before}{line}\n  {parameters}\n) {{");
        signature.prologue.iter().for_each(|statement| edited.extend(["    ", statement, "\n"]));
    }
    *text = edited;
}
