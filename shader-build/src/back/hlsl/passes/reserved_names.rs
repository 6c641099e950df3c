//! Renames what would clash with a name that DXC, naga's writer or a text pass makes up.

use std::sync::LazyLock;

use naga::{Module, TypeInner};

use crate::ir::edit::functions_mut;
use crate::ir::{Program, Refusal};

/// Whether it looks like the parameter that naga gathers an entry point's inputs in.
pub fn is_generated(name: &str) -> bool {
    ["fragmentinput_", "vertexinput_", "computeinput_"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

/// How the names start that naga's writer makes up, and those of DXC that naga does not know.
const CAPITALIZED: &str = "ALL_MEMORY BARRIER_SEMANTIC Barrier BuiltInTriangle CANDIDATE_ COMMITTED_ \
    Construct DEVICE_SCOPE DispatchNode EmptyNode FragmentInput_ GROUP_SCOPE GROUP_SHARED GROUP_SYNC \
    GetCandidateIntersection GetCommittedIntersection GetMat GlobalRootSignature GroupNode HIT_KIND_ \
    LoadedStorageValue LocalRootSignature MEMORY_TYPE_FLAG NODE_INPUT_ NODE_OUTPUT_ Naga NodeOutput \
    ProceduralPrimitiveHitGroup RAYTRACING_ RAY_FLAG RWDispatchNode RWGroupNode RWThreadNode \
    RayDescFrom Raytracing ResourceDescriptorHeap SAMPLER_FEEDBACK_ STATE_OBJECT_FLAG SamplerDescriptorHeap SetMat \
    StateObjectConfig SubobjectToExports SubpassInput ThreadNode TriangleHitGroup UAV_MEMORY \
    VertexOutput_ ZeroValue _Naga _Pragma";

/// Nearly every name is settled by its first letter.
fn is_reserved(name: &str) -> bool {
    static PREFIXES: LazyLock<Vec<&str>> = LazyLock::new(|| CAPITALIZED.split(' ').collect());
    match name.as_bytes().first() {
        Some(b'A'..=b'Z' | b'_') => {
            let after = PREFIXES.partition_point(|prefix| *prefix <= name);
            PREFIXES[..after].last().is_some_and(|prefix| name.starts_with(prefix))
        }
        Some(b'n') => name.starts_with("naga"),
        Some(b'r') => name.starts_with("ret_Construct") || name.starts_with("ret_ZeroValue"),
        _ => {
            matches!(name, "vk" | "hlsl" | "std" | "dx") || (name.len() > 12 && is_generated(name))
        }
    }
}

const ESCAPE: &str = "user_";

fn escape(name: &str) -> String {
    format!("{ESCAPE}{name}")
}

pub fn unescaped(name: &str) -> &str {
    name.trim_start_matches(ESCAPE)
}

pub fn reserved_names(program: &mut Program) -> Result<(), Refusal> {
    if !has_reserved_name(program) {
        return Ok(());
    }
    program.edit(|module, _| rename(module))
}

fn has_reserved_name(program: &Program) -> bool {
    let module = program.module();
    let is_taken = |name: &Option<String>| name.as_deref().is_some_and(is_reserved);
    module.global_variables.iter().any(|(_, it)| is_taken(&it.name))
        || module.constants.iter().any(|(_, it)| is_taken(&it.name))
        || user_structs(module).any(|(_, it)| {
            is_taken(&it.name)
                || matches!(&it.inner, TypeInner::Struct { members, .. }
                    if members.iter().any(|member| is_taken(&member.name)))
        })
        || module.entry_points.iter().any(|it| is_reserved(&it.name))
        || program.scopes().map(|scope| scope.function).any(|function| {
            is_taken(&function.name)
                || function.arguments.iter().any(|it| is_taken(&it.name))
                || function.local_variables.iter().any(|(_, it)| is_taken(&it.name))
                || function.named_expressions.values().any(|name| is_reserved(name))
        })
}

fn user_structs(module: &Module) -> impl Iterator<Item = (naga::Handle<naga::Type>, &naga::Type)> {
    let special = &module.special_types;
    let own = [special.external_texture_params, special.external_texture_transfer_function];
    let structs =
        module.types.iter().filter(|(_, ty)| matches!(ty.inner, TypeInner::Struct { .. }));
    structs.filter(move |(handle, _)| !own.contains(&Some(*handle)))
}

fn rename(module: &mut Module) {
    let rename = |name: &mut String| {
        if is_reserved(name) {
            *name = escape(name);
        }
    };
    module.global_variables.iter_mut().filter_map(|(_, it)| it.name.as_mut()).for_each(rename);
    module.constants.iter_mut().filter_map(|(_, it)| it.name.as_mut()).for_each(rename);
    module.entry_points.iter_mut().map(|it| &mut it.name).for_each(rename);
    for function in functions_mut(module) {
        function.name.iter_mut().for_each(rename);
        function.arguments.iter_mut().filter_map(|it| it.name.as_mut()).for_each(rename);
        function.local_variables.iter_mut().filter_map(|(_, it)| it.name.as_mut()).for_each(rename);
        function.named_expressions.values_mut().for_each(rename);
    }
    let structs: Vec<_> = user_structs(module).map(|(handle, ty)| (handle, ty.clone())).collect();
    for (handle, mut ty) in structs {
        if let TypeInner::Struct { members, .. } = &mut ty.inner {
            members.iter_mut().filter_map(|it| it.name.as_mut()).for_each(rename);
        }
        ty.name.iter_mut().for_each(rename);
        if ty == module.types[handle] {
            continue;
        }
        // An arena holds no type twice, so the new name must be unlike any other.
        while module.types.get(&ty).is_some() {
            ty.name = Some(escape(ty.name.as_deref().unwrap_or_default()));
        }
        module.types.replace(handle, ty);
    }
}

#[test]
fn the_search_finds_every_prefix() {
    assert!(CAPITALIZED.split(' ').all(|prefix| is_reserved(&format!("{prefix}x"))));
    assert!(!is_reserved("Light"));
}
