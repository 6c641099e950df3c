//! What a setting's value may be, wherever it was written.

use glob::Pattern;

use super::setting::Setting;
use crate::ir::features;
use crate::model::problem::Problem;
use crate::model::settings::{Value, Version};
use crate::tools::Arguments;

/// The value of `-D NAME=TEXT`.
pub fn parse_value(text: &str) -> Value {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    match (text.parse(), text.parse(), number) {
        (Ok(on), ..) => Value::Bool(on),
        (_, Ok(integer), _) => Value::Integer(integer),
        (.., Some(number)) if text.contains(['.', 'e', 'E']) => Value::Float(number),
        _ => Value::Text(text.to_owned()),
    }
}

pub fn parse_version(text: &str) -> Result<Version, Problem> {
    let (major, minor) = text.split_once(['.', '_']).unwrap_or((text, "0"));
    match (major.parse(), minor.parse()) {
        (Ok(major), Ok(minor)) => Ok(Version(major, minor)),
        _ => Err(Problem::new(format!("`{text}` is not a version such as \"6.2\""))),
    }
}

pub fn glob(text: &str) -> Result<Pattern, Problem> {
    Pattern::new(text)
        .map_err(|error| Problem::new(format!("`{text}` is not a glob: {}", error.msg)))
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric())
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

pub fn check_package_name(name: &str) -> Result<(), Problem> {
    if is_identifier(name) && !["package", "super", "self", "constants"].contains(&name) {
        return Ok(());
    }
    Err(Problem::new(format!("`{name}` cannot be the name of a package in an `import`")))
}

pub fn check_function(name: &str) -> Result<(), Problem> {
    match is_identifier(name) {
        true => Ok(()),
        false => Err(Problem::new(format!("{name:?} is not the name of a function"))),
    }
}

pub fn check_derive(path: &str) -> Result<(), Problem> {
    if path.trim_start_matches("::").split("::").all(is_identifier) {
        return Ok(());
    }
    Err(Problem::new(format!("`{path}` is not the path of a derive, such as `serde::Serialize`")))
}

pub fn check_module(path: &str) -> Result<(), Problem> {
    if path.split("::").all(is_identifier) && !path.starts_with("crate::") {
        return Ok(());
    }
    let message = format!("`{path}` is not a module's path from the crate's root");
    Err(Problem::new(message).help("write it as `gpu::shaders`, or as `false` for none"))
}

pub fn check(setting: &Setting) -> Result<(), Problem> {
    match setting {
        Setting::Targets(targets) if targets.is_empty() => {
            Err(Problem::new("`targets` is empty").help("to leave a shader out, use `exclude`"))
        }
        Setting::Define(name, value) => check_define(name, value),
        Setting::Axis(name, values) => check_axis(name, values),
        Setting::SkipVariant(values) if values.is_empty() => {
            Err(Problem::new("an empty entry of `skip-variants` would skip every variant"))
        }
        Setting::OnlyVariants(list) if list.is_empty() => {
            Err(Problem::new("`only-variants` is empty")
                .help("to leave a shader out, use `exclude`"))
        }
        Setting::EntryPoint(name, _) => check_function(name),
        Setting::ShaderModel(version) => check_range("shader model", *version, Version(6, 0)),
        Setting::Metal(version) => check_range("Metal version", *version, Version(1, 0)),
        Setting::GlslEs(version) => check_range("GLSL ES version", *version, Version(3, 0)),
        Setting::Spirv(version) => check_range("SPIR-V version", *version, Version(1, 0)),
        Setting::LowestShaderModel(version) if !matches!(version, Version(6, 0..=9)) => {
            Err(Problem::new(format!("DXC has the shader models 6.0 to 6.9, and no {version}")))
        }
        Setting::VulkanVersion(version) if !matches!(version, Version(1, 0..=4)) => {
            Err(Problem::new(format!("Vulkan has the versions 1.0 to 1.4, and no {version}")))
        }
        Setting::HlslVersion(year) if ![2016, 2017, 2018, 2021].contains(year) => Err(
            Problem::new(format!("HLSL has the versions 2016, 2017, 2018 and 2021, and no {year}")),
        ),
        Setting::RegisterShifts(shifts) if shifts.iter().any(|it| *it > i32::MAX as u32) => {
            Err(Problem::new(format!("DXC takes shifts up to {}", i32::MAX)))
        }
        Setting::DxcArgs(words) => Arguments::of_dxc(words).map(drop),
        Setting::GlslangArgs(words) => Arguments::of_glslang(words).map(drop),
        Setting::SlangcArgs(words) => Arguments::of_slangc(words).map(drop),
        Setting::Features(names) => names.iter().try_for_each(|name| features::check_name(name)),
        _ => Ok(()),
    }
}

fn check_range(what: &str, version: Version, lowest: Version) -> Result<(), Problem> {
    if version < lowest {
        return Err(Problem::new(format!("the lowest {what} is {lowest}, not {version}")));
    }
    if version.0 >= 100 {
        return Err(Problem::new(format!("write the {what} with a point, as in \"{lowest}\"")));
    }
    Ok(())
}

fn check_define(name: &str, value: &Value) -> Result<(), Problem> {
    // A number names an override or a specialization constant by its id.
    if !is_identifier(name) && name.parse::<u32>().is_err() {
        return Err(Problem::new(format!("{name:?} cannot be the name of a define")));
    }
    match value {
        Value::Float(number) if !number.is_finite() => {
            Err(Problem::new(format!("`{name}` is {number}, which no shader can say")))
        }
        Value::Text(text) if text.contains(char::is_control) || text.ends_with('\\') => {
            Err(Problem::new(format!("the value of `{name}` must be one line of text")))
        }
        _ => Ok(()),
    }
}

fn check_axis(name: &str, values: &[Value]) -> Result<(), Problem> {
    if values.is_empty() {
        return Err(Problem::new(format!("the variant axis `{name}` has no values")));
    }
    let mut seen = std::collections::HashSet::new();
    values.iter().try_for_each(|value| {
        if !seen.insert(value.to_string()) {
            return Err(Problem::new(format!("the variant axis `{name}` has {value} twice")));
        }
        check_define(name, value)
    })
}
