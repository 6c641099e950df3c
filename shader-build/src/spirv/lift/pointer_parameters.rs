//! Copies a function for each set of globals that it is called with.
//!
//! The copy names the textures, samplers and buffers itself, and takes only their indices. The
//! passes that split, retype or lay out a global then find all its uses.

use std::mem;

use naga::FastHashMap;
use rspirv::spirv::Op;

use super::draft::{Draft, Edit, Function, Id, Instruction, Result};

/// Calls can multiply the copies at every level.
const MAX_COPIED_INSTRUCTIONS: usize = 1 << 20;

/// An argument that comes from a global.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Bound {
    global: Id,
    indices: Vec<Index>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Index {
    Constant(Id),
    /// A parameter of this type.
    Passed(Id),
}

type Call = (Id, Vec<Option<Bound>>);

pub fn specialize(module: &mut Draft) -> Result {
    let takes_pointer = |&parameter: &Id| {
        let ty = module.type_of(parameter);
        module.pointee(ty).is_some() || module.holds_handle(ty)
    };
    let originals: FastHashMap<Id, Function> = (module.functions.iter())
        .filter(|function| function.parameters.iter().any(takes_pointer))
        .map(|function| (function.id, function.clone()))
        .collect();
    let mut pending = mem::take(&mut module.functions);
    pending.reverse();
    let mut copies = FastHashMap::<Call, Id>::default();
    let mut copied = 0;
    while let Some(mut function) = pending.pop() {
        let mut wanted = Vec::new();
        module.rewrite_function(&mut function, &mut |module, call| {
            if call.op != Op::FunctionCall || !originals.contains_key(&call.args[0]) {
                return Ok(Edit::Keep);
            }
            let mut args = vec![0];
            let bound = call.args[1..].iter().map(|&argument| bind(module, argument, &mut args));
            let key: Call = (call.args[0], bound.collect());
            if key.1.iter().all(Option::is_none) {
                return Ok(Edit::Keep);
            }
            args[0] = *copies.entry(key.clone()).or_insert_with(|| {
                wanted.push((module.new_id(), key));
                wanted[wanted.len() - 1].0
            });
            module.emit(Instruction { args, ..call.clone() });
            Ok(Edit::Remove)
        })?;
        module.functions.push(function);
        for (id, (original, bound)) in wanted {
            copied += originals[&original].instructions().count();
            if copied > MAX_COPIED_INSTRUCTIONS {
                return module.refuse("functions are called with too many different resources");
            }
            pending.push(copy(module, &originals[&original], id, &bound));
        }
    }
    Ok(())
}

/// Adds to `passed` what is still passed for `argument`.
fn bind(module: &Draft, argument: Id, passed: &mut Vec<Id>) -> Option<Bound> {
    let chain = module.chain(argument);
    if !module.globals.contains_key(&chain.root) {
        passed.push(argument);
        return None;
    }
    let index = |&index: &Id| match module.bits(index) {
        Some(_) => Index::Constant(index),
        None => {
            passed.push(index);
            Index::Passed(module.type_of(index))
        }
    };
    Some(Bound { global: chain.root, indices: chain.indices.iter().map(index).collect() })
}

fn copy(module: &mut Draft, original: &Function, id: Id, bound: &[Option<Bound>]) -> Function {
    let defined = (original.parameters.iter().copied())
        .chain(original.blocks.iter().map(|block| block.label))
        .chain(original.instructions().map(|instruction| instruction.id).filter(|&id| id != 0));
    let mut renamed: FastHashMap<Id, Id> = defined.map(|old| (old, module.new_id())).collect();
    renamed.insert(original.id, id);
    for (old, &new) in &renamed {
        module.set_type_of(new, module.type_of(*old));
        if let Some(name) = module.names.get(old).cloned() {
            module.names.insert(new, name);
        }
    }

    let mut copy = Function { id, parameters: Vec::new(), ..original.clone() };
    module.line.set(original.line());
    for (parameter, bound) in original.parameters.iter().map(|old| renamed[old]).zip(bound) {
        let Some(bound) = bound else {
            copy.parameters.push(parameter);
            continue;
        };
        let index = |index: &Index| match *index {
            Index::Constant(constant) => constant,
            Index::Passed(ty) => {
                let passed = module.new_id();
                module.set_type_of(passed, ty);
                copy.parameters.push(passed);
                passed
            }
        };
        let indices: Vec<Id> = bound.indices.iter().map(index).collect();
        let pointer = module.access(bound.global, &indices);
        let is_pointer = module.pointee(module.type_of(parameter)).is_some();
        module.define(parameter, if is_pointer { pointer } else { module.load(pointer) });
    }
    let rename = |id: &mut Id| *id = *renamed.get(id).unwrap_or(id);
    copy.blocks.iter_mut().for_each(|block| rename(&mut block.label));
    for instruction in copy.instructions_mut() {
        rename(&mut instruction.id);
        instruction.ids_mut().for_each(rename);
        module.register(instruction);
    }
    copy.blocks[0].instructions.splice(0..0, module.take_emitted());
    copy
}

#[test]
#[ignore = "needs glslang"]
fn a_function_names_its_texture_itself() {
    let source =
        "layout(binding = 0) uniform sampler2D t; vec4 f(sampler2D s) { return texture(s, v.xy); }
        void main() { o = f(t); }";
    super::testing::check(
        specialize as _,
        "frag",
        source,
        ["chosen at run time", "fn f() -> vec4<f32>"],
    );
}
