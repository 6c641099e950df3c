//! The settings as a builder.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shader_runtime::{Stage, Target};

use super::files::{FileConfig, FileRule};
use super::rules::Rule;
use super::scope::{Authority, Scope};
use super::setting::Setting;
use super::{Selection, Table, stored, values};
use crate::model::browser::Browser;
use crate::model::problem::Problem;
use crate::model::settings::{Optimize, Value, Version};

/// The settings of `[package.metadata.shaders]`, as a builder. Each method is named for its key.
///
/// What is set here is laid over that table. The command line learns of it by having cargo run the
/// build script, which takes longer than reading the table.
///
/// ```no_run
/// use shader_build::{Config, Target};
///
/// Config::new()
///     .targets([Target::Spirv, Target::Wgsl])
///     .define("MAX_LIGHTS", 8)
///     .shader("post/bloom", |bloom| bloom.variant("HDR", [false, true]))
///     .compile();
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Config {
    table: Table,
    is_flags: bool,
    every_shader: ShaderConfig,
    files: Vec<(String, FileConfig)>,
}

/// The settings inside one scope: [`Config::shader`], [`Config::target`] or [`Config::profile`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ShaderConfig {
    settings: Vec<Result<Setting, Problem>>,
    inner: Vec<(Inner, ShaderConfig)>,
}

/// A scope inside another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Inner {
    Shaders(String),
    Target(Target),
    Profile(String),
}

impl Config {
    /// Starts with nothing but what `Cargo.toml` says.
    pub fn new() -> Self {
        Self::default()
    }

    /// As `new`, but what is set wins over every table.
    #[doc(hidden)]
    pub fn flags() -> Self {
        Self { is_flags: true, ..Self::default() }
    }

    /// The file in `OUT_DIR` in which a build script leaves its `Config`.
    #[doc(hidden)]
    pub const FILE: &str = "shader-build-config";

    /// What a build script prints before the path of that file.
    #[doc(hidden)]
    pub const ANNOUNCEMENT: &str = "shader-build has its settings in ";

    /// The variable by which the command line tells a build script that it wants only that file.
    #[doc(hidden)]
    pub const ONLY_ASKED: &str = "SHADER_BUILD_ONLY_CONFIG";

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        stored::encode(self).unwrap_or_default()
    }

    /// The contents of [`FILE`](Self::FILE), unless another release wrote them.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        stored::decode(bytes)
    }

    /// The folder of shaders, from the package's own. The default is `shaders`.
    pub fn dir(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.table.dir = Some(dir.into());
        self
    }

    /// Adds a folder for `#include` to search.
    pub fn include(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.table.include.push(dir.into());
        self
    }

    /// Lets shaders `import name::…` from a folder.
    pub fn package(&mut self, name: &str, dir: impl Into<PathBuf>) -> &mut Self {
        self.table.packages.push((name.to_owned(), dir.into()));
        self
    }

    /// Leaves out the files under `dir` that match a glob. They can still be imported.
    pub fn exclude(&mut self, glob: &str) -> &mut Self {
        self.table.exclude.push(glob.to_owned());
        self
    }

    /// Adds a derive, such as `serde::Serialize`, to the generated structs.
    pub fn derive(&mut self, path: &str) -> &mut Self {
        self.table.derives.push(path.to_owned());
        self
    }

    /// Changes the settings of one shader, or of those that match a glob.
    pub fn shader(
        &mut self,
        name_or_glob: &str,
        configure: impl FnOnce(&mut ShaderConfig) -> &mut ShaderConfig,
    ) -> &mut Self {
        configure(self.every_shader.inner(Inner::Shaders(name_or_glob.to_owned())));
        self
    }

    /// Says what the files that match a glob are. A glob with no `/` fits in any folder.
    pub fn files(
        &mut self,
        glob: &str,
        describe: impl FnOnce(&mut FileConfig) -> &mut FileConfig,
    ) -> &mut Self {
        self.files.push((glob.to_owned(), describe(&mut FileConfig::default()).clone()));
        self
    }

    fn set(&mut self, setting: Result<Setting, Problem>) -> &mut Self {
        self.every_shader.set(setting);
        self
    }

    fn inner(&mut self, inner: Inner) -> &mut ShaderConfig {
        self.every_shader.inner(inner)
    }

    /// All that it sets for `selection`.
    pub(super) fn to_table(&self, selection: &Selection) -> Result<Table, Problem> {
        let authority = if self.is_flags { Authority::Flag } else { Authority::BuildScript };
        let (scope, mut table) = (Scope { authority, ..Scope::default() }, self.table.clone());
        for (glob, file) in &self.files {
            table.files.push(FileRule::new(glob, scope.clone(), file.clone())?);
        }
        self.every_shader.add_rules(&mut table.rules, scope, "Config", selection)?;
        Ok(table)
    }
}

