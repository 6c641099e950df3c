//! What a build is for, which decides the scopes that apply.

/// Chooses which `platform` and `features` tables of the settings apply. By default it is this
/// machine's platform, with no feature on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// Cargo's `target_os`.
    pub platform: String,
    /// The package's features that are on.
    pub features: Vec<String>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { platform: std::env::consts::OS.to_owned(), features: Vec::new() }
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
