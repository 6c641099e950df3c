//! Where a compiler is: its own variable, then the Vulkan SDK, then `PATH`.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use super::tool::Tool;
use crate::model::problem::Problem;
use crate::sort::Sort;

pub fn find(tool: Tool) -> Result<PathBuf, Problem> {
    find_with(tool, |name| env::var_os(name).filter(|value| !value.is_empty()))
}

fn find_with(tool: Tool, variable: impl Fn(&str) -> Option<OsString>) -> Result<PathBuf, Problem> {
    let on_path = variable("PATH").map(|list| env::split_paths(&list).collect::<Vec<_>>());
    let on_path = on_path.unwrap_or_default();
    let missing = |message: String| Problem::new(message).help(how_to_install(tool));

    // A wrong setting is an error: another compiler in its place would be a surprise.
    if let Some(named) = variable(tool.variable()).map(PathBuf::from) {
        let is_bare = named.components().count() == 1;
        let searched = on_path.iter().filter(|_| is_bare).map(|folder| folder.join(&named));
        return searched.chain([named.clone()]).find_map(program).ok_or_else(|| {
            let (name, variable, named) = (tool.name(), tool.variable(), named.display());
            missing(format!("{name} was not found: {variable} is `{named}`, which is no program"))
        });
    }

    let sdk = variable("VULKAN_SDK").map(PathBuf::from);
    let in_sdk = sdk.iter().flat_map(|sdk| ["bin", "Bin"].map(|folder| sdk.join(folder)));
    let names: &[&str] = match tool {
        Tool::Glslang => &["glslang", "glslangValidator"],
        Tool::Dxc => &["dxc"],
        Tool::SpirvOpt => &["spirv-opt"],
        Tool::Slangc => &["slangc"],
    };
    in_sdk
        .chain(on_path)
        .find_map(|folder| names.iter().find_map(|name| program(folder.join(name))))
        .ok_or_else(|| {
            missing(format!("{} was not found in the Vulkan SDK or on PATH", tool.name()))
        })
}

/// Absolute, because a compiler runs in a folder of its own.
pub fn program(path: PathBuf) -> Option<PathBuf> {
    let mut suffixed = path.clone().into_os_string();
    suffixed.push(env::consts::EXE_SUFFIX);
    let found = [suffixed.into(), path].into_iter().find(|path| is_program(path))?;
    path::absolute(found).ok()
}

fn is_program(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
            return false;
        }
        metadata.is_file()
    })
}

/// The programs, and the libraries beside them that do their work.
pub fn with_libraries(tool: Tool, programs: &[PathBuf]) -> Vec<PathBuf> {
    let libraries = programs.iter().flat_map(|program| libraries(tool, program));
    programs.iter().cloned().chain(libraries.filter(|library| library.exists())).collect()
}

/// Where the libraries that do a program's work may be. An upgrade can change only these.
fn libraries(tool: Tool, program: &Path) -> Vec<PathBuf> {
    let program = fs::canonicalize(program).unwrap_or_else(|_| program.to_owned());
    let folder = program.parent().unwrap_or(&program);
    let names: &[&str] = match tool {
        Tool::Glslang => &["glslang"],
        Tool::Dxc => &["dxcompiler", "dxil"],
        Tool::SpirvOpt => &["SPIRV-Tools-opt"],
        Tool::Slangc => return slang_libraries(folder),
    };
    let places = |name| {
        let file = format!("{}{name}{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
        [folder.join(&file), folder.join("../lib").join(&file)]
    };
    names.iter().flat_map(places).collect()
}

/// Their names hold the release, as `libslang-compiler.so.0.2026.14.1` does.
fn slang_libraries(folder: &Path) -> Vec<PathBuf> {
    let start = format!("{}slang", env::consts::DLL_PREFIX);
    let is_one = |name: &str| name.starts_with(&start) && name.contains(env::consts::DLL_SUFFIX);
    let entries =
        [folder, &folder.join("../lib")].map(fs::read_dir).into_iter().flatten().flatten();
    let found = entries.flatten().filter(|it| it.file_name().to_str().is_some_and(is_one));
    let mut found: Vec<_> = found.map(|entry| entry.path()).collect();
    found.order();
    found
}

pub fn how_to_install(tool: Tool) -> String {
    let others = match tool {
        Tool::Glslang => "glslang alone (`apt install glslang-tools`, `brew install glslang`)",
        Tool::Dxc => "a release from https://github.com/microsoft/DirectXShaderCompiler",
        Tool::SpirvOpt => "SPIRV-Tools (`apt install spirv-tools`, `brew install spirv-tools`)",
        Tool::Slangc => "a release from https://github.com/shader-slang/slang",
    };
    let variable = tool.variable();
    format!(
        "install the Vulkan SDK (https://vulkan.lunarg.com) or {others}, \
         then put it on PATH or set {variable} to the program"
    )
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn the_variable_beats_the_sdk_which_beats_the_path() {
        let folder = tempfile::tempdir().unwrap();
        let at = |relative: &str| folder.path().join(relative);
        for file in ["own/mine", "sdk/bin/glslang", "path/glslangValidator"].map(at) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, "").unwrap();
            fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let found = |set: &[(&str, &str)]| {
            find_with(Tool::Glslang, |name| {
                set.iter().find(|(key, _)| *key == name).map(|(_, value)| at(value).into())
            })
        };
        let all = [("SHADER_GLSLANG", "own/mine"), ("VULKAN_SDK", "sdk"), ("PATH", "path")];
        assert_eq!(found(&all), Ok(at("own/mine")));
        assert_eq!(found(&all[1..]), Ok(at("sdk/bin/glslang")));
        assert_eq!(found(&all[2..]), Ok(at("path/glslangValidator")));
        assert!(found(&[]).unwrap_err().notes[0].contains("install"));
        let wrong = found(&[("SHADER_GLSLANG", "own"), ("PATH", "path")]).unwrap_err();
        assert!(wrong.message.contains("SHADER_GLSLANG"), "{wrong:?}");
    }
}