impl ShaderConfig {
    fn set(&mut self, setting: Result<Setting, Problem>) -> &mut Self {
        self.settings.push(setting);
        self
    }

    fn inner(&mut self, inner: Inner) -> &mut Self {
        let index = self.inner.iter().position(|(known, _)| *known == inner).unwrap_or_else(|| {
            self.inner.push((inner, Self::default()));
            self.inner.len() - 1
        });
        &mut self.inner[index].1
    }

    fn add_rules(
        &self,
        rules: &mut Vec<Rule>,
        scope: Scope,
        title: &str,
        selection: &Selection,
    ) -> Result<(), Problem> {
        let settings = self.settings.iter().cloned().collect::<Result<Vec<_>, _>>()?;
        settings.iter().try_for_each(|setting| scope.admit(setting))?;
        for (inner, config) in &self.inner {
            let mut scope = scope.clone();
            let call = match inner {
                Inner::Shaders(name) => format!("shader({:?})", scope.shaders.insert(name.clone())),
                Inner::Target(it) => scope.enter_target(*it).map(|()| format!("target({it:?})"))?,
                Inner::Profile(name) => {
                    scope.enter_profile(name, selection).map(|()| format!("profile({name:?})"))?
                }
            };
            config.add_rules(rules, scope, &format!("{title}::{call}"), selection)?;
        }
        rules.extend((!scope.is_idle).then(|| Rule {
            scope,
            title: format!("`{title}`"),
            settings,
        }));
        Ok(())
    }
}

