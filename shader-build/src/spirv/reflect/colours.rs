//! Which reads of a texture take a colour from it.
//!
//! A depth texture has one channel. So where only the first channel of a texel is ever looked at,
//! the texture may hold depth; where another is, it holds colours.

use std::collections::HashSet;

use rspirv::spirv::Op;

use super::constants::Constants;
use super::graph::{Graph, reach};
use crate::spirv::module::{Id, Module};

/// The image operand of each read whose green, blue or alpha may be used.
pub fn colour_reads(module: &Module, constants: &Constants) -> Vec<Id> {
    let is_zero = |id: Option<Id>| id.is_some_and(|id| constants.is_zero(id));
    let mut locals = HashSet::new();
    // Values and variables that are used whole, and where each one's contents come from.
    let (mut whole, mut sources) = (Vec::new(), Graph::new());
    let (mut reads, mut gathered) = (Vec::new(), Vec::new());
    for it in module.code() {
        let [first, second, third] = [0, 1, 2].map(|index| it.ids().nth(index));
        match (it.op, &it.args[..]) {
            (Op::Variable, _) => _ = locals.insert(it.id),
            (Op::CompositeExtract, [_, 0]) | (Op::Switch, _) => {}
            (Op::VectorShuffle, [_, _, picked @ ..]) if picked.iter().all(|it| *it == 0) => {}
            (Op::AccessChain, [_, _]) if is_zero(second) => {}
            (Op::Store, _) if let Some(local) = first.filter(|it| locals.contains(it)) => {
                sources.entry(local).or_default().extend(second);
            }
            (Op::Load | Op::CopyObject | Op::FConvert | Op::Phi, _) => {
                sources.entry(it.id).or_default().extend(it.ids());
            }
            (op, _) => {
                whole.extend(it.ids());
                let name = it.name();
                if matches!(op, Op::ImageGather | Op::ImageSparseGather) {
                    gathered.extend(first.filter(|_| !is_zero(third)));
                } else if (name.contains("Sample") && name.ends_with("Lod")
                    || name.ends_with("Fetch"))
                    && !name.contains("Dref")
                {
                    reads.extend(first.map(|image| (it.id, image)));
                }
            }
        }
    }
    let whole = reach(&sources, whole);
    let coloured = reads.into_iter().filter(|(texel, _)| whole.contains(texel));
    coloured.map(|(_, image)| image).chain(gathered).collect()
}
