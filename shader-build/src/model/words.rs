//! The words for types and kinds of resource, which JSON, tables and messages share.
//!
//! Hot reload compares them too, so two things that differ for a host never read the same.

use std::fmt;

use serde::Serialize;
use shader_runtime::{Access, Dimension, ResourceKind, SampleKind, SamplerKind, StorageFormat};

use super::interface::Type;
use super::settings::{Compilers, Defines, Hardware, Options, Settings};

/// A [`ResourceKind`] taken apart. It displays as in `2d float texture`, and serializes as the
/// `kind` of a resource in `manifest.json`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Kind {
    name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    dimension: Option<Dimension>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<SampleKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    multisampled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<Option<StorageFormat>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<Access>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sampler: Option<SamplerKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vertex_return: Option<bool>,
}

impl From<ResourceKind> for Kind {
    fn from(kind: ResourceKind) -> Self {
        use ResourceKind::*;
        let named = |name| Self { name, ..Self::default() };
        let texture = |name, dimension, sample, multisampled| Self {
            dimension: Some(dimension),
            sample: Some(sample),
            multisampled: Some(multisampled),
            ..named(name)
        };
        let storage = |name, it: shader_runtime::StorageTextureType| Self {
            format: Some(it.format),
            access: Some(it.access),
            ..texture(name, it.dimension, it.sample, it.multisampled)
        };
        match kind {
            UniformBuffer => named("uniform-buffer"),
            StorageBuffer(access) => Self { access: Some(access), ..named("storage-buffer") },
            Texture(it) => texture("texture", it.dimension, it.sample, it.multisampled),
            StorageTexture(it) => storage("storage-texture", it),
            ExternalTexture => named("external-texture"),
            Sampler(sampler) => Self { sampler: Some(sampler), ..named("sampler") },
            CombinedSampler(it, sampler) => {
                Self { name: "combined-sampler", sampler: Some(sampler), ..Texture(it).into() }
            }
            TexelBuffer(sample) => Self { sample: Some(sample), ..named("texel-buffer") },
            StorageTexelBuffer(it) => storage("storage-texel-buffer", it),
            InputAttachment(it, index) => {
                let name = "input-attachment";
                Self { name, dimension: None, index: Some(index), ..Texture(it).into() }
            }
            AccelerationStructure { vertex_return } => {
                Self { vertex_return: Some(vertex_return), ..named("acceleration-structure") }
            }
            _ => unreachable!("shader-runtime is pinned to this crate's version"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adjectives = [
            self.access.map(Access::name),
            self.dimension.map(Dimension::name),
            (self.multisampled == Some(true)).then_some("multisampled"),
            self.format.flatten().map(StorageFormat::name).or(self.sample.map(SampleKind::name)),
        ];
        adjectives.iter().flatten().try_for_each(|word| write!(f, "{word} "))?;
        let noun = self.name.replace('-', " ");
        match (self.sampler, self.index) {
            (Some(kind), _) if self.sample.is_some() => write!(f, "texture with a {kind} sampler"),
            (Some(kind), _) => write!(f, "{kind} {noun}"),
            (_, Some(index)) => write!(f, "{noun} {index}"),
            _ if self.vertex_return == Some(true) => write!(f, "{noun} with vertex return"),
            _ => f.write_str(&noun),
        }
    }
}

impl Type {
    /// As WGSL would write it, with each stride that WGSL leaves unsaid, as in `array<f32, 4> by 16`.
    /// `struct_name` is given an index into [`Interface::structs`](super::Interface::structs).
    pub fn name(&self, struct_name: &dyn Fn(usize) -> String) -> String {
        match *self {
            Self::Scalar(scalar) => scalar.to_string(),
            Self::Atomic(scalar) => format!("atomic<{scalar}>"),
            Self::Vector { scalar, size } => format!("vec{size}<{scalar}>"),
            Self::Matrix { scalar, columns, rows, stride, row_major } => {
                let name = format!("mat{columns}x{rows}<{scalar}>");
                match row_major {
                    true => format!("row-major {name} by {stride}"),
                    false if stride == rows.next_power_of_two() * scalar.size() => name,
                    false => format!("{name} by {stride}"),
                }
            }
            Self::Array { ref element, length, stride } => {
                let length = length.map(|length| format!(", {length}")).unwrap_or_default();
                format!("array<{}{length}> by {stride}", element.name(struct_name))
            }
            Self::Struct(index) => struct_name(index),
            Self::Address => "address".into(),
        }
    }
}

/// As in `HDR = true, TAPS = 5`.
pub fn defines(values: &Defines) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

impl Settings {
    /// The keys that change artifacts without showing in the interface, each with its values.
    pub(crate) fn describe(&self) -> Vec<(&'static str, Vec<String>)> {
        fn all(values: impl IntoIterator<Item: ToString>) -> Vec<String> {
            values.into_iter().map(|it| it.to_string()).collect()
        }
        // With no `..`, so that a new option cannot be forgotten here.
        let Options {
            bounds_checks,
            zero_workgroup_memory,
            flip_y,
            argument_buffers,
            hardware,
            debug_info,
            optimize,
            compilers,
        } = &self.options;
        let Hardware { shader_model, metal, glsl_es, spirv, features } = hardware;
        let Compilers {
            dxc_args,
            glslang_args,
            slangc_args,
            register_shifts,
            shader_model: lowest_model,
            vulkan_version,
            hlsl_version,
            enable_16bit_types,
        } = compilers;
        let table = |values| format!("{{{}}}", defines(values));
        let axes =
            self.variants.iter().map(|(axis, it)| format!("{axis} = [{}]", all(it).join(", ")));
        vec![
            ("defines", all([table(&self.defines)])),
            ("variants", all(axes)),
            ("skip-variants", all(self.skip_variants.iter().map(table))),
            ("only-variants", all(self.only_variants.iter().map(table))),
            ("run-time-variants", all(&self.run_time_variants)),
            ("bounds-checks", all([bounds_checks])),
            ("zero-workgroup-memory", all([zero_workgroup_memory])),
            ("flip-y", all([flip_y])),
            ("argument-buffers", all([argument_buffers])),
            ("debug-info", all([debug_info])),
            ("optimize", all(optimize.map(|goal| goal.name()))),
            ("dxc-args", all(dxc_args)),
            ("glslang-args", all(glslang_args)),
            ("slangc-args", all(slangc_args)),
            ("register-shifts", all(register_shifts.iter().flatten())),
            ("shader-model", all(lowest_model)),
            ("vulkan-version", all(vulkan_version)),
            ("hlsl-version", all(hlsl_version)),
            ("enable-16bit-types", all(enable_16bit_types)),
            ("hardware.shader-model", all(shader_model)),
            ("hardware.metal", all(metal)),
            ("hardware.glsl-es", all(glsl_es)),
            ("hardware.spirv", all(spirv)),
            ("hardware.features", all(features.iter().map(|names| format!("{names:?}")))),
        ]
    }
}
