//! Direct3D's `discard` in SPIR-V.
//!
//! In Direct3D a discarded pixel goes on as a helper, so that its neighbours' derivatives stay
//! right. DXC writes `OpKill`, which ends it, unless it is allowed an extension that not every
//! device has. So the extension is asked for only where a derivative can follow a discard.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::Op;

use super::compiler::Compiler;
use crate::front::compiled::unusable;
use crate::front::preprocess::Snapshot;
use crate::model::problem::Problem;
use crate::spirv::check::read;
use crate::spirv::module::{Instruction, Module};
use crate::spirv::reflect::reach;

/// `bytes` are what DXC made of `source` with no such extension. Gives them, or a better module.
pub fn keep_helpers(
    dxc: &mut Compiler,
    source: &Snapshot,
    bytes: Vec<u8>,
) -> Result<Vec<u8>, Vec<Problem>> {
    let module = read(&bytes).map_err(unusable)?;
    if module.all(Op::Kill).next().is_none() || !module.code().iter().any(is_derivative) {
        return Ok(bytes);
    }
    // To name one extension is to forbid those that are not named.
    let used = module.all(Op::Extension).map(|it| it.text(0).0);
    let names =
        ["KHR", "SPV_EXT_demote_to_helper_invocation"].map(String::from).into_iter().chain(used);
    let options: Vec<_> = names.map(|name| format!("-fspv-extension={name}")).collect();
    let demoting = dxc.spirv(source, &Vec::from_iter(options.iter().map(String::as_str)))??;
    if !derives_after_discard(&read(&demoting).map_err(unusable)?) {
        return Ok(bytes);
    }
    dxc.options.extend(options);
    Ok(demoting)
}

fn is_derivative(instruction: &Instruction) -> bool {
    let signs = ["DPd", "Fwidth", "ImplicitLod", "ImageQueryLod", "GroupNonUniformQuad"];
    signs.iter().any(|sign| instruction.name().contains(sign))
}

/// DXC inlines every function that is not marked otherwise, so a call that is left counts as yes.
fn derives_after_discard(module: &Module) -> bool {
    let (mut successors, mut deriving) = (HashMap::new(), HashSet::new());
    let (mut discarding, mut block) = (HashSet::new(), 0);
    for it in module.code() {
        match it.op {
            Op::FunctionCall => return true,
            Op::Label => block = it.id,
            Op::DemoteToHelperInvocation => _ = discarding.insert(block),
            // Each case of a `switch` on 64 bits takes three words.
            Op::Switch
                if module
                    .operand(it, 0)
                    .and_then(|on| module.get(on.ty))
                    .is_ok_and(|ty| ty.args.first() == Some(&64)) =>
            {
                successors.insert(block, it.args[1..].iter().copied().step_by(3).collect());
            }
            Op::Branch | Op::BranchConditional | Op::Switch => {
                successors.insert(block, it.targets().collect());
            }
            _ if is_derivative(it) && discarding.contains(&block) => return true,
            _ if is_derivative(it) => _ = deriving.insert(block),
            _ => {}
        }
    }
    let next = discarding.iter().filter_map(|block| successors.get(block)).flatten();
    !reach(&successors, next.copied().collect()).is_disjoint(&deriving)
}
