//! Small edits to what a compiler wrote.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Capability, Decoration, Op, StorageClass};

use crate::spirv::module::{Edits, Id, Instruction, Module};

/// Removes global variables that nothing uses.
pub fn remove_variables(module: &Module, edits: &mut Edits, variables: &HashSet<Id>) {
    for it in module.declarations() {
        match it.op {
            Op::Variable if variables.contains(&it.id) => edits.remove(it),
            Op::Name | Op::Decorate | Op::DecorateId if variables.contains(&it.args[0]) => {
                edits.remove(it)
            }
            Op::EntryPoint => {
                let (args, listed) = (&mut edits.change(it).args, it.text(2).1);
                args.truncate(args.len() - listed.len());
                args.extend(listed.iter().filter(|id| !variables.contains(id)));
            }
            _ => {}
        }
    }
}

/// Turns each uniform buffer in `set` into push constants with the same layout.
pub fn uniforms_to_push_constants(module: &Module, edits: &mut Edits, set: u32) {
    let class = StorageClass::PushConstant as u32;
    let is_in_set = |target| module.decoration(target, Decoration::DescriptorSet) == Some(set);
    // The variables and the pointers into them, and for each one's type the id of its twin.
    let (mut pointers, mut twins) = (HashSet::new(), HashMap::new());
    for it in module.instructions() {
        match (it.op, it.decoration()) {
            (_, Some((on, Decoration::DescriptorSet | Decoration::Binding, _)))
                if is_in_set(on) =>
            {
                edits.remove(it);
                continue;
            }
            (Op::Variable, _) if is_in_set(it.whole()) => edits.change(it).args[0] = class,
            (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject, _)
                if pointers.contains(&it.args[0]) => {}
            _ => continue,
        }
        pointers.insert(it.id);
        edits.change(it).ty = *twins.entry(it.ty).or_insert_with(|| edits.id());
    }
    for [it, next] in module.instructions().array_windows().filter(|_| !twins.is_empty()) {
        if let (Op::TypePointer, Some(&twin)) = (it.op, twins.get(&it.id)) {
            edits.insert(next, Instruction::new(it.op, 0, twin, &[class, it.args[1]]));
        } else if it.capability() == Some(Capability::UniformAndStorageBuffer16BitAccess) {
            edits.add(next, it.op, &[Capability::StoragePushConstant16 as u32]);
        }
    }
}

#[test]
fn only_the_named_variable_changes() {
    let mut module = crate::spirv::testing::from_wgsl(
        "@group(0) @binding(0) var<uniform> a: f32; @group(1) @binding(0) var<uniform> b: f32;
         @group(2) @binding(0) var<uniform> unused: f32;
         @fragment fn f() -> @location(0) f32 { return a + b; }",
    );
    let uniforms = module.globals().filter(|it| it.class() == Some(StorageClass::Uniform));
    let unused = uniforms.skip(2).map(|it| it.id).collect();
    module.edit(|module, edits| remove_variables(module, edits, &unused));
    module.edit(|module, edits| uniforms_to_push_constants(module, edits, 1));
    let module = crate::spirv::check::read(&module.bytes()).unwrap();
    let class = |it: &Instruction| module.get(it.ty).unwrap().class().unwrap();
    let (uniform, push) = (StorageClass::Uniform, StorageClass::PushConstant);
    assert_eq!(Vec::from_iter(module.all(Op::AccessChain).map(class)), [uniform, push]);
    assert_eq!(Vec::from_iter(module.globals().map(class)), [uniform, push, StorageClass::Output]);
}
