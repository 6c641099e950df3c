//! Reading `[package.metadata.shaders]` and `[workspace.metadata.shaders]`.

use shader_runtime::{Stage, Target};
use toml::de::{DeTable, DeValue};

use super::node::Node;
use super::rules::{Authority, Rule};
use super::setting::Setting;
use super::{Selection, Table, values};
use crate::model::problem::Problem;
use crate::model::settings::Optimize;
use crate::model::source::SourcePath;

const PACKAGE_KEYS: &[&str] = &["dir", "include", "packages", "exclude", "derives", "shader"];
const SHADER_KEYS: &[&str] = &[
    "targets",
    "defines",
    "variants",
    "skip-variants",
    "entry-points",
    "notes",
    "bounds-checks",
    "zero-workgroup-memory",
    "flip-y",
    "argument-buffers",
    "hardware",
    "debug-info",
    "optimize",
    "dxc-args",
    "glslang-args",
    "slangc-args",
    "register-shifts",
    "shader-model",
    "vulkan-version",
    "hlsl-version",
    "enable-16bit-types",
    "platform",
    "features",
];
const HARDWARE_KEYS: &[&str] = &["shader-model", "metal", "glsl-es", "spirv", "features"];

/// Whose table is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Package,
    Workspace,
}

impl Owner {
    fn key(self) -> &'static str {
        match self {
            Self::Package => "package",
            Self::Workspace => "workspace",
        }
    }
}

