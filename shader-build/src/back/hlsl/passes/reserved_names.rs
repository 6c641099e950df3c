//! Renames what would clash with a name that DXC, naga's writer or a text pass makes up.

use std::sync::LazyLock;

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

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    // The structs of an external texture are naga's own.
    program.rename_all(|it| {
        (is_reserved(it) && !it.starts_with("NagaExternalTexture")).then(|| format!("user_{it}"))
    })
}

#[test]
fn the_search_finds_every_prefix() {
    assert!(CAPITALIZED.split(' ').all(|prefix| is_reserved(&format!("{prefix}x"))));
    assert!(!is_reserved("Light"));
}
