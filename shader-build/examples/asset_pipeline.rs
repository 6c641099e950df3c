//! Cooks a folder of shaders for Vulkan, and lists what an engine must bind for each.

use std::path::Path;

use shader_build::session::{Project, Request, Session};
use shader_build::{Config, Error, Target};

fn main() -> Result<(), Error> {
    let root = Path::new(".");
    let mut config = Config::new();
    config.targets([Target::Spirv]).define("MAX_LIGHTS", 8);
    let project = Project::loose(&["shaders".into()], root, &config)?;

    let outcome = Session::new(root)?.build(&project, &Request::new("cooked"))?;
    for diagnostic in outcome.all_diagnostics() {
        eprintln!("{diagnostic}");
    }
    for shader in outcome.shaders() {
        for variant in &shader.variants {
            for resource in &shader.interface_at(variant.interface).resources {
                println!("{} binds {}", shader.name, resource.declaration.name);
            }
            for &index in &variant.artifacts {
                println!("{} is in cooked/{}", shader.name, shader.artifacts[index].path);
            }
        }
    }
    std::process::exit(if outcome.succeeded() { 0 } else { 1 })
}
