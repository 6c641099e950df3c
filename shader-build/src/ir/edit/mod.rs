//! What passes are written with: a module that is copied on its first change, ways to search it,
//! and a way to rewrite its functions.

mod builder;
mod operands;
mod program;
mod rename;
mod retype;
mod search;
mod values;
mod walk;
pub mod workgroups;
mod wrap;

pub use builder::{Builder, Rewrite, is_result, rewrite};
pub use operands::{expression_operands, statement_operands};
pub use program::{Pass, Program, Scope, rewrite_expressions, when};
#[cfg(test)]
pub use program::{apply, apply_to};
pub use retype::retype;
pub use search::{argument_span, first_value_of};
pub use values::{Value, Values};
pub use walk::{
    bindings, blocks, blocks_mut, count_built_in, functions_mut, members, resource_type,
    statements, types_holding, types_within, visit_statements_mut,
};
pub use wrap::wrap_entry_point;
