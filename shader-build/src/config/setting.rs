//! One thing that a table or a builder can set.

use serde::{Deserialize, Serialize};
use shader_runtime::{Stage, Target};

use crate::model::browser::Browser;
use crate::model::settings::{Defines, Optimize, Settings, Value, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Targets(Vec<Target>),
    Define(String, Value),
    Axis(String, Vec<Value>),
    SkipVariant(Defines),
    OnlyVariants(Vec<Defines>),
    RunTimeVariants(Vec<String>),
    EntryPoint(String, Stage),
    Note(String, String),
    BoundsChecks(bool),
    ZeroWorkgroupMemory(bool),
    FlipY(bool),
    ArgumentBuffers(bool),
    ShaderModel(Version),
    Metal(Version),
    GlslEs(Version),
    Spirv(Version),
    Features(Vec<String>),
    Browsers(Vec<Browser>),
    DebugInfo(bool),
    Optimize(Optimize),
    DxcArgs(Vec<String>),
    GlslangArgs(Vec<String>),
    SlangcArgs(Vec<String>),
    RegisterShifts([u32; 4]),
    LowestShaderModel(Version),
    VulkanVersion(Version),
    HlslVersion(u32),
    Enable16BitTypes(bool),
}

impl Setting {
    /// What it decides, unless it only adds to a list.
    pub fn subject(&self) -> Option<(&'static str, &str)> {
        Some(match self {
            Self::Targets(_) => ("targets", ""),
            Self::Define(name, _) | Self::Axis(name, _) => ("the define ", name),
            Self::EntryPoint(name, _) => ("the entry point ", name),
            Self::SkipVariant(_) | Self::Note(..) => return None,
            Self::OnlyVariants(_) => ("only-variants", ""),
            Self::RunTimeVariants(_) => ("run-time-variants", ""),
            Self::BoundsChecks(_) => ("bounds-checks", ""),
            Self::ZeroWorkgroupMemory(_) => ("zero-workgroup-memory", ""),
            Self::FlipY(_) => ("flip-y", ""),
            Self::ArgumentBuffers(_) => ("argument-buffers", ""),
            Self::ShaderModel(_) => ("hardware.shader-model", ""),
            Self::Metal(_) => ("hardware.metal", ""),
            Self::GlslEs(_) => ("hardware.glsl-es", ""),
            Self::Spirv(_) => ("hardware.spirv", ""),
            Self::Features(_) => ("hardware.features", ""),
            Self::Browsers(_) => ("browsers", ""),
            Self::DebugInfo(_) => ("debug-info", ""),
            Self::Optimize(_) => ("optimize", ""),
            Self::DxcArgs(_) | Self::GlslangArgs(_) | Self::SlangcArgs(_) => return None,
            Self::RegisterShifts(_) => ("register-shifts", ""),
            Self::LowestShaderModel(_) => ("shader-model", ""),
            Self::VulkanVersion(_) => ("vulkan-version", ""),
            Self::HlslVersion(_) => ("hlsl-version", ""),
            Self::Enable16BitTypes(_) => ("enable-16bit-types", ""),
        })
    }

    pub fn apply(self, settings: &mut Settings) {
        let options = &mut settings.options;
        match self {
            Self::Targets(targets) => settings.targets = targets,
            Self::Define(name, value) => {
                settings.variants.remove(&name);
                settings.defines.insert(name, value);
            }
            Self::Axis(name, values) => {
                settings.defines.remove(&name);
                settings.variants.insert(name, values);
            }
            Self::SkipVariant(values) => settings.skip_variants.push(values),
            Self::OnlyVariants(list) => settings.only_variants = list,
            Self::RunTimeVariants(axes) => settings.run_time_variants = axes.into_iter().collect(),
            Self::EntryPoint(name, stage) => drop(settings.entry_points.insert(name, stage)),
            Self::Note(name, note) => settings.notes.entry(name).or_default().push(note),
            Self::BoundsChecks(on) => options.bounds_checks = on,
            Self::ZeroWorkgroupMemory(on) => options.zero_workgroup_memory = on,
            Self::FlipY(on) => options.flip_y = on,
            Self::ArgumentBuffers(on) => options.argument_buffers = on,
            Self::ShaderModel(version) => options.hardware.shader_model = Some(version),
            Self::Metal(version) => options.hardware.metal = Some(version),
            Self::GlslEs(version) => options.hardware.glsl_es = Some(version),
            Self::Spirv(version) => options.hardware.spirv = Some(version),
            Self::Features(names) => options.hardware.features = Some(names),
            Self::Browsers(list) => settings.audience.browsers = Some(list),
            Self::DebugInfo(on) => options.debug_info = on,
            Self::Optimize(goal) => options.optimize = Some(goal),
            // Narrower scopes are applied first, and a compiler heeds the last of two options.
            Self::DxcArgs(words) => drop(options.compilers.dxc_args.splice(..0, words)),
            Self::GlslangArgs(words) => drop(options.compilers.glslang_args.splice(..0, words)),
            Self::SlangcArgs(words) => drop(options.compilers.slangc_args.splice(..0, words)),
            Self::RegisterShifts(shifts) => options.compilers.register_shifts = Some(shifts),
            Self::LowestShaderModel(version) => options.compilers.shader_model = Some(version),
            Self::VulkanVersion(version) => options.compilers.vulkan_version = Some(version),
            Self::HlslVersion(year) => options.compilers.hlsl_version = Some(year),
            Self::Enable16BitTypes(on) => options.compilers.enable_16bit_types = Some(on),
        }
    }
}
