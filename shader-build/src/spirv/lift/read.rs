//! naga's reader, and the way from the ids that it was given to the handles that it made.

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::{FastHashMap, Handle};

use super::draft::{Draft, Id};
use crate::ir::edit::blocks_mut;
use crate::ir::marks::Marks;

/// naga's IR, beside the module that it was read from.
pub struct Read<'a> {
    pub source: &'a Draft,
    pub ir: naga::Module,
    pub marks: Marks,
    pub globals: FastHashMap<Id, Handle<naga::GlobalVariable>>,
    pub functions: FastHashMap<Id, Handle<naga::Function>>,
}

impl<'a> Read<'a> {
    pub fn new(source: &'a Draft, words: &[u32]) -> Option<Self> {
        let options = naga::front::spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: true,
            block_ctx_dump_prefix: None,
        };
        let reader = naga::front::spv::Frontend::new(words.iter().copied(), &options);
        // The reader trusts its input to be valid, which a `.spv` file need not be.
        let mut ir = catch_unwind(AssertUnwindSafe(|| reader.parse())).ok()?.ok()?;
        let handles = ir.global_variables.iter().map(|(handle, _)| handle);
        let globals = source.globals.keys().copied().zip(handles).collect();
        let mut functions = FastHashMap::default();
        for (handle, function) in ir.functions.iter_mut() {
            let id = function.name.take().and_then(|name| name.parse().ok()).unwrap_or(0);
            function.name = source.names.get(&id).cloned();
            functions.insert(id, handle);
        }
        Some(Self { source, ir, marks: Marks::default(), globals, functions })
    }
}

/// Calls `visit` on `block` and on every block in it, inner ones first.
pub fn for_each_block(block: &mut naga::Block, visit: &mut dyn FnMut(&mut naga::Block)) {
    block.iter_mut().flat_map(blocks_mut).for_each(|inner| for_each_block(inner, visit));
    visit(block);
}
