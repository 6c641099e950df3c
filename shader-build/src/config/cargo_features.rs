//! The cargo features of this crate, and which of them a shader needs.

use shader_runtime::Target;

use crate::model::problem::Problem;
use crate::model::shader::Language;

/// Each feature, and whether this build has it.
const ALL: [(&str, bool); 5] = [
    ("spirv-in", cfg!(feature = "spirv-in")),
    ("spirv-out", cfg!(feature = "spirv-out")),
    ("msl-out", cfg!(feature = "msl-out")),
    ("hlsl-out", cfg!(feature = "hlsl-out")),
    ("glsl-out", cfg!(feature = "glsl-out")),
];

/// The feature that reads `language`. WGSL needs none.
pub fn feature_to_read(language: Language) -> Option<&'static str> {
    (language != Language::Wgsl).then_some("spirv-in")
}

/// The feature that writes `target`. `wgsl` needs none.
pub fn feature_to_write(target: Target) -> Option<&'static str> {
    match target {
        Target::Spirv | Target::SpirvWgpu => Some("spirv-out"),
        Target::Msl => Some("msl-out"),
        Target::Hlsl | Target::Dxil => Some("hlsl-out"),
        Target::GlslEs => Some("glsl-out"),
        _ => None,
    }
}

/// The features that a build may use.
#[derive(Clone, Debug)]
pub struct CargoFeatures(Vec<&'static str>);

impl CargoFeatures {
    pub fn of_this_build() -> Self {
        Self(ALL.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name).collect())
    }

    pub fn keep(&mut self, names: &[&str]) {
        self.0.retain(|name| names.contains(name));
    }

    /// Refuses a shader that needs a feature which is off, and gives the line that would do.
    pub fn check(
        &self,
        shader: &str,
        language: Language,
        targets: &[Target],
    ) -> Result<(), Problem> {
        let is_off = |name: &&str| !self.0.contains(name);
        let reader = feature_to_read(language).filter(is_off);
        let writers =
            targets.iter().filter_map(|it| Some((it, feature_to_write(*it).filter(is_off)?)));
        let (purpose, first) = match (reader, writers.clone().next()) {
            (Some(feature), _) => ("is not WGSL".to_owned(), feature),
            (None, Some((target, feature))) => (format!("has the target `{target}`"), feature),
            (None, None) => return Ok(()),
        };
        let is_needed = |name| reader == Some(name) || writers.clone().any(|(_, it)| it == name);
        let names = ALL.iter().map(|(name, _)| *name);
        let wanted: Vec<_> = names.filter(|name| !is_off(name) || is_needed(name)).collect();
        let message = format!(
            "`{shader}` {purpose}, which needs the cargo feature `{first}` of shader-build"
        );
        Err(Problem::new(message).help(format!(
            "write `shader-build = {{ …, features = {wanted:?} }}` in Cargo.toml, or run `cargo shader init` again"
        )))
    }
}
