//! Reading the value of each key that can be set for a shader.

use shader_runtime::{Stage, Target};
use toml::de::DeValue;

use super::files::FileConfig;
use super::node::Node;
use super::setting::Setting;
use crate::model::browser::Browser;
use crate::model::problem::Problem;
use crate::model::settings::{Defines, Optimize};
use crate::model::shader::Language;

pub const PACKAGE_KEYS: &[&str] = &[
    "dir",
    "include",
    "packages",
    "exclude",
    "derives",
    "files",
    "library",
    "library-module",
    "shader",
];
const SHADER_KEYS: &[&str] = &[
    "targets",
    "defines",
    "variants",
    "skip-variants",
    "only-variants",
    "run-time-variants",
    "entry-points",
    "notes",
    "bounds-checks",
    "zero-workgroup-memory",
    "flip-y",
    "argument-buffers",
    "hardware",
    "browsers",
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
    "profile",
    "target",
];
const HARDWARE_KEYS: &[&str] = &["shader-model", "metal", "glsl-es", "spirv", "features"];

pub fn read_shader_key(node: &Node) -> Result<Vec<Setting>, Problem> {
    let each_entry = |read: fn(&Node) -> Result<Setting, Problem>| {
        node.entries()?.iter().map(|entry| entry.checked(read(entry)?)).collect()
    };
    let words = || node.list(|item| Ok(item.text()?.to_owned()));
    let setting = match node.key {
        "targets" => {
            Setting::Targets(node.list(|item| item.one_of("target", Target::ALL, Target::name))?)
        }
        "browsers" => {
            Setting::Browsers(node.list(|item| item.one_of("API", Browser::ALL, Browser::name))?)
        }
        "only-variants" => Setting::OnlyVariants(node.list(read_combination)?),
        "run-time-variants" => Setting::RunTimeVariants(words()?),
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
            return node.list(|item| item.checked(Setting::SkipVariant(read_combination(item)?)));
        }
        "notes" => return read_notes(node, ""),
        _ => return Err(node.unknown("key", &[PACKAGE_KEYS, SHADER_KEYS].concat())),
    };
    Ok(vec![node.checked(setting)?])
}

fn read_combination(node: &Node) -> Result<Defines, Problem> {
    let mut defines = Defines::new();
    for entry in node.entries()? {
        defines.insert(entry.key.to_owned(), entry.value()?);
    }
    Ok(defines)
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

/// One entry of `files`.
pub fn read_file_keys(node: &Node) -> Result<FileConfig, Problem> {
    let mut file = FileConfig::default();
    for entry in node.entries()? {
        match entry.key {
            "language" => file.language(entry.one_of("language", Language::ALL, Language::name)?),
            "stage" => file.stage(entry.one_of("stage", Stage::ALL, Stage::name)?),
            "entry-point" => file.entry_point(entry.text()?),
            _ => return Err(entry.unknown("key", &["language", "stage", "entry-point"])),
        };
    }
    Ok(file)
}
