//! `build.rs` against wgsl_bindgen and wgsl_to_wgpu, as cargo builds each by default.
//!
//! Each gets a package of its own under `target/bench-peers`, with the same plain shaders, and
//! makes Rust bindings and WGSL of them. Cargo fetches what the packages need.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{self, Goal, compare, medians, time};
use crate::{Result, generate};

const SHADERS: usize = 200;
const ROUNDS: usize = 3;

const LIBRARIES: [&str; 3] = [
    include_str!("../shaders/camera.wgsl"),
    include_str!("../shaders/lighting.wgsl"),
    include_str!("../shaders/noise.wgsl"),
];

/// A generator, set up as its own README says.
struct Contender {
    name: &'static str,
    /// In these, `ROOT` is this repository.
    build_dependency: &'static str,
    /// Optional dependencies, which the feature `game` turns on.
    dependencies: &'static [(&'static str, &'static str)],
    /// The body of the build script, which has the paths of the `shaders`.
    script: &'static str,
    /// Declares the module `shaders`.
    module: &'static str,
    /// Makes the pipeline of the shader `m` from `device` and `format`.
    pipeline: &'static str,
}

/// The game only has to link, so wgpu has no back end.
const WGPU: &str = r#"default-features = false, features = ["std", "wgsl"]"#;

/// Cargo builds a dependency by path incrementally, as ours is here, and no other.
const AS_FROM_A_REGISTRY: &str = "[profile.dev.package.'*']\nincremental = false\n";

