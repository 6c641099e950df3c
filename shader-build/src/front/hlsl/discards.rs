//! Direct3D's `discard` in SPIR-V.
//!
//! In Direct3D a discarded pixel goes on as a helper, so that its neighbours' derivatives stay
//! right. DXC writes `OpKill`, which ends it, unless it is allowed an extension that not every
//! device has. So the extension is asked for only where a derivative can follow a discard.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};

use super::dxc::Dxc;
use super::entry_points::Entry;
use crate::front::compiled::unusable;
use crate::front::preprocess::Snapshot;
use crate::model::problem::Problem;
use crate::spirv::reflect as spirv;
use crate::spirv::reflect::Module;

/// `bytes` are what DXC made of `source` with no such extension. Gives them, or a better module.
pub fn keep_helpers(
    dxc: &mut Dxc,
    source: &Snapshot,
    entry: &Entry,
    bytes: Vec<u8>,
) -> Result<Vec<u8>, Vec<Problem>> {
    let parse = |bytes: &[u8]| spirv::words(bytes).and_then(|it| Module::parse(&it));
    let module = parse(&bytes).map_err(unusable)?;
    if module.all(Op::Kill).next().is_none() || !module.instructions.iter().any(is_derivative) {
        return Ok(bytes);
    }
    // To name one extension is to forbid those that are not named.
    let used = module.all(Op::Extension).filter_map(|it| match it.operands.first()? {
        Operand::LiteralString(name) => Some(name.as_str()),
        _ => None,
    });
    let names = ["KHR", "SPV_EXT_demote_to_helper_invocation"].into_iter().chain(used);
    let options: Vec<_> = names.map(|name| format!("-fspv-extension={name}")).collect();
    let options: Vec<_> = options.iter().map(String::as_str).collect();
    let demoting = dxc.spirv(source, entry, &options)??;
    Ok(if derives_after_discard(&parse(&demoting).map_err(unusable)?) { demoting } else { bytes })
}

fn is_derivative(instruction: &Instruction) -> bool {
    let signs = ["DPd", "Fwidth", "ImplicitLod", "ImageQueryLod", "GroupNonUniformQuad"];
    signs.iter().any(|sign| instruction.class.opname.contains(sign))
}

/// DXC inlines every function that is not marked otherwise, so a call that is left counts as yes.
fn derives_after_discard(module: &Module) -> bool {
    let (mut successors, mut deriving) = (HashMap::<Word, Vec<Word>>::new(), HashSet::new());
    let (mut discarding, mut block) = (HashSet::new(), 0);
    for it in &module.instructions {
        match it.class.opcode {
            Op::FunctionCall => return true,
            Op::Label => block = it.result_id.unwrap_or(0),
            Op::DemoteToHelperInvocation => _ = discarding.insert(block),
            Op::Branch | Op::BranchConditional | Op::Switch => {
                successors
                    .insert(block, it.operands.iter().filter_map(Operand::id_ref_any).collect());
            }
            _ if is_derivative(it) && discarding.contains(&block) => return true,
            _ if is_derivative(it) => _ = deriving.insert(block),
            _ => {}
        }
    }
    let next = discarding.iter().filter_map(|block| successors.get(block)).flatten();
    !spirv::reach(&successors, next.copied().collect()).is_disjoint(&deriving)
}
