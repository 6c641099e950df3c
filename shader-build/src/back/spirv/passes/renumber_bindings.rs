//! Moves each resource to another binding of its set.

use std::collections::HashMap;

use super::{DECORATION_BINDING, DECORATION_DESCRIPTOR_SET, instructions, op};

/// `renumber` is given a set and a binding. What it has no number for stays where it is.
pub fn renumber_bindings(words: &mut [u32], renumber: impl Fn(u32, u32) -> Option<u32>) {
    let (mut sets, mut bindings) = (HashMap::new(), Vec::new());
    for it in instructions(words).take_while(|it| it.op != op::FUNCTION) {
        match (it.op, it.operands) {
            (op::DECORATE, &[id, DECORATION_DESCRIPTOR_SET, set]) => _ = sets.insert(id, set),
            (op::DECORATE, &[id, DECORATION_BINDING, _]) => bindings.push((id, it.at.end - 1)),
            _ => {}
        }
    }
    for (id, at) in bindings {
        let set = sets.get(&id).copied().unwrap_or(0);
        words[at] = renumber(set, words[at]).unwrap_or(words[at]);
    }
}

#[test]
fn a_binding_is_renumbered_within_its_set() {
    let shader = |binding: u32| {
        super::assemble(&format!(
            "@group(2) @binding({binding}) var<uniform> tint: vec4f;
             @fragment fn f() -> @location(0) vec4f {{ return tint; }}"
        ))
    };
    let mut words = shader(7);
    renumber_bindings(&mut words, |set, binding| ((set, binding) == (2, 7)).then_some(1));
    assert_eq!(words, shader(1));
}
