//! What the shaders are built for: a `target_os` for the settings, and a triple for cargo.

use cargo_metadata::cargo_platform::Cfg;

use super::cargo_config::{self, CargoConfig};

/// The triple that stands for a `--platform`, unless that is this machine's or the configured one's.
const USUAL_TRIPLES: &[(&str, &str)] = &[
    ("android", "aarch64-linux-android"),
    ("dragonfly", "x86_64-unknown-dragonfly"),
    ("emscripten", "wasm32-unknown-emscripten"),
    ("freebsd", "x86_64-unknown-freebsd"),
    ("fuchsia", "x86_64-unknown-fuchsia"),
    ("haiku", "x86_64-unknown-haiku"),
    ("horizon", "aarch64-nintendo-switch-freestanding"),
    ("illumos", "x86_64-unknown-illumos"),
    ("ios", "aarch64-apple-ios"),
    ("linux", "x86_64-unknown-linux-gnu"),
    ("macos", "aarch64-apple-darwin"),
    ("netbsd", "x86_64-unknown-netbsd"),
    ("none", "x86_64-unknown-none"),
    ("nto", "aarch64-unknown-nto-qnx710"),
    ("openbsd", "x86_64-unknown-openbsd"),
    ("redox", "x86_64-unknown-redox"),
    ("solaris", "x86_64-pc-solaris"),
    ("tvos", "aarch64-apple-tvos"),
    ("unknown", "wasm32-unknown-unknown"),
    ("visionos", "aarch64-apple-visionos"),
    ("vita", "armv7-sony-vita-newlibeabihf"),
    ("wasi", "wasm32-wasip1"),
    ("watchos", "aarch64-apple-watchos"),
    ("windows", "x86_64-pc-windows-msvc"),
];

pub struct Platform {
    pub os: String,
    /// For cargo's `--target`. With none, cargo's own choice is right.
    pub triple: Option<&'static str>,
}

impl Platform {
    /// The one that `--platform` names, or else the one that `cargo build` would build for.
    pub fn new(asked: Option<&str>, config: &CargoConfig) -> Self {
        let host = std::env::consts::OS;
        let usual = config.target().and_then(|triple| os_of(&triple)).unwrap_or(host.into());
        let os = asked.unwrap_or(&usual).to_owned();
        let triple = match os.as_str() {
            os if os == usual => None,
            os if os == host => Some("host-tuple"),
            os => USUAL_TRIPLES.iter().find(|(known, _)| *known == os).map(|(_, triple)| *triple),
        };
        Self { os, triple }
    }
}

fn os_of(triple: &str) -> Option<String> {
    cargo_config::cfgs(Some(triple), &[]).into_iter().find_map(|cfg| match cfg {
        Cfg::KeyPair(key, os) if key.as_str() == "target_os" => Some(os),
        _ => None,
    })
}

#[test]
fn rustc_agrees_that_each_triple_is_its_platform() {
    let found = USUAL_TRIPLES.iter().map(|(_, triple)| os_of(triple).expect(triple));
    assert_eq!(found.collect::<Vec<_>>(), shader_build::session::Selection::PLATFORMS);
}
