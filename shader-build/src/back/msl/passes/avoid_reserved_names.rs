//! Renames what Metal's headers, C++ or naga's writer keep for themselves, and that writer does not
//! avoid. The artifact never says `using namespace metal`, so only macros, keywords and global names
//! can clash.

use std::sync::LazyLock;

use naga::FastHashSet;

use crate::ir::{Program, Refusal};

/// The writer would rename the last two itself, but the editor of its text could not tell to what.
const PREFIXES: &[&str] = &[
    "METAL_",
    "SIMD_",
    "BFLOAT_",
    "TARGET_OS_",
    "naga_",
    "shader_build_",
    "simdgroup_",
    "clamped_lod_e",
    "ray_query_get_intersection",
];

/// The writer numbers namesakes, so `M_PI` and `M_SQRT1` could turn into macros.
const WORDS: &str = "HUGE_VALBF INT16_MAX INT16_MIN INT32_MAX INT32_MIN INT64_MAX INT64_MIN INT8_MAX \
    INT8_MIN MAXBFLOAT M_PI M_SQRT1 NULL SIZE_MAX STATIC_DATA_TRACEPOINT STATIC_DATA_TRACEPOINT_V \
    UINT16_MAX UINT32_MAX UINT64_MAX UINT8_MAX VARIABLE_TRACEPOINT _buffer_sizes _mslBufferSizes _tmp \
    char8_t co_await co_return co_yield coherent concept consteval constinit intptr_t \
    is_function_constant_defined nullptr_t offsetof requires simd typeof uintptr_t";
static WORD_SET: LazyLock<FastHashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.rename_all(escaped)
}

fn escaped(name: &str) -> Option<String> {
    // The writer drops `_` at the end, and makes one `_` of several.
    let (name, bare) = (name.trim_end_matches('_'), name.trim_matches('_'));
    let written = &name[(name.len() - bare.len()).saturating_sub(1)..];
    let is_reserved = written.starts_with('_')
        && bare.starts_with(|c: char| c.is_ascii_uppercase())
        || written.starts_with("M_") && written.ends_with("_BF")
        || PREFIXES.iter().any(|it| written.starts_with(it))
        || WORD_SET.contains(written);
    is_reserved.then(|| format!("user_{name}"))
}

#[test]
fn names_are_judged_as_the_writer_will_spell_them() {
    for name in ["simd", "NULL_", "_Bool", "___buffer_sizes", "METAL_FUNC", "M_PI_BF"] {
        assert!(escaped(name).is_some(), "{name}");
    }
    for name in ["simdy", "_light", "Bool", "M_TAU", "", "_"] {
        assert_eq!(escaped(name), None);
    }
}
