//! Renames what GLSL ES, WebGL or an extension keeps for itself, and naga's writer does not know.
//!
//! A name can be a macro (`GL_ES`), a keyword (`nonprivate`) or a built-in function (`average`),
//! which GLSL ES does not let a shader declare again, even if its extension is off.

use std::sync::LazyLock;

use naga::FastHashSet;

use crate::ir::{Program, Refusal};

const PREFIXES: &[&str] = &["GL_", "webgl_", "_webgl_", "subgroup", "_tmp_return"];

/// The vendors of extensions.
const SUFFIXES: &[&str] =
    &["AMD", "ANGLE", "ARB", "ARM", "EXT", "INTEL", "KHR", "NV", "OES", "QCOM"];

/// The writer numbers namesakes, so the first four could turn into a name with one of the prefixes.
const WORDS: &str = "gl GL webgl _webgl absoluteDifference addSaturate atomicLoad atomicStore average \
    averageRounded controlBarrier controlBarrierArrive controlBarrierWait countLeadingZeros \
    countTrailingZeros devicecoherent imageAtomicLoad imageAtomicStore int16BitsToHalf \
    int64BitsToDouble naga_vs_first_vertex nonprivate queuefamilycoherent shadercallcoherent subtractSaturate \
    uint16BitsToHalf uint64BitsToDouble workgroupcoherent";
static WORD_SET: LazyLock<FastHashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());

/// GLSL ES allows 1,024 characters, and the writer spells out some with as many as eight.
const MAX_LENGTH: usize = 120;

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.rename(|name| {
        if let Some((end, _)) = name.char_indices().nth(MAX_LENGTH) {
            return Some(format!(
                "{}_cut",
                escaped(&name[..end]).as_deref().unwrap_or(&name[..end])
            ));
        }
        escaped(name)
    })
}

fn escaped(name: &str) -> Option<String> {
    // As the writer does.
    let name = name.trim_end_matches('_');
    let is_reserved = PREFIXES.iter().any(|it| name.starts_with(it))
        || SUFFIXES.iter().any(|it| name.ends_with(it)) && name.starts_with(char::is_lowercase)
        || WORD_SET.contains(name);
    is_reserved.then(|| format!("user_{name}"))
}

#[test]
fn a_name_of_any_kind_is_renamed() {
    let source = "struct GL_A { GL_B: f32 } struct user_GL_A { user_GL_B: f32 } const GL_ES = 1f;
        fn average(gl: GL_A, b: user_GL_A) -> f32 { let dotEXT = gl.GL_B * GL_ES; return dotEXT; }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("fn user_average(user_gl: user_GL_A, b: user_GL_A_1)"), "{text}");
    assert!(text.contains("let user_dotEXT = (user_gl.user_GL_B * user_GL_ES)"), "{text}");
}
