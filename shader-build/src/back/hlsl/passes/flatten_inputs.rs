//! Passes an entry point's inputs one by one where naga cannot write them as a struct.
//!
//! The entry point becomes a function, and a new entry point builds the structs and calls it.

use naga::{Binding, BuiltIn, EntryPoint, Module, ShaderStage, TypeInner};

use crate::ir::edit::wrap_entry_point;
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let entries = (0..module.entry_points.len())
        .filter(|i| needs_flattening(module, &module.entry_points[*i]));
    let entries: Vec<_> = entries.collect();
    if entries.is_empty() {
        return Ok(());
    }
    program.edit(|module, _| entries.into_iter().for_each(|index| wrap_entry_point(module, index)))
}

fn needs_flattening(module: &Module, entry: &EntryPoint) -> bool {
    use BuiltIn::{NumSubgroups, NumWorkGroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    entry.stage != ShaderStage::Fragment
        && entry.function.arguments.iter().any(|argument| {
            let TypeInner::Struct { members, .. } = &module.types[argument.ty].inner else {
                return false;
            };
            // These have no semantic, so nothing would fill their members.
            let is_computed = members.iter().any(|member| {
                matches!(
                    member.binding,
                    Some(Binding::BuiltIn(
                        NumWorkGroups
                            | NumSubgroups
                            | SubgroupId
                            | SubgroupSize
                            | SubgroupInvocationId
                    ))
                )
            });
            // A struct that is also a result has the semantics of one.
            let mut results =
                module.entry_points.iter().filter_map(|it| it.function.result.as_ref());
            is_computed || results.any(|result| result.ty == argument.ty)
        })
}

#[test]
fn a_computed_input_leaves_its_struct() {
    let source = "struct In { @builtin(num_workgroups) count: vec3u }
        @compute @workgroup_size(1) fn main(input: In) {}";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(
        text.contains("fn main(@builtin(num_workgroups) count: vec3<u32>) { main_body(In(count));"),
        "{text}"
    );
}
