//! Reading a table of settings, with the scopes inside it.

use std::path::Path;

use shader_runtime::Target;
use toml::de::DeTable;

use super::files::FileRule;
use super::keys::{PACKAGE_KEYS, read_file_keys, read_shader_key};
use super::node::Node;
use super::rules::Rule;
use super::scope::{Authority, Scope, not_for_one_target};
use super::setting::Setting;
use super::{Selection, Table, values};
use crate::model::problem::Problem;
use crate::sort::Sort;

/// The keys of the scopes that can stand in any other, from the weakest.
const SCOPES: [&str; 4] = ["platform", "features", "profile", "target"];

/// Whose table is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Package,
    Workspace,
    /// A `shaders.toml`, which is all one table.
    File,
}

impl Owner {
    /// The keys that lead to the table, each with a dot after it.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Package => "package.metadata.shaders.",
            Self::Workspace => "workspace.metadata.shaders.",
            Self::File => "",
        }
    }
}

/// Checks the whole table, and keeps the parts that are for `selection`. The file is in `folder`.
pub fn read(
    Node { value: whole, file, .. }: &Node,
    text: &str,
    folder: &Path,
    owner: Owner,
    selection: &Selection,
) -> Result<Table, Vec<Problem>> {
    let mut reader = TableReader {
        owner,
        folder,
        selection,
        known_features: whole.get_ref().as_table().map(feature_names).unwrap_or_default(),
        named_features: Vec::new(),
        table: Table::default(),
        problems: Vec::new(),
    };
    reader.table.has_wgpu = reader.known_features.contains(&"wgpu");
    reader.table.has_webgl = text.contains("webgl\"") || text.contains("webgl'");
    let mut keys = owner.prefix().split_terminator('.');
    if let Some(value) = keys.try_fold(*whole, |table, key| table.get_ref().get(key)) {
        let node = Node { key: "shaders", key_span: value.span(), value, file };
        let authority =
            if owner == Owner::Workspace { Authority::Workspace } else { Authority::Table };
        let read =
            reader.read_scope(&node, &Scope { authority, ..Scope::default() }, owner.prefix());
        reader.problems.extend(read.err());
    }
    // With no cargo, a feature is whatever the file has a table for.
    let mut asked = selection.features.iter().filter(|_| owner == Owner::File);
    if let Some(name) = asked.find(|name| !reader.named_features.contains(name)) {
        let problem = Problem::new(format!("{} has no table `features.{name}`", file.relative));
        reader
            .problems
            .push(problem.suggest(name, reader.named_features.iter().map(String::as_str)));
    }
    if reader.problems.is_empty() { Ok(reader.table) } else { Err(reader.problems) }
}

/// The package's features, and its dependencies, since an optional one is a feature too.
fn feature_names<'a>(document: &'a DeTable) -> Vec<&'a str> {
    let platforms = document.get("target").and_then(|targets| targets.get_ref().as_table());
    let by_platform = platforms.into_iter().flat_map(|all| all.values());
    [document.get("features"), document.get("dependencies")]
        .into_iter()
        .chain(by_platform.map(|platform| platform.get_ref().get("dependencies")))
        .filter_map(|table| table?.get_ref().as_table())
        .flat_map(|table| table.keys().map(|key| key.get_ref().as_ref()))
        .collect()
}

struct TableReader<'a> {
    owner: Owner,
    folder: &'a Path,
    selection: &'a Selection,
    known_features: Vec<&'a str>,
    named_features: Vec<String>,
    table: Table,
    problems: Vec<Problem>,
}

