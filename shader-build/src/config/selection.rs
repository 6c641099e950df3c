//! What a build is for, which decides the scopes that apply.

/// Chooses which `platform`, `features` and `profile` tables of the settings apply. By default it
/// is this machine's platform and the profile `dev`, with no feature on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// Cargo's `target_os`.
    pub platform: String,
    /// The package's features that are on.
    pub features: Vec<String>,
    /// The profile, and then those that it inherits from, as in `["dist", "release"]`.
    pub profiles: Vec<String>,
    /// The other profiles that a table may name. With none, it may name any.
    pub(super) known_profiles: Option<Vec<String>>,
}

impl Default for Selection {
    fn default() -> Self {
        let (platform, profiles) = (std::env::consts::OS.to_owned(), vec!["dev".to_owned()]);
        Self { platform, features: Vec::new(), profiles, known_profiles: None }
    }
}

impl Selection {
    /// The values of cargo's `target_os` where there is a GPU. The web's is `unknown`.
    #[doc(hidden)]
    #[rustfmt::skip]
    pub const PLATFORMS: &[&str] = &[
        "android", "dragonfly", "emscripten", "freebsd", "fuchsia", "haiku", "horizon", "illumos",
        "ios", "linux", "macos", "netbsd", "none", "nto", "openbsd", "redox", "solaris", "tvos",
        "unknown", "visionos", "vita", "wasi", "watchos", "windows",
    ];
}
