//! `build.rs` against wgsl_bindgen, wgsl_to_wgpu and our first release, each as its manual sets it up.
//!
//! Each gets a package of its own under `target/bench`, with the same plain shaders, and
//! makes Rust bindings and WGSL of them. Cargo fetches what the packages need.

use std::fs;
use std::path::{Path, PathBuf};

use crate::measure::{self, Goal, compare, medians, time};
use crate::{Result, generate, release, scratch};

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
    /// The end of the manifest. With none, `cargo shader init` sets the package up. Here and below,
    /// `ROOT` is the folder of our source.
    build_dependency: Option<&'static str>,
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
    build_dependency: None,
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

/// As that release's `init` wrote it.
const RELEASE: Contender = Contender {
    name: release::NAME,
    build_dependency: Some(
        "shader-build.path = 'ROOT/shader-build'\n[package.metadata.shaders]\ntargets = ['wgsl']\n\
         [profile.dev.package.naga]\nopt-level = 3",
    ),
    ..OURS
};

const BINDGEN: Contender = Contender {
    name: "wgsl_bindgen",
    build_dependency: Some(r#"wgsl_bindgen = "=0.23.3""#),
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
    build_dependency: Some(r#"wgsl_to_wgpu = "=0.19.0""#),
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
    fn new(contender: &'static Contender, root: &Path) -> Result<Self> {
        let folder = release::empty_folder(&contender.name.replace(' ', "-"))?;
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
            contender.build_dependency.unwrap_or_default()
        );
        let manifest = manifest.replace("WGPU", WGPU).replace("ROOT", &root.display().to_string());
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("src/main.rs"), "fn main() {}")?;
        let package = Self { contender, folder };
        package.write_shader(0, 0)?;
        if contender.build_dependency.is_none() {
            measure::run(scratch::cargo_shader()?.arg("init").current_dir(&package.folder))?;
        }
        fs::write(package.folder.join("build.rs"), "fn main() {}")?;
        package.cargo(&["fetch"])?;
        Ok(package)
    }

    fn cargo(&self, arguments: &[&str]) -> Result {
        let mut command = release::cargo(&self.folder);
        command.args(arguments).env("CARGO_BUILD_JOBS", scratch::THREADS.to_string());
        command.env("CARGO_TARGET_DIR", self.folder.join("target"));
        measure::run(command.env("SHADER_CACHE_DIR", self.folder.join("cache"))).map(drop)
    }

    /// The CPU time of the first build.
    fn build_dependencies(&self) -> Result<f64> {
        measure::cpu(|| self.cargo(&["build"]))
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
fn each(packages: &[Package; 4], measure: impl Fn(&Package) -> Result<f64>) -> Result<[f64; 4]> {
    let [ours, release, bindgen, to_wgpu] = packages.each_ref().map(measure);
    Ok([ours?, release?, bindgen?, to_wgpu?])
}

/// The goals are against the release, wgsl_bindgen and wgsl_to_wgpu.
fn against_all(work: &str, [ours, others @ ..]: [f64; 4], goals: [Goal; 3]) {
    let baselines = [RELEASE.name, BINDGEN.name, TO_WGPU.name].into_iter().zip(others);
    baselines.zip(goals).for_each(|(baseline, goal)| compare(work, ours, baseline, goal));
}

pub fn peers() -> Result {
    use Goal::{TimesAsFast, TimesTheTime};
    let root = &release::checkout().canonicalize()?;
    let packages = [
        Package::new(&OURS, root)?,
        Package::new(&RELEASE, &release::unpack("peers")?)?,
        Package::new(&BINDGEN, root)?,
        Package::new(&TO_WGPU, root)?,
    ];
    let first = each(&packages, Package::build_dependencies)?;
    let goals = [1.0, 1.0, 1.5].map(TimesTheTime);
    against_all("CPU of the first build of the build dependencies", first, goals);

    let cold = each(&packages, Package::cold_script)?;
    against_all("`build.rs`, cold, 200", cold, [1.0; 3].map(TimesAsFast));
    let edited = medians(ROUNDS, |round| {
        each(&packages, |package| {
            package.write_shader(0, round + 1).and_then(|()| package.run_script())
        })
    })?;
    against_all("`build.rs`, one edit among 200", edited, [1.0, 10.0, 10.0].map(TimesAsFast));

    packages.iter().try_for_each(Package::write_game)?;
    let rebuilt = medians(ROUNDS, |round| {
        each(&packages, |package| {
            package.write_shader(0, ROUNDS + round + 1)?;
            time(|| package.build_game())
        })
    })?;
    against_all(
        "`cargo build` after an edit to a body",
        rebuilt,
        [0.5, 1.0, 1.0].map(TimesTheTime),
    );
    Ok(())
}
