//! The edits to `Cargo.toml`.

use std::path::Path;

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, value};

use super::features;
use super::origin::Origin;

/// Paths from the package's folder.
pub struct Layout {
    pub build_script: String,
    /// None where the manifest gives none.
    pub dir: Option<String>,
    /// Whether the package has just got bindings, or those for one more wgpu.
    pub has_new_bindings: bool,
}

/// `root` is the text of the workspace's own manifest. `is_wgpu_named` says that the user asked for
/// that version.
pub fn set_up_package(
    text: &mut String,
    root: &str,
    origin: &Origin,
    wgpu: Option<u64>,
    is_wgpu_named: bool,
) -> Result<Layout, String> {
    let root: DocumentMut = root.parse().unwrap_or_default();
    let shared = root.get("workspace").and_then(|workspace| workspace.get("dependencies"));
    let keys = ["workspace", "metadata", "shaders", "targets"];
    let shared_targets = keys.iter().try_fold(root.as_item(), |item, key| item.get(key));
    let shared_targets = shared_targets.and_then(Item::as_array);
    let source = |name: &str| match shared.and_then(|shared| shared.get(name)) {
        Some(_) => InlineTable::from_iter([("workspace", true)]),
        None => {
            let mut table = origin.dependency(name);
            if name == "shader-build" {
                table.insert("default-features", false.into());
            }
            table
        }
    };
    edit(text, |root| {
        let (_, has_runtime) = dependency(root, "dependencies", "shader-runtime", &source)?;
        let (_, has_build) = dependency(root, "build-dependencies", "shader-build", &source)?;
        // What a package that is set up lacks, it lacks by choice.
        let is_new = !(has_runtime && has_build);
        let mut has_new_bindings = is_new;
        if let Some(version) = wgpu.filter(|_| is_new || is_wgpu_named) {
            let (runtime, _) = dependency(root, "dependencies", "shader-runtime", &source)?;
            let before = runtime.to_string();
            add_feature(runtime, &format!("wgpu-{version}"));
            has_new_bindings |= runtime.to_string() != before;
        }
        // A member's targets would replace the workspace's, so it gets its own only if wgpu needs that.
        let inherits_targets = shared_targets.is_some_and(|all| {
            let suits_wgpu =
                all.iter().any(|it| matches!(it.as_str(), Some("wgsl" | "spirv-wgpu")));
            suits_wgpu || wgpu.is_none() || !has_new_bindings
        });
        let shaders = table_at(root, &["package", "metadata", "shaders"])?;
        let lacks_targets = shaders.is_empty() || (is_new && !shaders.contains_key("targets"));
        if lacks_targets && !inherits_targets {
            let targets: &[_] =
                if wgpu.is_some() { &["wgsl"] } else { &["spirv", "msl", "hlsl", "wgsl"] };
            shaders.insert("targets", value(Array::from_iter(targets.iter().copied())));
        }
        let dir = shaders.get("dir").and_then(Item::as_str).map(str::to_owned);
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
            has_new_bindings,
        })
    })
}

/// The dependency on `name`, added if need be, and whether it was there already.
fn dependency<'a>(
    root: &'a mut Item,
    section: &str,
    name: &str,
    source: &dyn Fn(&str) -> InlineTable,
) -> Result<(&'a mut Item, bool), String> {
    let table = table_at(root, &[section])?;
    let is_it = |(key, item): &(&str, &Item)| {
        item.get("package").and_then(Item::as_str).unwrap_or(key) == name
    };
    let known = table.iter().find(is_it).map(|(key, _)| key.to_owned());
    let new = source(name);
    let version = new.get("version").filter(|_| new.len() == 1).cloned();
    let entry = table.entry(known.as_deref().unwrap_or(name));
    Ok((entry.or_insert(value(version.unwrap_or(new.into()))), known.is_some()))
}

fn add_feature(dependency: &mut Item, feature: &str) {
    if let Some(version) = dependency.as_value().filter(|it| it.is_str()).cloned() {
        let mut table = InlineTable::from_iter([("version", version.clone().decorated(" ", ""))]);
        *table.decor_mut() = version.decor().clone();
        *dependency = value(table);
    }
    let Some(table) = dependency.as_table_like_mut() else { return };
    let features = table.entry("features").or_insert(value(Array::new())).as_array_mut();
    if let Some(features) = features.filter(|all| all.iter().all(|it| it.as_str() != Some(feature)))
    {
        features.push(feature);
        dependency.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
    }
}

/// Where shader-build has its default features off, adds those that the settings and the shaders in
/// `dir` need.
pub fn turn_on_features(text: &mut String, root: &str, dir: &Path) -> Result<(), String> {
    fn find<'a>(item: &'a Item, path: &[&str]) -> Option<&'a Item> {
        path.iter().try_fold(item, |item, key| item.get(key))
    }
    let workspace: DocumentMut = root.parse().unwrap_or_default();
    let workspace = workspace.as_item();
    edit(text, |root| {
        let tables = [
            find(root, &["package", "metadata", "shaders"]),
            find(workspace, &["workspace", "metadata", "shaders"]),
        ];
        let needed = features::needed(&Vec::from_iter(tables.into_iter().flatten()), dir);
        let (own, _) =
            dependency(root, "build-dependencies", "shader-build", &|_| InlineTable::new())?;
        let shared = find(workspace, &["workspace", "dependencies", "shader-build"]);
        let decisive = if own.get("workspace").is_some() { shared } else { Some(&*own) };
        if decisive.and_then(|it| it.get("default-features")?.as_bool()) == Some(false) {
            needed.into_iter().for_each(|feature| add_feature(own, feature));
        }
        Ok(())
    })
}

pub fn edit<T>(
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
pub fn table_at<'a>(
    mut item: &'a mut Item,
    path: &[&str],
) -> Result<&'a mut dyn TableLike, String> {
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
