//! Which cargo features of shader-build a package needs. Each one that is off shortens its first build.

use std::collections::BTreeSet;
use std::path::Path;

use shader_build::Target;
use shader_build::session::plumbing::{classify, feature_to_read, feature_to_write, is_header};
use toml_edit::Item;
use walkdir::WalkDir;

/// `tables` are the package's settings and its workspace's, and `dir` is its folder of shaders.
pub fn needed(tables: &[&Item], dir: &Path) -> BTreeSet<&'static str> {
    let files = WalkDir::new(dir).follow_links(true).into_iter().flatten();
    let mut features: BTreeSet<_> =
        files.filter_map(|file| feature_to_read(classify(file.file_name().to_str()?)?.1)).collect();
    // A library's headers are read for their types.
    let is_library =
        tables.iter().any(|it| it.get("library").and_then(Item::as_bool) == Some(true));
    let mut files = WalkDir::new(dir).follow_links(true).into_iter().flatten();
    if is_library && files.any(|file| file.file_name().to_str().is_some_and(is_header)) {
        features.insert("spirv-in");
    }
    tables.iter().for_each(|table| add_named(table, &mut features));
    if features.contains("spirv-in") && tables.iter().all(|it| it.get("targets").is_none()) {
        // That is the default target of every language but WGSL.
        features.extend(feature_to_write(Target::Spirv));
    }
    features
}

/// Every scope counts, since the manifest has one list of features for all platforms and profiles.
fn add_named(table: &Item, features: &mut BTreeSet<&'static str>) {
    for (key, item) in table.as_table_like().into_iter().flat_map(|table| table.iter()) {
        match (key, item.as_array(), item.as_str()) {
            ("targets", Some(names), _) => {
                let targets = names.iter().filter_map(|name| Target::from_name(name.as_str()?));
                features.extend(targets.filter_map(feature_to_write));
            }
            ("language", _, Some(name)) if name != "wgsl" => _ = features.insert("spirv-in"),
            _ => add_named(item, features),
        }
    }
}
