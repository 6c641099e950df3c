//! Names the type of each cooperative matrix that is loaded. naga asks for what such a matrix
//! needs only when it meets the type, and a shader need never write it.

use naga::{Expression, Type, TypeInner};

use crate::ir::{Program, Refusal};

pub fn declare_cooperative_types(program: &mut Program) -> Result<(), Refusal> {
    let mut found = Vec::new();
    for scope in program.scopes() {
        let values = &scope.function.expressions;
        let loads =
            values.iter().filter(|(_, it)| matches!(it, Expression::CooperativeLoad { .. }));
        found.extend(loads.map(|(load, _)| (scope.ty(load).clone(), values.get_span(load))));
    }
    if found.is_empty() {
        return Ok(());
    }
    program.edit(|module, _| {
        for (inner, span) in found {
            module.types.insert(Type { name: None, inner }, span);
        }
    })
}

/// Where the first cooperative matrix is, once this pass has run.
pub fn find_cooperative_matrix(program: &Program) -> Option<naga::Span> {
    program.find_type(|ty| matches!(ty, TypeInner::CooperativeMatrix { .. }))
}

#[test]
fn a_loaded_matrix_gets_a_type() {
    let source = "enable wgpu_cooperative_matrix;
        @group(0) @binding(0) var<storage, read_write> data: array<f32>;
        @compute @workgroup_size(32) fn main() { coopStore(coopLoad<coop_mat8x8<f32, C>>(&data[0]), &data[0]); }";
    let ir = crate::ir::Ir::marked_by_names(naga::front::wgsl::parse_str(source).unwrap());
    let mut program = Program::new(&ir);
    program.prune().unwrap();
    assert!(find_cooperative_matrix(&program).is_none());
    declare_cooperative_types(&mut program).unwrap();
    assert!(find_cooperative_matrix(&program).is_some());
}