/// Checks the whole table, and keeps the parts that are for `selection`.
pub fn read(
    text: &str,
    file: &SourcePath,
    owner: Owner,
    selection: &Selection,
) -> Result<Table, Vec<Problem>> {
    let document = DeTable::parse(text).map_err(|error| {
        Problem::new(error.message()).at(file.at(error.span().unwrap_or_default()))
    })?;
    let document = document.get_ref();
    let mut reader = TableReader {
        owner,
        selection,
        known_features: feature_names(document),
        table: Table::default(),
        problems: Vec::new(),
    };
    let metadata = document.get(owner.key()).and_then(|table| table.get_ref().get("metadata"));
    if let Some(value) = metadata.and_then(|metadata| metadata.get_ref().get("shaders")) {
        let node = Node { key: "shaders", key_span: value.span(), value, file };
        let path = format!("{}.metadata.shaders", owner.key());
        let scope = Scope { path, applies: true, ..Scope::default() };
        if let Err(problem) = reader.read_scope(&node, &scope) {
            reader.problems.push(problem);
        }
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

#[derive(Clone, Default)]
struct Scope {
    path: String,
    shaders: Option<String>,
    by_platform: bool,
    by_feature: bool,
    applies: bool,
}

struct TableReader<'a> {
    owner: Owner,
    selection: &'a Selection,
    known_features: Vec<&'a str>,
    table: Table,
    problems: Vec<Problem>,
}

impl TableReader<'_> {
    fn read_scope(&mut self, node: &Node, scope: &Scope) -> Result<(), Problem> {
        let mut settings = Vec::new();
        let mut entries = node.entries()?;
        // An inner table's `dir` must come after the outer one that it replaces.
        entries
            .sort_by_key(|entry| ["platform", "features"].iter().position(|key| *key == entry.key));
        for entry in entries {
            let read = match entry.key {
                "platform" | "features" => self.read_inner_scopes(&entry, scope),
                "shader" if scope.shaders.is_none() => self.read_inner_scopes(&entry, scope),
                key if PACKAGE_KEYS.contains(&key) => self.read_package_key(&entry, scope),
                _ => read_shader_key(&entry).map(|found| settings.extend(found)),
            };
            self.problems.extend(read.err());
        }
        let authority = match (scope.by_platform, scope.by_feature) {
            (false, false) => Authority::Table,
            (true, false) => Authority::Platform,
            (false, true) => Authority::Feature,
            (true, true) => Authority::PlatformAndFeature,
        };
        if scope.applies {
            let (shaders, title) = (scope.shaders.clone(), format!("[{}]", scope.path));
            let is_default = self.owner == Owner::Workspace;
            self.table.rules.push(Rule { shaders, authority, is_default, title, settings });
        }
        Ok(())
    }

    fn read_inner_scopes(&mut self, node: &Node, outer: &Scope) -> Result<(), Problem> {
        for entry in node.entries()? {
            let name = entry.key;
            let mut scope = outer.clone();
            let quoted = if node.key == "shader" { format!("{name:?}") } else { name.to_owned() };
            scope.path = format!("{}.{}.{quoted}", outer.path, node.key);
            match node.key {
                "platform" => {
                    if name != self.selection.platform && !Selection::PLATFORMS.contains(&name) {
                        return Err(entry.unknown("platform", Selection::PLATFORMS));
                    }
                    scope.by_platform = true;
                    scope.applies &= name == self.selection.platform;
                }
                "features" => {
                    // The workspace's table may name a feature that only other members have.
                    if self.owner == Owner::Package && !self.known_features.contains(&name) {
                        return Err(entry.unknown("cargo feature", &self.known_features));
                    }
                    scope.by_feature = true;
                    scope.applies &= self.selection.features.iter().any(|feature| feature == name);
                }
                _ => {
                    values::glob(name).map_err(|problem| problem.at(entry.key_place()))?;
                    scope.shaders = Some(name.to_owned());
                }
            }
            self.read_scope(&entry, &scope)?;
        }
        Ok(())
    }

    fn read_package_key(&mut self, node: &Node, scope: &Scope) -> Result<(), Problem> {
        if scope.shaders.is_some() {
            let problem = Problem::new(format!("`{}` cannot be set for one shader", node.key));
            let help = format!("move it to [{}.metadata.shaders]", self.owner.key());
            return Err(problem.at(node.key_place()).help(help));
        }
        let mut unused = Table::default();
        let table = if scope.applies { &mut self.table } else { &mut unused };
        match node.key {
            "dir" => table.dir = Some(node.text()?.into()),
            "include" => table.include.extend(node.list(|item| Ok(item.text()?.into()))?),
            "exclude" => table.exclude.extend(node.list(|item| item.checked_text(values::glob))?),
            "derives" => {
                table.derives.extend(node.list(|item| item.checked_text(values::check_derive))?)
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

fn read_shader_key(node: &Node) -> Result<Vec<Setting>, Problem> {
    let each_entry = |read: fn(&Node) -> Result<Setting, Problem>| {
        node.entries()?.iter().map(|entry| entry.checked(read(entry)?)).collect()
    };
    let words = || node.list(|item| Ok(item.text()?.to_owned()));
    let setting = match node.key {
        "targets" => {
            Setting::Targets(node.list(|item| item.one_of("target", Target::ALL, Target::name))?)
        }
        "bounds-checks" => Setting::BoundsChecks(node.switch()?),
        "zero-workgroup-memory" => Setting::ZeroWorkgroupMemory(node.switch()?),
        "flip-y" => Setting::FlipY(node.switch()?),
        "argument-buffers" => Setting::ArgumentBuffers(node.switch()?),
        "debug-info" => Setting::DebugInfo(node.switch()?),
        "optimize" => Setting::Optimize(node.one_of("goal", Optimize::ALL, Optimize::name)?),
        "dxc-args" => Setting::DxcArgs(words()?),
        "glslang-args" => Setting::GlslangArgs(words()?),
        "slangc-args" => Setting::SlangcArgs(words()?),
        "register-shifts" => Setting::RegisterShifts(read_register_shifts(node)?),
        "shader-model" => Setting::LowestShaderModel(node.version()?),
        "vulkan-version" => Setting::VulkanVersion(node.version()?),
        "hlsl-version" => Setting::HlslVersion(node.number()?),
        "enable-16bit-types" => Setting::Enable16BitTypes(node.switch()?),
        "defines" => {
            return each_entry(|entry| Ok(Setting::Define(entry.key.into(), entry.value()?)));
        }
        "variants" => {
            return each_entry(|entry| {
                Ok(Setting::Axis(entry.key.into(), entry.list(Node::value)?))
            });
        }
        "hardware" => return each_entry(read_hardware_key),
        "entry-points" => {
            return each_entry(|entry| {
                Ok(Setting::EntryPoint(
                    entry.key.into(),
                    entry.one_of("stage", Stage::ALL, Stage::name)?,
                ))
            });
        }
        "skip-variants" => {
            return node.list(|item| {
                let entries = item.entries()?;
                let values = entries.iter().map(|entry| Ok((entry.key.to_owned(), entry.value()?)));
                item.checked(Setting::SkipVariant(values.collect::<Result<_, Problem>>()?))
            });
        }
        "notes" => return read_notes(node, ""),
        _ => return Err(node.unknown("key", &[PACKAGE_KEYS, SHADER_KEYS].concat())),
    };
    Ok(vec![node.checked(setting)?])
}

fn read_register_shifts(node: &Node) -> Result<[u32; 4], Problem> {
    const LETTERS: [&str; 4] = ["b", "t", "s", "u"];
    let mut shifts = [0; 4];
    for entry in node.entries()? {
        let index = LETTERS.iter().position(|letter| *letter == entry.key);
        shifts[index.ok_or_else(|| entry.unknown("kind of register", &LETTERS))?] =
            entry.number()?;
    }
    Ok(shifts)
}

fn read_hardware_key(node: &Node) -> Result<Setting, Problem> {
    Ok(match node.key {
        "shader-model" => Setting::ShaderModel(node.version()?),
        "metal" => Setting::Metal(node.version()?),
        "glsl-es" => Setting::GlslEs(node.version()?),
        "spirv" => Setting::Spirv(node.version()?),
        "features" => Setting::Features(node.list(|item| Ok(item.text()?.to_owned()))?),
        _ => return Err(node.unknown("key", HARDWARE_KEYS)),
    })
}

/// Without quotes, TOML reads `Vertex.color` as a table in a table.
fn read_notes(node: &Node, prefix: &str) -> Result<Vec<Setting>, Problem> {
    let mut notes = Vec::new();
    for entry in node.entries()? {
        let name = format!("{prefix}{}", entry.key);
        let note = |item: &Node| Ok(Setting::Note(name.clone(), item.text()?.to_owned()));
        match entry.value.get_ref() {
            DeValue::Table(_) => notes.extend(read_notes(&entry, &format!("{name}."))?),
            DeValue::Array(_) => notes.extend(entry.list(note)?),
            _ => notes.push(note(&entry)?),
        }
    }
    Ok(notes)
}
