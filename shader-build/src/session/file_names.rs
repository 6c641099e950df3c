//! What the name of a source file says about it.

use shader_runtime::Stage;

use crate::model::shader::Language;

const STAGE_EXTENSIONS: &[(&str, Stage)] = &[
    ("vert", Stage::Vertex),
    ("frag", Stage::Fragment),
    ("comp", Stage::Compute),
    ("geom", Stage::Geometry),
    ("tesc", Stage::TessellationControl),
    ("tese", Stage::TessellationEvaluation),
    ("task", Stage::Task),
    ("mesh", Stage::Mesh),
    ("rgen", Stage::RayGeneration),
    ("rint", Stage::Intersection),
    ("rahit", Stage::AnyHit),
    ("rchit", Stage::ClosestHit),
    ("rmiss", Stage::Miss),
    ("rcall", Stage::Callable),
];

pub fn stage_extension(stage: Stage) -> &'static str {
    STAGE_EXTENSIONS
        .iter()
        .find(|(_, known)| *known == stage)
        .map_or("", |(extension, _)| extension)
}

/// Splits a file's name into the shader's, its language and the stage that it names.
pub fn classify(file_name: &str) -> Option<(&str, Language, Option<Stage>)> {
    fn split_stage(name: &str) -> Option<(&str, Stage)> {
        let (stem, extension) = name.rsplit_once('.')?;
        let known =
            STAGE_EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension));
        Some((stem, known?.1))
    }
    let (stem, extension) = file_name.rsplit_once('.')?;
    let language = match extension.to_ascii_lowercase().as_str() {
        "wgsl" | "wesl" => Language::Wgsl,
        "hlsl" => Language::Hlsl,
        "slang" => Language::Slang,
        "spv" => Language::Spirv,
        "glsl" => Language::Glsl,
        _ => {
            return split_stage(file_name).map(|(stem, stage)| (stem, Language::Glsl, Some(stage)));
        }
    };
    Some(
        split_stage(stem)
            .map_or((stem, language, None), |(stem, stage)| (stem, language, Some(stage))),
    )
}

/// For a path whose extension means nothing to us.
pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .map_or(path, |(stem, _)| stem)
}

/// Headers, and what other tools call their shaders.
const OTHER_EXTENSIONS: &[&str] = &[
    "glsli", "hlsli", "fx", "shader", "vs", "fs", "gs", "ps", "vsh", "fsh", "gsh", "psh", "vrt",
    "frg", "vertex", "fragment", "pixel", "compute", "geometry", "tcs", "tes", "cs", "csh", "vp",
    "fp", "gp", "hs", "ds", "vshader", "fshader", "glslv", "glslf", "usf",
];
/// Those of them that C#, Haskell and others have too.
const SHARED_EXTENSIONS: &[&str] = &["cs", "hs", "ds"];
const MISTYPED_EXTENSIONS: &[&str] =
    &["wgsl", "wesl", "hlsl", "glsl", "slang", "vert", "frag", "comp"];

/// The likely language of a file whose name is nearly a shader's.
pub fn language_of_near_miss(file_name: &str) -> Option<Language> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    let extension = extension.to_ascii_lowercase();
    // `sky.wgsl~` is an editor's backup.
    let is_word = extension.len() >= 3 && extension.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_slip = |known: &&&str| is_word && strsim::osa_distance(known, &extension) == 1;
    let language = match extension.as_str() {
        // Notepad adds this.
        "txt" => classify(stem)?.1,
        known if OTHER_EXTENSIONS.contains(&known) => Language::Glsl,
        _ => classify(&format!("x.vert.{}", MISTYPED_EXTENSIONS.iter().find(is_slip)?))?.1,
    };
    (language != Language::Spirv).then_some(language)
}

/// Whether a library's file of this name, which is no shader's, may be one to include.
pub fn is_header(file_name: &str) -> bool {
    let extension = file_name.rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
    matches!(extension.as_deref(), Some("h" | "inc" | "glsli" | "glslh" | "hlsli" | "fxh"))
}

/// By its name, or else by the words that only one language has. One with none declares no type.
pub fn language_of_header(file_name: &str, text: &str) -> Option<Language> {
    const GLSL: &[&str] = &["layout", "vec2", "vec3", "vec4", "mat3", "mat4"];
    const HLSL: &[&str] =
        &["cbuffer", "register", "static", "float2", "float3", "float4", "float4x4"];
    let words = || text.split(|it: char| !it.is_alphanumeric() && it != '_');
    let count = |signs: &[&str]| words().filter(|word| signs.contains(word)).count();
    match file_name.rsplit('.').next()?.to_ascii_lowercase().as_str() {
        "glsli" | "glslh" => Some(Language::Glsl),
        "hlsli" | "fxh" => Some(Language::Hlsl),
        _ if count(HLSL) > count(GLSL) => Some(Language::Hlsl),
        _ => (count(GLSL) + count(&["const"]) > 0).then_some(Language::Glsl),
    }
}

/// Whether a file that has a `main` is still no shader: its extension is also another language's,
/// and it has nothing that only GLSL or HLSL has.
pub fn is_other_language(file_name: &str, text: &str) -> bool {
    let extension = file_name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    SHARED_EXTENSIONS.contains(&extension.as_str())
        && !["#version", "[numthreads(", "SV_", "gl_"].iter().any(|sign| text.contains(sign))
}
