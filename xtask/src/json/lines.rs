//! The lines of `--message-format json`.

use std::path::Path;

use serde::Serialize;
use shader_build::model::Shader;
use shader_build::session::{Counts, Report};
use shader_build::{Diagnostic, Level};

use super::{Object, list, manifest, object, push_line, values};

/// A line for each artifact of each variant. One that an earlier variant has too is `cached`.
pub fn push_artifacts(text: &mut Vec<u8>, package: Option<&str>, report: &Report, out_dir: &Path) {
    let Some(shader) = report.shader().filter(|_| report.has_artifacts()) else { return };
    let mut compiled = report.compiled.clone();
    for variant in &shader.variants {
        for &index in &variant.artifacts {
            let artifact = &shader.artifacts[index];
            let path =
                artifact.path.split('/').fold(out_dir.to_owned(), |path, part| path.join(part));
            let line = object! {
                "reason": "artifact",
                "package": package,
                "shader": &shader.name,
                "variant": values(&variant.values),
                "target": artifact.target,
                "entry_points": list(&artifact.usage.entry_points, manifest::entry_point),
                "features": &artifact.usage.features,
                "path": path.to_string_lossy(),
                "cached": !compiled.get_mut(index).is_some_and(std::mem::take),
            };
            push_line(text, &line);
        }
    }
}

pub fn diagnostic<'a>(package: Option<&'a str>, diagnostic: &'a Diagnostic) -> impl Serialize {
    object! {
        "reason": "diagnostic",
        "package": package,
        "level": if diagnostic.level == Level::Error { "error" } else { "warning" },
        "shader": &diagnostic.shader,
        "target": diagnostic.target,
        "file": diagnostic.file.as_ref().map(|file| file.to_string_lossy()),
        "line": diagnostic.line,
        "column": diagnostic.column,
        "message": &diagnostic.message,
        "rendered": format!("{diagnostic}\n"),
    }
}

pub fn explanation<'a>(package: Option<&'a str>, shader: &'a str, why: &'a str) -> impl Serialize {
    object! { "reason": "explain", "package": package, "shader": shader, "message": why }
}

pub fn reflection<'a>(package: Option<&'a str>, shader: &'a Shader) -> impl Serialize {
    Object(("reason", "reflect", manifest::shader(package, shader, false).0))
}

pub fn serving(url: &str) -> impl Serialize {
    object! { "reason": "serving", "url": url }
}

pub fn finished(success: bool, Counts { compiled, cached, failed, .. }: Counts) -> impl Serialize {
    object! { "reason": "finished", "success": success, "compiled": compiled, "cached": cached, "failed": failed }
}
