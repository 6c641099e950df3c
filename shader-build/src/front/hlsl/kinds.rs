//! What each of HLSL's resource types asks of a layout.

use shader_runtime::{
    Access, Dimension, ResourceKind, SampleKind, SamplerKind, Scalar, SlotClass, StorageFormat,
    StorageTextureType, TextureType,
};

use super::layout::Number;

/// A resource, as a declaration or a DXIL module describes it.
pub struct View<'a> {
    /// The name of its type, without a prefix such as `RW`.
    pub base: &'a str,
    pub class: SlotClass,
    pub texel: Option<Number>,
    /// The text of `[[vk::image_format]]`.
    pub format: Option<&'a str>,
}

impl View<'_> {
    /// `None` for a type that no binding can hold. It is not yet known to be compared, or atomic.
    pub fn kind(&self) -> Option<ResourceKind> {
        let is_written = self.class == SlotClass::UnorderedAccess;
        let access = if is_written { Access::ReadWrite } else { Access::Read };
        let (dimension, multisampled) = match self.base {
            "cbuffer" | "ConstantBuffer" => return Some(ResourceKind::UniformBuffer),
            "tbuffer" | "TextureBuffer" | "StructuredBuffer" | "ByteAddressBuffer" => {
                return Some(ResourceKind::StorageBuffer(access));
            }
            "SamplerState" | "sampler" => {
                return Some(ResourceKind::Sampler(SamplerKind::Filtering));
            }
            "SamplerComparisonState" => {
                return Some(ResourceKind::Sampler(SamplerKind::Comparison));
            }
            "RaytracingAccelerationStructure" => {
                return Some(ResourceKind::AccelerationStructure { vertex_return: false });
            }
            "Texture1D" | "Buffer" => (Dimension::D1, false),
            "Texture1DArray" => (Dimension::D1Array, false),
            "Texture2D" | "Texture2DMS" => (Dimension::D2, self.base.contains("MS")),
            "Texture2DArray" | "Texture2DMSArray" => (Dimension::D2Array, self.base.contains("MS")),
            "Texture3D" => (Dimension::D3, false),
            "TextureCube" => (Dimension::Cube, false),
            "TextureCubeArray" => (Dimension::CubeArray, false),
            _ => return None,
        };
        let sample = match self.texel?.scalar {
            Scalar::F16 | Scalar::F32 | Scalar::F64 => SampleKind::Float,
            Scalar::I16 | Scalar::I32 | Scalar::I64 => SampleKind::Sint,
            _ => SampleKind::Uint,
        };
        let storage =
            StorageTextureType::new(dimension, sample, multisampled, self.format(sample), access);
        let is_unfilterable = multisampled && sample == SampleKind::Float;
        let sample = if is_unfilterable { SampleKind::UnfilterableFloat } else { sample };
        Some(match (self.base, is_written) {
            ("Buffer", true) => ResourceKind::StorageTexelBuffer(storage),
            ("Buffer", false) => ResourceKind::TexelBuffer(sample),
            (_, true) => ResourceKind::StorageTexture(storage),
            (_, false) => ResourceKind::Texture(TextureType::new(dimension, sample, multisampled)),
        })
    }

    /// Without the attribute, it is the one that DXC writes into SPIR-V for the texel's type.
    fn format(&self, sample: SampleKind) -> Option<StorageFormat> {
        const ENDINGS: [(&str, &str); 5] =
            [("snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
        let (channels, ending) = match self.format {
            Some("r11g11b10f") => return Some(StorageFormat::Rg11b10Ufloat),
            Some(name) => ENDINGS
                .iter()
                .find_map(|(from, to)| Some((name.strip_suffix(from)?.to_owned(), *to)))?,
            None => {
                let Number { scalar, columns, .. } = self.texel?;
                (format!("{}{}", "rgba".get(..columns as usize)?, 8 * scalar.size()), sample.name())
            }
        };
        StorageFormat::from_name(&format!("{channels}{ending}"))
    }
}
