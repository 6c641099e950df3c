//! The command line.

use std::path::PathBuf;

use crate::Result;

pub const USAGE: &str = "\
usage: example-game [OPTIONS]
  --toon             start with the toon variant of the scene's shader
  --passthrough      load precompiled SPIR-V, and compile no WGSL (Vulkan only)
  --headless         open no window; the game plays itself
  --frames N         with --headless: play N frames of 1/60 s (default 1)
  --screenshot FILE  with --headless: write the last frame as a PNG
  --stay             with --headless: then draw that frame again for each line of standard input";

#[derive(Clone, Default)]
pub struct Options {
    pub toon: bool,
    pub passthrough: bool,
    pub headless: bool,
    pub frames: u32,
    pub screenshot: Option<PathBuf>,
    pub stay: bool,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self { frames: 1, ..Self::default() };
        while let Some(flag) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("`{flag}` needs a value"));
            match flag.as_str() {
                "--toon" => options.toon = true,
                "--passthrough" => options.passthrough = true,
                "--headless" => options.headless = true,
                "--frames" => {
                    options.frames = value()?.parse().or(Err("`--frames` takes a number"))?
                }
                "--screenshot" => options.screenshot = Some(value()?.into()),
                "--stay" => options.stay = true,
                _ => return Err(format!("unknown option `{flag}`").into()),
            }
        }
        if !options.headless
            && (options.frames != 1 || options.screenshot.is_some() || options.stay)
        {
            return Err("`--frames`, `--screenshot` and `--stay` need `--headless`".into());
        }
        Ok(options)
    }
}
