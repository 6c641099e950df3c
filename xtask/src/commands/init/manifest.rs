//! The edits to `Cargo.toml`.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::origin::Origin;

/// Paths from the package's folder.
pub struct Layout {
    pub build_script: String,
    pub dir: String,
}

pub fn set_up_package(
    text: &mut String,
    origin: &Origin,
    uses_wgpu: bool,
) -> Result<Layout, String> {
    edit(text, |root| {
        let mut runtime = origin.dependency("shader-runtime");
        if uses_wgpu {
            runtime.insert("features", Array::from_iter(["wgpu-31"]).into());
        }
        for (section, name, dependency) in [
            ("dependencies", "shader-runtime", runtime),
            ("build-dependencies", "shader-build", origin.dependency("shader-build")),
        ] {
            let table = table_at(root, &[section])?;
            let is_it = |(key, item): (&str, &Item)| {
                item.get("package").and_then(Item::as_str).unwrap_or(key) == name
            };
            if !table.iter().any(is_it) {
                let version = dependency.get("version").filter(|_| dependency.len() == 1).cloned();
                table.insert(name, value(version.unwrap_or(dependency.into())));
            }
        }

        let shaders = table_at(root, &["package", "metadata", "shaders"])?;
        if shaders.is_empty() {
            let targets: &[_] =
                if uses_wgpu { &["wgsl"] } else { &["spirv", "msl", "hlsl", "wgsl"] };
            shaders.insert("targets", value(Array::from_iter(targets.iter().copied())));
        }
        let dir = shaders.get("dir").and_then(Item::as_str).unwrap_or("shaders").to_owned();
        let build = root["package"].get("build");
        if build.and_then(Item::as_bool) == Some(false) {
            return Err(
                "the package has `build = false`; remove that, so that it can have a build script"
                    .into(),
            );
        }
        Ok(Layout {
            build_script: build.and_then(Item::as_str).unwrap_or("build.rs").to_owned(),
            dir,
        })
    })
}

/// Only the workspace's root can set a profile.
pub fn optimise_naga(text: &mut String) -> Result<(), String> {
    edit(text, |root| {
        for profile in ["dev", "release"] {
            let naga = table_at(root, &["profile", profile, "package", "naga"])?;
            if naga.get("opt-level").is_some() {
                continue;
            }
            naga.insert("opt-level", value(3));
            let naga = root["profile"][profile]["package"]["naga"].as_table_mut();
            if let Some(naga) = naga.filter(|naga| profile == "dev" && naga.len() == 1) {
                naga.decor_mut().set_prefix("\n# Cargo leaves build dependencies unoptimised, and naga compiles the shaders.\n");
            }
        }
        Ok(())
    })
}

fn edit<T>(
    text: &mut String,
    change: impl FnOnce(&mut Item) -> Result<T, String>,
) -> Result<T, String> {
    let mut document: DocumentMut =
        text.parse().map_err(|error| format!("cannot read Cargo.toml: {error}"))?;
    let before = document.to_string();
    let result = change(document.as_item_mut())?;
    if document.to_string() != before {
        *text = document.to_string();
    }
    Ok(result)
}

/// Makes the tables that are missing. Only the last of those gets a header.
fn table_at<'a>(mut item: &'a mut Item, path: &[&str]) -> Result<&'a mut dyn TableLike, String> {
    let not_a_table = || format!("`{}` in Cargo.toml is not a table", path.join("."));
    for key in path {
        let mut table = Table::new();
        table.set_implicit(true);
        let new = if item.is_inline_table() {
            value(table.into_inline_table())
        } else {
            Item::Table(table)
        };
        item = item.as_table_like_mut().ok_or_else(not_a_table)?.entry(key).or_insert(new);
    }
    item.as_table_like_mut().ok_or_else(not_a_table)
}
