//! Which version of Vulkan a GLSL source needs, before glslang is run on it.

use crate::front::compiled::Declarations;
use crate::tools::Environment;

/// glslang refuses the very `#extension` line of these below SPIR-V 1.4.
const FOR_RAYS_AND_MESHES: &[&str] = &["GL_EXT_ray_tracing", "GL_EXT_mesh_shader"];
const SUBGROUP_EXTENSIONS: &str = "GL_KHR_shader_subgroup";

/// The oldest that glslang can accept, where the source makes that certain.
pub fn least(source: &Declarations) -> Environment {
    let flat = source.flat;
    // glslang refuses such a call below SPIR-V 1.3 even in a function that nothing calls.
    let calls_subgroup = |at: usize| {
        let name = source.text(at);
        name.starts_with("subgroup")
            && source.text(at + 1) == "("
            && flat.is_certain(at..at + 2)
            && source.functions.iter().any(|it| it.body.contains(&at))
            && source.function(name).is_none()
            && !source.is_type(name)
    };
    if flat.extensions.iter().any(|it| FOR_RAYS_AND_MESHES.contains(&it.as_str())) {
        Environment::RAYS
    } else if flat.extensions.iter().any(|it| it.starts_with(SUBGROUP_EXTENSIONS))
        && (0..flat.tokens.len()).any(calls_subgroup)
    {
        Environment::SUBGROUPS
    } else {
        Environment::OLDEST
    }
}

/// The one to try first.
pub fn guess(source: &Declarations) -> Environment {
    let is_subgroup =
        |it: &str| ["subgroup", "gl_Subgroup", "gl_NumSubgroups"].iter().any(|s| it.starts_with(s));
    let has_one =
        source.flat.text.contains(SUBGROUP_EXTENSIONS) && source.flat.has_token(is_subgroup);
    least(source).max(if has_one { Environment::SUBGROUPS } else { Environment::OLDEST })
}
