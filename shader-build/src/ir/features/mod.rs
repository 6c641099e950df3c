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

/// Above the number of every SPIR-V capability.
const SPIRV_CAPABILITIES_END: u32 = 8192;

/// Checks that a name in the settings is a DXIL flag, a wgpu feature, or a capability, extension or
/// layout rule of SPIR-V.
pub fn check_name(name: &str) -> Result<(), Problem> {
    let is_capability = || name.parse::<naga::back::spv::Capability>().is_ok();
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
    if names().any(|known| known == name) || is_capability() || name.starts_with("SPV_") {
        return Ok(());
    }
    let capabilities =
        (0..SPIRV_CAPABILITIES_END).filter_map(naga::back::spv::Capability::from_u32);
    let capabilities: Vec<_> = capabilities.map(|capability| format!("{capability:?}")).collect();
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
