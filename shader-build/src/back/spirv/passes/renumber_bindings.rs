//! Moves each resource to the binding where wgpu puts it.

use rspirv::spirv::Decoration;

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Module};

pub fn run(module: &Module, edits: &mut Edits, case: &Case) -> Result<(), Defect> {
    for it in module.declarations() {
        if let Some((target @ (_, None), Decoration::Binding, binding)) = it.decoration()
            && let set = module.decoration(target, Decoration::DescriptorSet).unwrap_or(0)
            && let Some(rank) = case.rank(set, binding).filter(|rank| *rank != binding)
        {
            edits.change(it).args[2] = rank;
        }
    }
    Ok(())
}

#[test]
fn a_binding_is_renumbered_within_its_set() {
    let source = "@group(2) @binding(7) var<uniform> tint: vec4f;
        @fragment fn f() -> @location(0) vec4f { return tint; }";
    let case = Case { is_for_wgpu: true, layout: &[(0, 0), (2, 3), (2, 7)], ..Case::default() };
    let binding = |it: &Module| {
        it.globals().find_map(|global| it.decoration(global.whole(), Decoration::Binding))
    };
    assert_eq!(super::testing::facts_for(&case, run, source, binding), [Some(7), Some(1)]);
}
