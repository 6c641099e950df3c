//! Passes over finished SPIR-V.
//!
//! They work on plain words, so that WGSL sources need no SPIR-V library. Each collects a few
//! [`Edits`] in one walk and copies the module only if there are any.

mod array_sample_mask;
mod declare_descriptor_arrays;
mod declare_needs;
mod flip_y;
mod order_subgroup_barriers;
mod pass_images_by_pointer;
mod query_size_without_level;
mod renumber_bindings;
mod size_descriptor_arrays;
mod unlay_workgroup_types;
mod use_buffer_blocks;

use std::ops::Range;

pub use array_sample_mask::array_sample_mask;
pub use declare_descriptor_arrays::declare_descriptor_arrays;
pub use declare_needs::declare_needs;
pub use flip_y::flip_y;
pub use order_subgroup_barriers::order_subgroup_barriers;
pub use pass_images_by_pointer::pass_images_by_pointer;
pub use query_size_without_level::query_size_without_level;
pub use renumber_bindings::renumber_bindings;
pub use size_descriptor_arrays::size_descriptor_arrays;
pub use unlay_workgroup_types::unlay_workgroup_types;
pub use use_buffer_blocks::use_buffer_blocks;

/// It fails with the reason.
pub type Pass = fn(&mut Vec<u32>) -> Result<(), &'static str>;

const HEADER_WORDS: usize = 5;
const ID_BOUND: usize = 3;

pub mod op {
    pub const EXTENSION: u16 = 10;
    pub const ENTRY_POINT: u16 = 15;
    pub const CAPABILITY: u16 = 17;
    pub const TYPE_INT: u16 = 21;
    pub const TYPE_FLOAT: u16 = 22;
    pub const TYPE_VECTOR: u16 = 23;
    pub const TYPE_MATRIX: u16 = 24;
    pub const TYPE_IMAGE: u16 = 25;
    pub const TYPE_SAMPLER: u16 = 26;
    pub const TYPE_ARRAY: u16 = 28;
    pub const TYPE_RUNTIME_ARRAY: u16 = 29;
    pub const TYPE_STRUCT: u16 = 30;
    pub const TYPE_POINTER: u16 = 32;
    pub const CONSTANT: u16 = 43;
    pub const CONSTANT_NULL: u16 = 46;
    pub const SPEC_CONSTANT: u16 = 50;
    pub const FUNCTION: u16 = 54;
    pub const FUNCTION_PARAMETER: u16 = 55;
    pub const FUNCTION_CALL: u16 = 57;
    pub const VARIABLE: u16 = 59;
    pub const LOAD: u16 = 61;
    pub const STORE: u16 = 62;
    pub const ACCESS_CHAIN: u16 = 65;
    pub const DECORATE: u16 = 71;
    pub const MEMBER_DECORATE: u16 = 72;
    pub const COMPOSITE_CONSTRUCT: u16 = 80;
    pub const COMPOSITE_EXTRACT: u16 = 81;
    pub const SAMPLED_IMAGE: u16 = 86;
    pub const IMAGE_READ: u16 = 98;
    pub const IMAGE_QUERY_SIZE_LOD: u16 = 103;
    pub const IMAGE_QUERY_SIZE: u16 = 104;
    pub const F_NEGATE: u16 = 127;
    pub const EMIT_VERTEX: u16 = 218;
    pub const EMIT_STREAM_VERTEX: u16 = 220;
    pub const CONTROL_BARRIER: u16 = 224;
    pub const MEMORY_BARRIER: u16 = 225;
    pub const RETURN: u16 = 253;
}

/// Storage classes.
pub mod class {
    pub const INPUT: u32 = 1;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const SHADER_RECORD_BUFFER: u32 = 5343;
    pub const PHYSICAL_STORAGE_BUFFER: u32 = 5349;
}

const DECORATION_BLOCK: u32 = 2;
pub const DECORATION_BUFFER_BLOCK: u32 = 3;
const DECORATION_BUILT_IN: u32 = 11;
pub const DECORATION_BINDING: u32 = 33;
pub const DECORATION_DESCRIPTOR_SET: u32 = 34;

/// A module's major and minor version.
pub fn version(words: &[u32]) -> (u8, u8) {
    let [_, major, minor, _] = words[1].to_be_bytes();
    (major, minor)
}

/// A text as an operand, which ends with at least one zero byte.
fn words_of(text: &str) -> Vec<u32> {
    let bytes = [text.as_bytes(), &[0; 4]].concat();
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[derive(Clone)]
pub struct Instruction<'a> {
    pub op: u16,
    pub operands: &'a [u32],
    /// Its words in the module.
    at: Range<usize>,
}

/// The instructions of a module, up to the first that is cut short.
pub fn instructions(words: &[u32]) -> impl Iterator<Item = Instruction<'_>> {
    let mut next = HEADER_WORDS;
    std::iter::from_fn(move || {
        let first = *words.get(next)?;
        let at = next..next + (first >> 16) as usize;
        let operands = words.get(at.start + 1..at.end)?;
        next = at.end;
        Some(Instruction { op: first as u16, operands, at })
    })
}

/// Changes to a module, in any order. Those at one place keep the order that they were made in.
struct Edits {
    changes: Vec<(Range<usize>, Vec<u32>)>,
    next_id: u32,
}

impl Edits {
    fn new(words: &[u32]) -> Self {
        Self { changes: Vec::new(), next_id: words[ID_BOUND] }
    }

    fn id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    fn before(&mut self, place: &Instruction, op: u16, operands: &[u32]) {
        self.put(place.at.start..place.at.start, op, operands);
    }

    fn replace(&mut self, place: &Instruction, op: u16, operands: &[u32]) {
        self.put(place.at.clone(), op, operands);
    }

    fn remove(&mut self, place: &Instruction) {
        self.changes.push((place.at.clone(), Vec::new()));
    }

    /// Adds an instruction whose first operand is its new id.
    fn ty(&mut self, place: &Instruction, op: u16, operands: &[u32]) -> u32 {
        let id = self.id();
        self.before(place, op, &[&[id], operands].concat());
        id
    }

    /// Adds an instruction that starts with its type and its new id.
    fn value(&mut self, place: &Instruction, op: u16, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        self.before(place, op, &[&[ty, id], operands].concat());
        id
    }

    fn put(&mut self, at: Range<usize>, op: u16, operands: &[u32]) {
        let first = (operands.len() as u32 + 1) << 16 | u32::from(op);
        self.changes.push((at, [&[first], operands].concat()));
    }

    fn apply(mut self, words: &mut Vec<u32>) {
        if self.changes.is_empty() {
            return;
        }
        self.changes.sort_by_key(|(at, _)| (at.start, at.end));
        let (mut edited, mut copied) = (Vec::with_capacity(words.len()), 0);
        for (at, new) in self.changes {
            edited.extend(&words[copied..at.start]);
            edited.extend(new);
            copied = at.end;
        }
        edited.extend(&words[copied..]);
        edited[ID_BOUND] = self.next_id;
        *words = edited;
    }
}

/// What naga writes for WGSL, with no pass.
#[cfg(test)]
fn assemble(source: &str) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let ir = crate::ir::features::validate(module).unwrap();
    let flags = naga::back::spv::WriterFlags::empty();
    let options = naga::back::spv::Options { flags, ..Default::default() };
    naga::back::spv::write_vec(&ir.module, &ir.info, &options, None).unwrap()
}

#[cfg(test)]
fn count(words: &[u32], op: u16) -> usize {
    instructions(words).filter(|it| it.op == op).count()
}
