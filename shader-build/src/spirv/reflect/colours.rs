//! Which reads of a texture take a colour from it.
//!
//! A depth texture has one channel. So where only the first channel of a texel is ever looked at,
//! the texture may hold depth; where another is, it holds colours.

use std::collections::HashSet;

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass, Word};

use super::module::{Module, id, ids};
use super::uses::{Graph, reach};

/// The image operand of each read whose green, blue or alpha may be used.
pub fn colour_reads(module: &Module) -> Vec<Word> {
    let is_zero = |id: Option<Word>| id.and_then(|id| module.integers.get(&id)) == Some(&0);
    let mut locals = HashSet::new();
    // Values and variables that are used whole, and where each one's contents come from.
    let (mut whole, mut sources) = (Vec::new(), Graph::new());
    let (mut reads, mut gathered) = (Vec::new(), Vec::new());
    for it in module.instructions.iter().skip_while(|it| it.class.opcode != Op::Function) {
        let [first, second, third] = [0, 1, 2].map(|index| ids(it).nth(index));
        match (it.class.opcode, &it.operands[..]) {
            (Op::Variable, [Operand::StorageClass(StorageClass::Function), ..]) => {
                locals.insert(id(it));
            }
            (Op::CompositeExtract, [_, Operand::LiteralBit32(0)]) => {}
            (Op::VectorShuffle, [_, _, picked @ ..])
                if picked.iter().all(|it| *it == Operand::LiteralBit32(0)) => {}
            (Op::AccessChain, [_, _]) if is_zero(second) => {}
            (Op::Store, _) if let Some(local) = first.filter(|it| locals.contains(it)) => {
                sources.entry(local).or_default().extend(second);
            }
            (Op::Load | Op::CopyObject | Op::FConvert | Op::Phi, _) => {
                sources.entry(id(it)).or_default().extend(ids(it));
            }
            (op, _) => {
                whole.extend(ids(it));
                let name = it.class.opname;
                if matches!(op, Op::ImageGather | Op::ImageSparseGather) {
                    gathered.extend(first.filter(|_| !is_zero(third)));
                } else if (name.contains("Sample") && name.ends_with("Lod")
                    || name.ends_with("Fetch"))
                    && !name.contains("Dref")
                {
                    reads.extend(first.map(|image| (id(it), image)));
                }
            }
        }
    }
    let whole = reach(&sources, whole);
    let coloured = reads.into_iter().filter(|(texel, _)| whole.contains(texel));
    coloured.map(|(_, image)| image).chain(gathered).collect()
}