const OURS: Contender = Contender {
    name: "shader-build",
    build_dependency: r#"shader-build = { path = 'ROOT/shader-build' }"#,
    dependencies: &[
        ("shader-runtime", r#"path = 'ROOT/shader-runtime', features = ["wgpu-31"]"#),
        ("wgpu", r#"version = "31", WGPU"#),
    ],
    script: "shader_build::compile();",
    module: "mod shaders { shader_runtime::include_shaders!(wgpu_31); }",
    pipeline:
        "shader_runtime::wgpu_31::RenderPipeline::builder(m::vertex(), m::fragment(), [format])
        .build(device)",
};

const OURS_PLAIN: Contender = Contender {
    name: "shader-build-plain",
    build_dependency: r#"shader-build = { path = 'ROOT/shader-build', default-features = false }"#,
    ..OURS
};

const BINDGEN: Contender = Contender {
    name: "wgsl_bindgen",
    build_dependency: r#"wgsl_bindgen = "=0.23.3""#,
    dependencies: &[
        ("bytemuck", r#"version = "1", features = ["derive"]"#),
        ("wgpu", r#"version = "30", WGPU"#),
    ],
    script: r#"
        let mut options = wgsl_bindgen::WgslBindgenOptionBuilder::default();
        for path in shaders() {
            options.add_entry_point(path.display().to_string());
        }
        options
            .workspace_root("shaders")
            .serialization_strategy(wgsl_bindgen::WgslTypeSerializeStrategy::Bytemuck)
            .type_map(wgsl_bindgen::RustWgslTypeMap)
            .output("src/shaders.rs");
        options.build().unwrap().generate().unwrap();"#,
    module: "mod shaders;",
    pipeline: "pipeline!(m, m::create_shader_module_embed_source(device), device, format)",
};

const TO_WGPU: Contender = Contender {
    name: "wgsl_to_wgpu",
    build_dependency: r#"wgsl_to_wgpu = "=0.19.0""#,
    script: r#"
        println!("cargo:rerun-if-changed=shaders");
        let options = wgsl_to_wgpu::WriteOptions {
            derive_bytemuck_vertex: true,
            derive_bytemuck_host_shareable: true,
            validate: Some(Default::default()),
            ..Default::default()
        };
        let mut all = String::new();
        for path in shaders() {
            let (source, include) = (std::fs::read_to_string(&path).unwrap(), format!("../{}", path.display()));
            let text = wgsl_to_wgpu::create_shader_module(&source, &include, options).unwrap();
            all += &format!("pub mod {} {{\n{text}}}\n", path.file_stem().unwrap().display());
        }
        std::fs::write("src/shaders.rs", all).unwrap();"#,
    pipeline: "pipeline!(m, m::create_shader_module(device), device, format)",
    ..BINDGEN
};

/// It times itself, which leaves cargo's own work out.
const SCRIPT: &str = r#"
#[allow(dead_code)]
fn shaders() -> Vec<std::path::PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir("shaders").unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

fn main() {
    let started = std::time::Instant::now();
    BODY
    std::fs::write("target/script-seconds", started.elapsed().as_secs_f64().to_string()).unwrap();
}"#;

/// The two peers leave the descriptor to the game.
const GAME: &str = r#"
#[allow(unused_macros)]
macro_rules! pipeline {
    ($m:ident, $module:expr, $device:ident, $format:ident) => {{
        let module = $module;
        $device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&$m::create_pipeline_layout($device)),
            vertex: $m::vertex_state(&module, &$m::vertex_entry(wgpu::VertexStepMode::Vertex)),
            fragment: Some($m::fragment_state(&module, &$m::fragment_entry([Some($format.into())]))),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }};
}

fn main() {
    std::hint::black_box(pipelines as fn(&wgpu::Device, wgpu::TextureFormat));
}
"#;

struct Package {
    contender: &'static Contender,
    folder: PathBuf,
}

impl Package {
    /// A package that has its build dependency and nothing else, with nothing built.
    fn new(contender: &'static Contender) -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("no repository")?;
        let folder = root.join("target/bench-peers").join(contender.name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(folder.join("src"))?;
        fs::create_dir_all(folder.join("shaders"))?;
        let optional = contender.dependencies.iter();
        let names: Vec<_> = optional.clone().map(|(name, _)| format!("dep:{name}")).collect();
        let optional: String = optional
            .map(|(name, keys)| format!("{name} = {{ optional = true, {keys} }}\n"))
            .collect();
        let manifest = format!(
            "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"\n[features]\ngame = {names:?}\n\
             [dependencies]\n{optional}[build-dependencies]\n{}\n{AS_FROM_A_REGISTRY}",
            contender.build_dependency
        );
        let manifest = manifest.replace("WGPU", WGPU).replace("ROOT", &root.display().to_string());
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("build.rs"), "fn main() {}")?;
        fs::write(folder.join("src/main.rs"), "fn main() {}")?;
        let package = Self { contender, folder };
        package.cargo(&["fetch"])?;
        Ok(package)
    }

    fn cargo(&self, arguments: &[&str]) -> Result {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.args(arguments).current_dir(&self.folder).env_remove("SHADER_CACHE_REMOTE");
        command.env("CARGO_TARGET_DIR", self.folder.join("target"));
        measure::run(command.env("SHADER_CACHE_DIR", self.folder.join("cache"))).map(drop)
    }

    /// The CPU time of the first build.
    fn build_dependencies(&self) -> Result<f64> {
        let before = measure::children_cpu();
        self.cargo(&["build"])?;
        Ok(measure::children_cpu() - before)
    }

    fn write_shader(&self, number: usize, edit: usize) -> Result {
        // Each edit is longer than the last, and so moves the text after it, as real ones do.
        let own = generate::shader(number, 10usize.pow(edit as u32));
        let own = own.lines().filter(|line| !line.starts_with("import "));
        let text = LIBRARIES.into_iter().chain(own).collect::<Vec<_>>().join("\n");
        Ok(fs::write(self.folder.join(format!("shaders/material{number}.wgsl")), text)?)
    }

    fn run_script(&self) -> Result<f64> {
        self.cargo(&["build"])?;
        let record = self.folder.join("target/script-seconds");
        let seconds = fs::read_to_string(&record)?.parse()?;
        fs::remove_file(record)?;
        Ok(seconds)
    }

    fn cold_script(&self) -> Result<f64> {
        (0..SHADERS).try_for_each(|number| self.write_shader(number, 0))?;
        fs::write(self.folder.join("build.rs"), SCRIPT.replace("BODY", self.contender.script))?;
        self.run_script()
    }

    /// Makes it a game that has a pipeline for each shader, and builds that.
    fn write_game(&self) -> Result {
        let Contender { module, pipeline, .. } = self.contender;
        let pipelines: String = (0..SHADERS)
            .map(|number| format!("{{ use shaders::material{number} as m; {pipeline}; }}\n"))
            .collect();
        let signature = "fn pipelines(device: &wgpu::Device, format: wgpu::TextureFormat)";
        fs::write(
            self.folder.join("src/main.rs"),
            format!("{module}\n{GAME}\n{signature} {{\n{pipelines}}}"),
        )?;
        self.build_game()
    }

    fn build_game(&self) -> Result {
        self.cargo(&["build", "--features", "game"])
    }
}

/// The figure of each package, in turn.
fn each(packages: &[Package; 3], measure: impl Fn(&Package) -> Result<f64>) -> Result<[f64; 3]> {
    Ok([measure(&packages[0])?, measure(&packages[1])?, measure(&packages[2])?])
}

fn against_both(work: &str, [ours, bindgen, to_wgpu]: [f64; 3], times_as_fast: f64) {
    compare(work, ours, (BINDGEN.name, bindgen), Goal::TimesAsFast(times_as_fast));
    compare(work, ours, (TO_WGPU.name, to_wgpu), Goal::TimesAsFast(times_as_fast));
}

pub fn peers() -> Result {
    let packages = [Package::new(&OURS)?, Package::new(&BINDGEN)?, Package::new(&TO_WGPU)?];
    let [ours, bindgen, to_wgpu] = each(&packages, Package::build_dependencies)?;
    let plain = Package::new(&OURS_PLAIN)?.build_dependencies()?;
    for (features, cpu) in [("default features", ours), ("no features", plain)] {
        let work = format!("CPU of the first build of the build dependencies, {features}");
        compare(&work, cpu, (BINDGEN.name, bindgen), Goal::TimesTheTime(1.0));
    }
    println!("| the same | | {}: {} | | |", TO_WGPU.name, measure::show(to_wgpu));

    against_both("`build.rs`, cold, 200", each(&packages, Package::cold_script)?, 1.0);
    let edited = medians(ROUNDS, |round| {
        each(&packages, |package| {
            package.write_shader(0, round + 1).and_then(|()| package.run_script())
        })
    })?;
    against_both("`build.rs`, one edit among 200", edited, 10.0);

    packages.iter().try_for_each(Package::write_game)?;
    let rebuilt = medians(ROUNDS, |round| {
        each(&packages, |package| {
            package.write_shader(0, ROUNDS + round + 1)?;
            time(|| package.build_game())
        })
    })?;
    against_both("`cargo build` after an edit to a body", rebuilt, 1.0);
    Ok(())
}
