//! Declares storage buffers as SPIR-V 1.0 does. naga's way needs an extension before 1.3.

use std::collections::{HashMap, HashSet};

use super::{
    DECORATION_BLOCK, DECORATION_BUFFER_BLOCK, Edits, class, instructions, op, version, words_of,
};

pub fn use_buffer_blocks(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let name = words_of("SPV_KHR_storage_buffer_storage_class");
    let declarations = || instructions(words).take_while(|it| it.op != op::FUNCTION);
    let Some(extension) = declarations().find(|it| it.op == op::EXTENSION && it.operands == name)
    else {
        return Ok(());
    };
    let mut edits = Edits::new(words);
    edits.remove(&extension);
    if version(words) < (1, 3) {
        // What each pointer or array leads to in the end.
        let mut inner = HashMap::new();
        let (mut storage, mut others) = (HashSet::new(), HashSet::new());
        for it in declarations() {
            match (it.op, it.operands) {
                (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[id, to, ..]) => {
                    inner.insert(id, to);
                }
                (op::TYPE_POINTER, &[id, class, to]) => {
                    inner.insert(id, *inner.get(&to).unwrap_or(&to));
                    if class == class::STORAGE_BUFFER {
                        edits.replace(&it, it.op, &[id, class::UNIFORM, to]);
                    }
                }
                (op::VARIABLE, &[ty, id, class::STORAGE_BUFFER]) => {
                    storage.insert(inner[&ty]);
                    edits.replace(&it, it.op, &[ty, id, class::UNIFORM]);
                }
                (op::VARIABLE, &[ty, _, class::UNIFORM | class::PUSH_CONSTANT]) => {
                    others.insert(inner[&ty]);
                }
                _ => {}
            }
        }
        // The struct says which kind a buffer is, so two kinds cannot share one.
        if !storage.is_disjoint(&others) {
            return Ok(());
        }
        for it in declarations().filter(|it| it.op == op::DECORATE) {
            if let &[id, DECORATION_BLOCK] = it.operands
                && storage.contains(&id)
            {
                edits.replace(&it, it.op, &[id, DECORATION_BUFFER_BLOCK]);
            }
        }
    }
    edits.apply(words);
    Ok(())
}

#[test]
fn only_the_storage_buffer_changes_and_no_extension_is_left() {
    let mut words = super::assemble(
        "@group(0) @binding(0) var<uniform> a: vec4f;
         @group(0) @binding(1) var<storage, read_write> b: vec4f;
         @compute @workgroup_size(1) fn f() { b = a; }",
    );
    use_buffer_blocks(&mut words).unwrap();
    let decorated = |decoration| {
        let decorations = instructions(&words).filter(|it| it.op == op::DECORATE);
        decorations.filter(|it| it.operands[1] == decoration).count()
    };
    assert_eq!([DECORATION_BLOCK, DECORATION_BUFFER_BLOCK].map(decorated), [1, 1]);
    assert_eq!(super::count(&words, op::EXTENSION), 0);
}
