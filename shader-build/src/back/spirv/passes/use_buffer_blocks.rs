//! Declares storage buffers as SPIR-V 1.0 does. naga's way needs an extension before 1.3.

use std::collections::BTreeSet;

use rspirv::spirv::{Decoration, Op, StorageClass};

use crate::back::spirv::case::Case;
use crate::model::settings::Version;
use crate::spirv::module::{Defect, Edits, Module};

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    let name = "SPV_KHR_storage_buffer_storage_class";
    let Some(extension) = module.declarations().iter().find(|it| it.is_extension(name)) else {
        return Ok(());
    };
    if module.version() < Version(1, 3) {
        let (mut storage, mut others) = (BTreeSet::new(), BTreeSet::new());
        for it in module.globals() {
            let ty = module.pointee(it)?;
            let is_array = matches!(ty.op, Op::TypeArray | Op::TypeRuntimeArray);
            let block = if is_array { ty.args[0] } else { ty.id };
            match it.class() {
                Some(StorageClass::StorageBuffer) => storage.insert(block),
                Some(StorageClass::Uniform | StorageClass::PushConstant) => others.insert(block),
                _ => continue,
            };
        }
        // The struct says which kind a buffer is, so two kinds cannot share one.
        if !storage.is_disjoint(&others) {
            return Ok(());
        }
        for it in module.declarations() {
            if it.class() == Some(StorageClass::StorageBuffer) {
                edits.change(it).args[0] = StorageClass::Uniform as u32;
            } else if let Some(((id, None), Decoration::Block, _)) = it.decoration()
                && storage.contains(&id)
            {
                edits.change(it).args[1] = Decoration::BufferBlock as u32;
            }
        }
    }
    edits.remove(extension);
    Ok(())
}

#[test]
fn only_the_storage_buffer_changes_and_no_extension_is_left() {
    let source = "@group(0) @binding(0) var<uniform> a: vec4f;
        @group(0) @binding(1) var<storage, read_write> b: vec4f;
        @compute @workgroup_size(1) fn f() { b = a; }";
    let facts = super::testing::facts(run, source, |module| {
        let structs =
            module.all(Op::TypeStruct).map(|it| module.has(it.whole(), Decoration::BufferBlock));
        (structs.collect(), module.all(Op::Extension).count())
    });
    assert_eq!(facts, [(vec![false, false], 1), (vec![false, true], 0)]);
}
