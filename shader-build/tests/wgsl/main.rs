//! WGSL and WESL sources, and what reflection adds in every language.

mod corpus;
mod defines;
mod errors;
mod imports;
mod limits;
mod notes;
mod stages;
mod standard;
mod text;
mod variants;

use shader_build::model::{Interface, Resource};
use test_kit::{Built, Project, Target};

/// An entry point for a shader whose declarations are what a test is about.
const MAIN: &str = "@compute @workgroup_size(1) fn main() {}";

/// The shader `a` and the files beside it, which are named from `shaders/`.
fn project(source: &str, others: &[(&str, &str)]) -> Project {
    let project = Project::new().file("shaders/a.wgsl", source);
    others
        .iter()
        .fold(project, |project, (name, text)| project.file(&format!("shaders/{name}"), text))
}

fn build(source: &str) -> Built {
    project(source, &[]).build()
}

#[track_caller]
fn interface(built: Built) -> Interface {
    built.assert_ok().shader("a").interface.clone()
}

#[track_caller]
fn linked(built: Built) -> String {
    built.assert_ok().artifact("a", Target::Wgsl).text()
}

#[track_caller]
fn resource<'a>(interface: &'a Interface, name: &str) -> &'a Resource {
    interface.resources.iter().find(|resource| resource.declaration.name == name).unwrap()
}

fn resource_names(interface: &Interface) -> Vec<&str> {
    interface.resources.iter().map(|resource| resource.declaration.name.as_str()).collect()
}

/// The build has one error, and it shows each of `pieces`.
#[track_caller]
fn assert_error(built: &Built, pieces: &[&str]) {
    let shown = built.error().to_string();
    for piece in pieces {
        assert!(shown.contains(piece), "`{piece}` is not in:\n{shown}");
    }
}
