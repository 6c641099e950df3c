//! The structs that a file declares, whether or not a resource or an entry point has them.

use naga::{Binding, BuiltIn, Handle, Module, ScalarKind, TypeInner};
use shader_runtime::Stage;

use super::Declarations;
use super::entry_points::varyings;
use super::types::Structs;
use crate::ir::Ir;
use crate::model::interface::{EntryPoint, Inputs, Interface};
use crate::model::source::SourcePath;

/// Those that a buffer could hold are its structs, and those that a vertex shader could take are
/// each the input of one entry point.
pub fn declared_types(ir: &Ir, names: &dyn Declarations, file: &SourcePath) -> Interface {
    let (module, mut entry_points) = (&ir.module, Vec::new());
    let (mut structs, mut with_bool) = (Structs::new(module, names), Vec::new());
    for (handle, ty) in module.types.iter() {
        with_bool.push(holds_bool(module, handle, &with_bool));
        let (TypeInner::Struct { members, .. }, Some(name)) = (&ty.inner, &ty.name) else {
            continue;
        };
        let declaration = names.declaration(name);
        // The language's own structs have no text.
        if declaration.place.file != *file || declaration.place.span.is_empty() {
            continue;
        }
        let is_vertex_input = |member: &naga::StructMember| {
            matches!(
                member.binding,
                Some(Binding::Location { blend_src: None, .. })
                    | Some(Binding::BuiltIn(BuiltIn::VertexIndex | BuiltIn::InstanceIndex))
            )
        };
        if members.iter().all(is_vertex_input) {
            let varyings = varyings(module, names, handle, None, declaration.clone());
            let structure = Some(declaration.clone());
            entry_points.push(EntryPoint {
                declaration,
                stage: Stage::Vertex,
                workgroup_size: [0; 3],
                workgroup_size_overrides: Default::default(),
                inputs: vec![Inputs { structure, varyings, per_instance: false }],
                outputs: Vec::new(),
                writes_depth: false,
            });
        } else if !with_bool[handle.index()] && members.iter().all(|it| it.binding.is_none()) {
            structs.reflect(handle);
        }
    }
    Interface { entry_points, structs: structs.list, ..Interface::default() }
}

/// `earlier` has the answer for each type before this one, and so for all that are in it.
fn holds_bool(module: &Module, ty: Handle<naga::Type>, earlier: &[bool]) -> bool {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members.iter().any(|it| earlier[it.ty.index()]),
        TypeInner::Array { base, .. } => earlier[base.index()],
        other => other.scalar_kind() == Some(ScalarKind::Bool),
    }
}
