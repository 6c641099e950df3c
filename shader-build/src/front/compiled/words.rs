//! Small edits to the words of a module that has been parsed once, and so is whole.

use std::collections::{BTreeMap, HashMap, HashSet};

use rspirv::spirv::{Capability, Decoration, Op, StorageClass};

use crate::spirv::reflect::{HEADER_WORDS, instructions, opcode};

/// Builds a module from what `edit` appends for each instruction.
fn rebuild(words: &[u32], mut edit: impl FnMut(Option<Op>, &[u32], &mut Vec<u32>)) -> Vec<u32> {
    let mut rebuilt = words[..HEADER_WORDS].to_vec();
    for instruction in instructions(words) {
        edit(opcode(instruction), &instruction[1..], &mut rebuilt);
    }
    rebuilt
}

fn append(module: &mut Vec<u32>, op: Option<Op>, operands: &[u32]) {
    module.push((operands.len() as u32 + 1) << 16 | op.map_or(0, |op| op as u32));
    module.extend(operands);
}

/// Leaves out the source text, its name and its lines. Names and other strings stay.
pub fn without_source(words: &[u32]) -> Vec<u32> {
    let file = |instruction: &[u32]| match (opcode(instruction)?, instruction) {
        (Op::Line, [_, file, ..]) | (Op::Source, [_, _, _, file, ..]) => Some(*file),
        _ => None,
    };
    let files: HashSet<_> = instructions(words).filter_map(file).collect();
    rebuild(words, |op, operands, module| match (op, operands) {
        (
            Some(
                Op::Line
                | Op::NoLine
                | Op::SourceContinued
                | Op::SourceExtension
                | Op::ModuleProcessed,
            ),
            _,
        ) => {}
        (Some(Op::String), [id, ..]) if files.contains(id) => {}
        (Some(Op::Source), [language, version, ..]) => append(module, op, &[*language, *version]),
        _ => append(module, op, operands),
    })
}

/// Leaves out global variables that nothing uses.
pub fn without_variables(words: &[u32], variables: &HashSet<u32>) -> Vec<u32> {
    rebuild(words, |op, operands, module| match (op, operands) {
        (Some(Op::Variable), [_, id, ..])
        | (Some(Op::Name | Op::Decorate | Op::DecorateId), [id, ..])
            if variables.contains(id) => {}
        (Some(Op::EntryPoint), [_, _, rest @ ..]) => {
            // The last byte of the name's last word is zero.
            let name_length =
                rest.iter().position(|word| word >> 24 == 0).map_or(rest.len(), |at| at + 1);
            let (head, listed) = operands.split_at(2 + name_length);
            let kept = listed.iter().filter(|id| !variables.contains(id));
            append(module, op, &head.iter().chain(kept).copied().collect::<Vec<_>>());
        }
        _ => append(module, op, operands),
    })
}

/// Turns each uniform buffer in `set` into push constants with the same layout.
pub fn uniforms_to_push_constants(words: &[u32], set: u32) -> Vec<u32> {
    const SET: u32 = Decoration::DescriptorSet as u32;
    const BINDING: u32 = Decoration::Binding as u32;
    const CLASS: u32 = StorageClass::PushConstant as u32;
    // The variables and the pointers into them, and for each one's type the id of its twin.
    let (mut pointers, mut twins) = (HashSet::new(), BTreeMap::new());
    let mut retyped = HashMap::new();
    let mut bound = words[3];
    for instruction in instructions(words) {
        let (ty, id) = match (opcode(instruction), instruction) {
            (Some(Op::Decorate), &[_, id, SET, found]) if found == set => {
                pointers.insert(id);
                continue;
            }
            (Some(Op::Variable), &[_, ty, id, ..]) if pointers.contains(&id) => (ty, id),
            (
                Some(Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject),
                &[_, ty, id, base, ..],
            ) if pointers.contains(&base) => (ty, id),
            _ => continue,
        };
        pointers.insert(id);
        let twin = *twins.entry(ty).or_insert(bound);
        bound = bound.max(twin + 1);
        retyped.insert(id, twin);
    }
    let mut rebuilt = rebuild(words, |op, operands, module| match (op, operands) {
        (Some(Op::Decorate), [id, SET | BINDING, _]) if pointers.contains(id) => {}
        (Some(Op::Variable), [_, id, _]) if retyped.contains_key(id) => {
            append(module, op, &[retyped[id], *id, CLASS])
        }
        (Some(Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject), [_, id, ..])
            if retyped.contains_key(id) =>
        {
            append(module, op, &[&[retyped[id]], &operands[1..]].concat());
        }
        (Some(Op::TypePointer), [id, _, pointee]) if twins.contains_key(id) => {
            append(module, op, operands);
            append(module, op, &[twins[id], CLASS, *pointee]);
        }
        (Some(Op::Capability), [capability])
            if *capability == Capability::UniformAndStorageBuffer16BitAccess as u32
                && !twins.is_empty() =>
        {
            append(module, op, operands);
            append(module, op, &[Capability::StoragePushConstant16 as u32]);
        }
        _ => append(module, op, operands),
    });
    rebuilt[3] = bound;
    rebuilt
}
