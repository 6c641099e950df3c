//! What every step of reflection needs to know about one module.

use std::collections::HashMap;

use rspirv::spirv::{BuiltIn, Decoration, Op, SourceLanguage};

use super::constants::Constants;
use super::reflection::Reflection;
use super::uses::Uses;
use crate::model::interface::Type;
use crate::sort::Sort;
use crate::spirv::module::{Id, Instruction, Module};

/// Their numbers as generators, which outlast the stripping of debug information.
const DXC_AND_SLANG: [u32; 2] = [14, 40];

/// Adds one module to a [`Reflection`].
pub struct Reflector<'a> {
    pub found: &'a mut Reflection,
    pub module: &'a Module,
    pub constants: Constants<'a>,
    pub uses: Uses,
    pub modes: Vec<&'a Instruction>,
    pub workgroup_constant: Option<&'a Instruction>,
    /// Compilers of HLSL and Slang write each row of a matrix as a SPIR-V column.
    pub is_transposed: bool,
    pub room: HashMap<Id, u32>,
    /// Those that have been laid out.
    pub structs: HashMap<Id, Type>,
}

impl<'a> Reflector<'a> {
    pub fn new(found: &'a mut Reflection, module: &'a Module) -> Self {
        let constants = Constants::new(module);
        let by_rows = [SourceLanguage::HLSL as u32, SourceLanguage::Slang as u32];
        let built_in = |it: &Instruction| module.decoration(it.whole(), Decoration::BuiltIn);
        Self {
            found,
            module,
            uses: Uses::new(module, &constants),
            constants,
            modes: module.all(Op::ExecutionMode).chain(module.all(Op::ExecutionModeId)).collect(),
            workgroup_constant: (module.declarations().iter()).find(|it| {
                it.op.is_constant() && built_in(it) == Some(BuiltIn::WorkgroupSize as u32)
            }),
            is_transposed: module.all(Op::Source).any(|it| by_rows.contains(&it.args[0]))
                || DXC_AND_SLANG.contains(&(module.header()[2] >> 16)),
            room: room(module),
            structs: HashMap::new(),
        }
    }
}

/// The fewest bytes that each type is given anywhere. HLSL packs tighter than alignment asks.
fn room(module: &Module) -> HashMap<Id, u32> {
    let mut rooms = HashMap::new();
    let mut limit = |ty: Id, bytes: u32| {
        rooms.entry(ty).and_modify(|room| *room = bytes.min(*room)).or_insert(bytes);
    };
    for ty in module.declarations() {
        if ty.op == Op::TypeStruct {
            let offset = |at| Some((module.decoration(ty.member(at), Decoration::Offset)?, at));
            let mut offsets: Vec<_> = (0..ty.args.len()).filter_map(offset).collect();
            offsets.order();
            offsets.windows(2).for_each(|pair| limit(ty.args[pair[0].1], pair[1].0 - pair[0].0));
        } else if let Op::TypeArray | Op::TypeRuntimeArray = ty.op
            && let Some(stride) = module.decoration(ty.whole(), Decoration::ArrayStride)
        {
            limit(ty.args[0], stride);
        }
    }
    rooms
}
