//! A package with one shader, the daemon's part played in this process, and games to watch it.

use std::path::PathBuf;
use std::sync::Once;

use shader_build::model::Shader;
use shader_build::session::plumbing::Publisher;
use shader_runtime::reload::published::{Folder, Record};
use shader_runtime::reload::{Origin, Watcher};
use shader_runtime::{Interface, InterfaceParts, Target};
use test_kit::Project;

pub const LIT: &str = "
const TINT = 0.25;
struct Material { color: vec4f, roughness: f32, gloss: f32 }
@group(0) @binding(0) var<uniform> material: Material;
@group(0) @binding(1) var albedo: texture_2d<f32>;
@group(0) @binding(2) var<storage> weights: array<f32>;
struct Between { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn vs(@location(0) corner: vec2f) -> Between {
    return Between(vec4f(corner, 0.0, 1.0), corner);
}
@fragment fn fs(in: Between) -> @location(0) vec4f { return material.color * TINT * 1.5; }
@compute @workgroup_size(8) fn cs() {}
";

/// Puts each scratch package's published folder inside that package. Every test starts with it.
fn publish_inside_packages() {
    static SET: Once = Once::new();
    // SAFETY: every other test waits here, or has yet to come here, before it does anything.
    SET.call_once(|| unsafe { std::env::set_var("SHADER_RELOAD_DIR", "published") });
}

pub struct Session {
    pub project: Project,
    /// What the game was built with.
    pub built: Vec<Shader>,
    origin: Origin,
}

impl Session {
    pub fn new(settings: &str) -> Self {
        publish_inside_packages();
        let project = Project::new().settings(settings);
        let package = project.path("").to_str().unwrap().to_owned().leak();
        let origin = Origin { package, package_name: "game", shader: "lit", facts: "" };
        let mut session = Self { project, built: Vec::new(), origin };
        // The bindings would embed the same facts as are published.
        let mut daemon = session.daemon();
        session.built = session.save(&mut daemon, LIT);
        let record = Record::decode(&std::fs::read(session.file("shader")).unwrap()).unwrap();
        session.origin.facts = record.facts.leak();
        session
    }

    pub fn daemon(&self) -> Publisher {
        Publisher::open(&self.project.path("")).unwrap().expect("no other daemon runs")
    }

    pub fn game(&self, target: Target) -> Watcher {
        let parts = InterfaceParts {
            name: "lit",
            origin: self.origin,
            entry_points: &[],
            groups: &[],
            immediates: &[],
            overrides: &[],
            wgpu_features: &[],
            usages: &[],
        };
        Watcher::new(target, &[&Interface::new(parts)])
    }

    /// One round of the daemon.
    pub fn save(&self, daemon: &mut Publisher, source: &str) -> Vec<Shader> {
        let built = self.project.file("shaders/lit.wgsl", source).build();
        let errors: Vec<_> = built.errors().iter().map(ToString::to_string).collect();
        daemon.publish(&built.shaders, &built.out_dir, &|_| true, &errors).unwrap();
        built.shaders
    }

    pub fn folder(&self) -> Folder {
        Folder::of(&self.project.path(""))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.folder().path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// The one published file whose name has this end.
    pub fn file(&self, end: &str) -> PathBuf {
        self.files().into_iter().find(|path| path.to_string_lossy().ends_with(end)).unwrap()
    }
}

/// The text of the one change that `game` must find.
#[track_caller]
pub fn one_change(game: &mut Watcher) -> String {
    let changes = game.poll();
    assert_eq!((changes.len(), game.status().error()), (1, None));
    String::from_utf8_lossy(changes[0].bytes()).into_owned()
}