impl TableReader<'_> {
    /// `path` is the keys that lead to `node`, each with a dot after it.
    fn read_scope(&mut self, node: &Node, scope: &Scope, path: &str) -> Result<(), Problem> {
        let mut settings = Vec::new();
        let mut entries = node.entries()?;
        // An inner table's `dir` must come after the outer one that it replaces.
        entries.order_by_key(|entry| SCOPES.iter().position(|key| *key == entry.key));
        for entry in entries {
            let read = match entry.key {
                key if SCOPES.contains(&key) => self.read_inner_scopes(&entry, scope, path),
                "shader" if scope.shaders.is_none() => self.read_inner_scopes(&entry, scope, path),
                "include" if scope.target.is_some() => {
                    self.read_own_include(&entry).map(|it| settings.extend(it))
                }
                key if PACKAGE_KEYS.contains(&key) => self.read_package_key(&entry, scope),
                _ => read_shader_key(&entry).and_then(|found| {
                    let admitted = found.iter().try_for_each(|setting| scope.admit(setting));
                    settings.extend(found);
                    admitted.map_err(|problem| problem.at(entry.key_place()))
                }),
            };
            self.problems.extend(read.err());
        }
        if !scope.is_idle {
            let title = format!("[{}]", path.trim_end_matches('.'));
            self.table.rules.push(Rule { scope: scope.clone(), title, settings });
        }
        Ok(())
    }

    fn read_inner_scopes(&mut self, node: &Node, outer: &Scope, path: &str) -> Result<(), Problem> {
        for entry in node.entries()? {
            let (name, mut scope) = (entry.key, outer.clone());
            let blame = |problem: Problem| problem.at(entry.key_place());
            match node.key {
                "platform" => {
                    if name != self.selection.platform && !Selection::PLATFORMS.contains(&name) {
                        return Err(entry.unknown("platform", Selection::PLATFORMS));
                    }
                    scope.by_platform = true;
                    scope.is_idle |= name != self.selection.platform;
                }
                "features" => {
                    // The workspace's table may name a feature that only other members have.
                    if self.owner == Owner::Package && !self.known_features.contains(&name) {
                        return Err(entry.unknown("cargo feature", &self.known_features));
                    }
                    self.named_features.push(name.to_owned());
                    scope.by_feature = true;
                    scope.is_idle |= self.selection.features.iter().all(|feature| feature != name);
                }
                "profile" => scope.enter_profile(name, self.selection).map_err(blame)?,
                "target" => {
                    let names: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
                    let target =
                        Target::from_name(name).ok_or_else(|| entry.unknown("target", &names))?;
                    scope.enter_target(target).map_err(blame)?;
                }
                _ => {
                    values::glob(name).map_err(blame)?;
                    scope.shaders = Some(name.to_owned());
                }
            }
            let quoted = if node.key == "shader" { format!("{name:?}") } else { name.to_owned() };
            self.read_scope(&entry, &scope, &format!("{path}{}.{quoted}.", node.key))?;
        }
        Ok(())
    }

    /// One target's `include` is the same as `-I` among the arguments of its compilers.
    fn read_own_include(&self, node: &Node) -> Result<[Setting; 3], Problem> {
        let words =
            node.list(|item| Ok(format!("-I{}", self.folder.join(item.text()?).display())))?;
        Ok([Setting::DxcArgs, Setting::GlslangArgs, Setting::SlangcArgs]
            .map(|it| it(words.clone())))
    }

    fn read_package_key(&mut self, node: &Node, scope: &Scope) -> Result<(), Problem> {
        if scope.shaders.is_some() {
            let problem = Problem::new(format!("`{}` cannot be set for one shader", node.key));
            return Err(problem.at(node.key_place()).help("move it out of `shader`"));
        } else if scope.target.is_some() {
            return Err(not_for_one_target(node.key).at(node.key_place()));
        }
        let is_conditional =
            scope.by_feature || scope.by_platform || scope.profile > 0 || scope.is_idle;
        if node.key.starts_with("library")
            && (self.owner != Owner::Package || (node.key == "library" && is_conditional))
        {
            let message =
                format!("`{}` belongs directly under [package.metadata.shaders]", node.key);
            return Err(Problem::new(message).at(node.key_place()));
        }
        let mut unused = Table::default();
        let table = if scope.is_idle { &mut unused } else { &mut self.table };
        match node.key {
            "dir" => table.dir = Some(node.text()?.into()),
            "include" => table.include.extend(node.list(|item| Ok(item.text()?.into()))?),
            "exclude" => table.exclude.extend(node.list(|item| item.checked_text(values::glob))?),
            "derives" => {
                table.derives.extend(node.list(|item| item.checked_text(values::check_derive))?)
            }
            // `Crate` reads it, since the command line must know before it has any settings.
            "library" => _ = node.switch()?,
            "library-module" => {
                table.library_module = Some(match node.switch() {
                    Ok(false) => None,
                    _ => Some(node.checked_text(values::check_module)?),
                })
            }
            "files" => {
                for entry in node.entries()? {
                    let rule = FileRule::new(entry.key, scope.clone(), read_file_keys(&entry)?);
                    table.files.push(rule.map_err(|problem| problem.at(entry.key_place()))?);
                }
            }
            _ => {
                for entry in node.entries()? {
                    values::check_package_name(entry.key)
                        .map_err(|problem| problem.at(entry.key_place()))?;
                    table.packages.push((entry.key.to_owned(), entry.text()?.into()));
                }
            }
        }
        Ok(())
    }
}