fn version(text: &str, setting: fn(Version) -> Setting) -> Result<Setting, Problem> {
    values::parse_version(text).map(setting)
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

/// The methods that the package and one shader both have.
macro_rules! shader_settings {
    ($($builder:ty),*) => {$(
        impl $builder {
            /// Changes the settings of one target.
            pub fn target(&mut self, target: Target, configure: impl FnOnce(&mut ShaderConfig) -> &mut ShaderConfig) -> &mut Self {
                configure(self.inner(Inner::Target(target)));
                self
            }

            /// Changes the settings under one of cargo's profiles, such as `release`.
            pub fn profile(&mut self, name: &str, configure: impl FnOnce(&mut ShaderConfig) -> &mut ShaderConfig) -> &mut Self {
                configure(self.inner(Inner::Profile(name.to_owned())));
                self
            }

            /// What to compile to.
            pub fn targets(&mut self, targets: impl IntoIterator<Item = Target>) -> &mut Self {
                self.set(Ok(Setting::Targets(targets.into_iter().collect())))
            }

            /// Sets a macro in GLSL and HLSL, or an `@if` flag, constant or override in WGSL.
            pub fn define(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
                self.set(Ok(Setting::Define(name.to_owned(), value.into())))
            }

            /// Builds a variant for each value of a define.
            pub fn variant(&mut self, name: &str, values: impl IntoIterator<Item = impl Into<Value>>) -> &mut Self {
                let values = values.into_iter().map(Into::into).collect();
                self.set(Ok(Setting::Axis(name.to_owned(), values)))
            }

            /// Leaves out the variants that have all of these values.
            pub fn skip_variant<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, Value)>) -> &mut Self {
                let values = values.into_iter().map(|(name, value)| (name.to_owned(), value));
                self.set(Ok(Setting::SkipVariant(values.collect())))
            }

            /// Builds only these variants. An axis that one does not name has its first value.
            pub fn only_variants<'a, V: IntoIterator<Item = (&'a str, Value)>>(
                &mut self,
                variants: impl IntoIterator<Item = V>,
            ) -> &mut Self {
                let owned = |values: V| values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
                self.set(Ok(Setting::OnlyVariants(variants.into_iter().map(owned).collect())))
            }

            /// For `wgsl`, leaves these axes for the game to choose, from one embedded text.
            pub fn run_time_variants<'a>(&mut self, axes: impl IntoIterator<Item = &'a str>) -> &mut Self {
                self.set(Ok(Setting::RunTimeVariants(axes.into_iter().map(str::to_owned).collect())))
            }

            /// Names an entry point of a plain `.hlsl` file.
            pub fn entry_point(&mut self, name: &str, stage: Stage) -> &mut Self {
                self.set(Ok(Setting::EntryPoint(name.to_owned(), stage)))
            }

            /// Puts a note, such as `unfilterable`, on `name` or `Struct.member`.
            pub fn note(&mut self, name: &str, note: &str) -> &mut Self {
                self.set(Ok(Setting::Note(name.to_owned(), note.to_owned())))
            }

            /// Keeps accesses inside arrays and textures. On by default for WGSL sources.
            pub fn bounds_checks(&mut self, on: bool) -> &mut Self {
                self.set(Ok(Setting::BoundsChecks(on)))
            }

            /// Starts workgroup memory at zero. On by default for WGSL sources.
            pub fn zero_workgroup_memory(&mut self, on: bool) -> &mut Self {
                self.set(Ok(Setting::ZeroWorkgroupMemory(on)))
            }

            /// The APIs whose rules the `wgsl` target is held to. With none, nothing is reported.
            pub fn browsers(&mut self, browsers: impl IntoIterator<Item = Browser>) -> &mut Self {
                self.set(Ok(Setting::Browsers(browsers.into_iter().collect())))
            }

            /// Negates the clip-space Y in the `spirv` target.
            pub fn flip_y(&mut self, on: bool) -> &mut Self {
                self.set(Ok(Setting::FlipY(on)))
            }

            /// Makes each group one argument buffer in the `msl` target.
            pub fn argument_buffers(&mut self, on: bool) -> &mut Self {
                self.set(Ok(Setting::ArgumentBuffers(on)))
            }

            /// The highest shader model that the hardware has, such as `"6.2"`.
            pub fn hardware_shader_model(&mut self, highest: &str) -> &mut Self {
                self.set(version(highest, Setting::ShaderModel))
            }

            /// The highest version of Metal's language that the hardware has, such as `"2.4"`.
            pub fn hardware_metal(&mut self, highest: &str) -> &mut Self {
                self.set(version(highest, Setting::Metal))
            }

            /// The highest version of GLSL ES that the hardware has, such as `"3.0"`.
            pub fn hardware_glsl_es(&mut self, highest: &str) -> &mut Self {
                self.set(version(highest, Setting::GlslEs))
            }

            /// The highest version of SPIR-V that the hardware has, such as `"1.3"`.
            pub fn hardware_spirv(&mut self, highest: &str) -> &mut Self {
                self.set(version(highest, Setting::Spirv))
            }

            /// All the optional features that the hardware has.
            pub fn hardware_features<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> &mut Self {
                self.set(Ok(Setting::Features(owned(names))))
            }

            /// Puts the shader's own files and lines into SPIR-V and DXIL, for a debugger.
            pub fn debug_info(&mut self, on: bool) -> &mut Self {
                self.set(Ok(Setting::DebugInfo(on)))
            }

            /// What SPIR-V and DXIL are optimized for.
            pub fn optimize(&mut self, goal: Optimize) -> &mut Self {
                self.set(Ok(Setting::Optimize(goal)))
            }

            /// Adds options, each with its values, for DXC's compile of HLSL sources.
            pub fn dxc_args<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) -> &mut Self {
                self.set(Ok(Setting::DxcArgs(owned(words))))
            }

            /// Adds options, each with its values, for glslang.
            pub fn glslang_args<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) -> &mut Self {
                self.set(Ok(Setting::GlslangArgs(owned(words))))
            }

            /// Adds options, each with its values, for slangc.
            pub fn slangc_args<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) -> &mut Self {
                self.set(Ok(Setting::SlangcArgs(owned(words))))
            }

            /// Leaves the Vulkan bindings of HLSL to DXC, which adds these to the registers' numbers.
            pub fn register_shifts(&mut self, b: u32, t: u32, s: u32, u: u32) -> &mut Self {
                self.set(Ok(Setting::RegisterShifts([b, t, s, u])))
            }

            /// The lowest shader model that DXC compiles for, such as `"6.5"`.
            pub fn shader_model(&mut self, lowest: &str) -> &mut Self {
                self.set(version(lowest, Setting::LowestShaderModel))
            }

            /// The lowest version of Vulkan that GLSL and HLSL are compiled for, such as `"1.2"`.
            pub fn vulkan_version(&mut self, lowest: &str) -> &mut Self {
                self.set(version(lowest, Setting::VulkanVersion))
            }

            /// The version of HLSL sources, such as 2018.
            pub fn hlsl_version(&mut self, year: u32) -> &mut Self {
                self.set(Ok(Setting::HlslVersion(year)))
            }

            /// Whether HLSL sources have 16-bit types, so that `half` has 16 bits too.
            pub fn enable_16bit_types(&mut self, on: bool) -> &mut Self {
                self.set(Ok(Setting::Enable16BitTypes(on)))
            }
        }
    )*};
}
shader_settings!(Config, ShaderConfig);
