//! A small game: roll the ball, and gather 25 gems in a minute.
//!
//! `render/` is the part to copy. It reaches the shaders only through their generated bindings.

mod art;
mod game;
mod gpu;
mod headless;
mod hud;
mod options;
mod platform;
mod render;
mod window;

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}

use std::process::ExitCode;

use options::Options;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    platform::show_panics();
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(error) => {
            eprintln!("error: {error}\n\n{}", options::USAGE);
            return ExitCode::from(2);
        }
    };
    let played = if options.headless { headless::run(&options) } else { window::run(options) };
    if let Err(error) = played {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
