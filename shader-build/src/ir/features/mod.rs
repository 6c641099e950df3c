//! What a shader needs of the hardware, in the words of naga, wgpu and Direct3D.

mod capabilities;
mod flags;
mod needs;
pub mod vulkan;
mod wgpu;

pub use self::capabilities::validate;
pub use self::flags::Flag;
pub use self::needs::{Needs, direct3d_needs};
pub use self::wgpu::{capabilities_behind, wgpu_features};

use crate::model::needs::Feature;
use crate::model::problem::Problem;

#[cfg(feature = "spirv-out")]
mod spirv {
    use naga::back::spv::Capability;

    /// Above the number of every capability.
    const END: u32 = 8192;

    pub fn is_capability(name: &str) -> bool {
        name.parse::<Capability>().is_ok()
    }

    pub fn capabilities() -> Vec<String> {
        (0..END).filter_map(Capability::from_u32).map(|it| format!("{it:?}")).collect()
    }
}

/// Without SPIR-V's list, any name of that form passes. A misspelt one allows a shader nothing.
#[cfg(not(feature = "spirv-out"))]
mod spirv {
    pub fn is_capability(name: &str) -> bool {
        name.starts_with(|c: char| c.is_ascii_uppercase()) && name.contains(char::is_lowercase)
    }

    pub fn capabilities() -> Vec<String> {
        Vec::new()
    }
}

/// Checks that a name in the settings is a DXIL flag, a wgpu feature, or a capability, extension or
/// layout rule of SPIR-V.
pub fn check_name(name: &str) -> Result<(), Problem> {
    let flags = || Flag::ALL.iter().map(|flag| flag.facts().name);
    let wgpu = || Feature::ALL.iter().map(|feature| feature.name());
    let names = || flags().chain(wgpu()).chain(vulkan::LAYOUT_RULES);
    // Any GL extension, or a limit as in `GL_MAX_DRAW_BUFFERS>=8`.
    let is_gl = match name.split_once(">=") {
        Some((limit, amount)) => limit.starts_with("GL_MAX_") && amount.parse::<u32>().is_ok(),
        None => name.starts_with("GL_") && !name.starts_with("GL_MAX_"),
    };
    if is_gl && !name.contains(' ') {
        return Ok(());
    } else if name.starts_with("GL_") {
        return Err(Problem::new(format!("`{name}` is no GL extension or limit"))
            .help("write a limit with its amount and no spaces, as in `GL_MAX_DRAW_BUFFERS>=8`"));
    }
    if names().any(|known| known == name) || spirv::is_capability(name) || name.starts_with("SPV_")
    {
        return Ok(());
    }
    let capabilities = spirv::capabilities();
    let known = names().map(|name| -> &str { name }).chain(capabilities.iter().map(String::as_str));
    let likeness = |known: &&str| strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase());
    let nearest =
        known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|it| likeness(it) > 0.75);
    let message = format!(
        "`{name}` is no DXIL flag, wgpu feature or SPIR-V capability that a shader can need"
    );
    Err(Problem::new(message).suggest(
        name,
        nearest.map_or(vec!["WaveOps", "SUBGROUP", "GroupNonUniform", "…"], |it| vec![it]),
    ))
}
