//! Checks bounds in the IR where a shader has a binding array. The writer's own checks take one for
//! a buffer's runtime-sized array.

use crate::ir::{Program, Refusal, passes};

pub fn applies(program: &Program) -> bool {
    program.find_type(|ty| matches!(ty, naga::TypeInner::BindingArray { .. })).is_some()
}

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    if applies(program) { passes::clamp_indices(program) } else { Ok(()) }
}

#[test]
fn any_other_shader_is_left_to_the_writer() {
    let array =
        "enable wgpu_binding_array; @group(0) @binding(0) var s: binding_array<sampler, 2>;";
    let apply = |head| {
        crate::ir::edit::apply(
            &[run],
            &format!("{head} fn f(v: vec2u) -> u32 {{ return v[v.x]; }}"),
        )
    };
    assert!(apply(array).unwrap().contains("min(") && !apply("").unwrap().contains("min("));
}
