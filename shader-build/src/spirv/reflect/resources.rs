//! What each global variable asks of a layout.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use shader_runtime::{
    Access, Count, Dimension, ResourceKind, SampleKind, SamplerKind, Scalar, Stages, StorageFormat,
    StorageTextureType, TextureType,
};

use super::module::{Fault, id, malformed, member, whole};
use super::types::scalar;
use super::{Reflector, names};
use crate::model::interface::{Immediates, Resource, Type};
use crate::reflect::merge::kind_by_use;

impl Reflector<'_> {
    pub(super) fn resource(
        &mut self,
        variable: &Instruction,
        class: StorageClass,
    ) -> Result<Resource, Fault> {
        let module = self.module;
        let (mut ty, mut count) = (module.pointee(variable)?, Count::One);
        while let op @ (Op::TypeArray | Op::TypeRuntimeArray) = ty.class.opcode {
            let length = || module.count(module.operand(ty, 1)?);
            count = match (op, count) {
                (Op::TypeArray, Count::One) => Count::Array(length()?),
                (Op::TypeArray, Count::Array(outer)) => {
                    Count::Array(outer.saturating_mul(length()?))
                }
                _ => Count::Unsized,
            };
            ty = module.operand(ty, 0)?;
        }
        let group = module.number(whole(variable), Decoration::DescriptorSet).unwrap_or(0);
        let binding = module.number(whole(variable), Decoration::Binding);
        let name = self.variable_name(variable, ty);
        let binding = binding.ok_or_else(|| {
            format!("`{}` has no binding", name.as_deref().unwrap_or("a resource"))
        })?;
        let (kind, contents) = self.kind(variable, class, ty)?;
        let is_read_as_colour = count != Count::One && self.uses.coloured.contains(&id(variable));
        let mut resource = Resource {
            declaration: self
                .found
                .declare(name.unwrap_or_else(|| format!("binding_{group}_{binding}"))),
            group,
            binding,
            kind,
            count,
            ty: contents,
            visibility: Stages::default(),
            dynamic_offset: false,
            shared_group: false,
            register: None,
            only_for: None,
            is_read_as_colour: false,
        };
        resource.set_joint_kind(kind, is_read_as_colour);
        Ok(resource)
    }

    pub(super) fn immediates(&mut self, variable: &Instruction) -> Result<Immediates, Fault> {
        let block = self.module.pointee(variable)?;
        let name = self.variable_name(variable, block).unwrap_or_else(|| "immediates".into());
        Ok(Immediates {
            declaration: self.found.declare(name),
            ty: self.block(block, false)?,
            visibility: Stages::default(),
            register: None,
            only_for: None,
        })
    }

    /// A block with no instance name goes by its own.
    fn variable_name(&self, variable: &Instruction, ty: &Instruction) -> Option<String> {
        let block = || self.module.name(whole(ty)).filter(|_| ty.class.opcode == Op::TypeStruct);
        let name = self.module.name(whole(variable)).or_else(|| block().map(names::structure));
        name.map(names::variable).filter(|name| !name.is_empty())
    }

    fn kind(
        &mut self,
        variable: &Instruction,
        class: StorageClass,
        ty: &Instruction,
    ) -> Result<(ResourceKind, Option<Type>), Fault> {
        let module = self.module;
        let is_compared = self.uses.compared.contains(&id(variable));
        let sampler =
            |compares| if compares { SamplerKind::Comparison } else { SamplerKind::Filtering };
        let kind = match (class, ty.class.opcode) {
            (StorageClass::Uniform, Op::TypeStruct)
                if !module.has(whole(ty), Decoration::BufferBlock) =>
            {
                return Ok((ResourceKind::UniformBuffer, Some(self.block(ty, true)?)));
            }
            (StorageClass::Uniform | StorageClass::StorageBuffer, Op::TypeStruct) => {
                let is_read_only = |target| module.has(target, Decoration::NonWritable);
                let mut members = (0..ty.operands.len()).map(|index| member(ty, index));
                // No API binds a buffer for writing alone.
                let access = match is_read_only(whole(variable)) || members.all(is_read_only) {
                    true => Access::Read,
                    false => Access::ReadWrite,
                };
                return Ok((ResourceKind::StorageBuffer(access), Some(self.block(ty, false)?)));
            }
            (StorageClass::UniformConstant, Op::TypeSampler) => {
                ResourceKind::Sampler(sampler(is_compared))
            }
            (StorageClass::UniformConstant, Op::TypeImage) => self.image(variable, ty)?,
            (StorageClass::UniformConstant, Op::TypeSampledImage) => {
                match self.image(variable, module.operand(ty, 0)?)? {
                    ResourceKind::Texture(texture) => ResourceKind::CombinedSampler(
                        texture,
                        sampler(texture.sample == SampleKind::Depth),
                    ),
                    other => other,
                }
            }
            (StorageClass::UniformConstant, Op::TypeAccelerationStructureKHR) => {
                let wanted = Operand::Capability(Capability::RayQueryPositionFetchKHR);
                let vertex_return =
                    module.all(Op::Capability).any(|it| it.operands.contains(&wanted));
                ResourceKind::AccelerationStructure { vertex_return }
            }
            _ => {
                let name = module.name(whole(variable)).unwrap_or("a resource");
                return Err(format!(
                    "`{name}` is an Op{}, which no binding can hold",
                    ty.class.opname
                ));
            }
        };
        Ok((kind, None))
    }

    fn image(&self, variable: &Instruction, image: &Instruction) -> Result<ResourceKind, Fault> {
        use Operand::LiteralBit32 as Number;
        let module = self.module;
        let [
            _,
            Operand::Dim(dim),
            Number(depth),
            Number(arrayed),
            Number(samples),
            Number(sampled),
            Operand::ImageFormat(format),
            ..,
        ] = image.operands[..]
        else {
            return Err(malformed(image));
        };
        let dimension = match (dim, arrayed != 0) {
            (Dim::Dim1D | Dim::DimBuffer, false) => Dimension::D1,
            (Dim::Dim1D, true) => Dimension::D1Array,
            (Dim::Dim2D | Dim::DimSubpassData, false) => Dimension::D2,
            (Dim::Dim2D, true) => Dimension::D2Array,
            (Dim::Dim3D, false) => Dimension::D3,
            (Dim::DimCube, false) => Dimension::Cube,
            (Dim::DimCube, true) => Dimension::CubeArray,
            _ => return Err(format!("Vulkan has no image with the dimension {dim:?}")),
        };
        let sample = match scalar(module.operand(image, 0)?)? {
            Scalar::F16 | Scalar::F32 | Scalar::F64 => SampleKind::Float,
            Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => SampleKind::Sint,
            _ => SampleKind::Uint,
        };
        let multisampled = samples != 0;
        let texture = |sample| match sample {
            SampleKind::Float if multisampled => {
                TextureType::new(dimension, SampleKind::UnfilterableFloat, true)
            }
            _ => TextureType::new(dimension, sample, multisampled),
        };
        let has = |decoration| module.has(whole(variable), decoration);
        let access = match (has(Decoration::NonWritable), has(Decoration::NonReadable)) {
            _ if self.uses.atomic.contains(&id(variable)) => Access::Atomic,
            (true, _) => Access::Read,
            (_, true) => Access::Write,
            _ => Access::ReadWrite,
        };
        let storage = StorageTextureType::new(
            dimension,
            sample,
            multisampled,
            storage_format(format),
            access,
        );
        let is_depth = depth == 1 || self.uses.compared.contains(&id(variable));
        Ok(match (dim, sampled == 2) {
            (Dim::DimSubpassData, _) => {
                let index = module.number(whole(variable), Decoration::InputAttachmentIndex);
                ResourceKind::InputAttachment(texture(sample), index.unwrap_or(0))
            }
            (Dim::DimBuffer, true) => ResourceKind::StorageTexelBuffer(storage),
            (Dim::DimBuffer, false) => ResourceKind::TexelBuffer(sample),
            (_, true) => ResourceKind::StorageTexture(storage),
            _ if is_depth && sample == SampleKind::Float => {
                ResourceKind::Texture(texture(SampleKind::Depth))
            }
            _ => ResourceKind::Texture(texture(sample)),
        })
    }
}

/// What one entry point shows by its use of a resource holds for all.
pub fn joint_kind(a: ResourceKind, b: ResourceKind) -> Option<ResourceKind> {
    let as_atomic = |mut kind| {
        if let ResourceKind::StorageTexture(it) | ResourceKind::StorageTexelBuffer(it) = &mut kind {
            it.access = Access::Atomic;
        }
        kind
    };
    kind_by_use(a, b).or([a, b].into_iter().find(|it| [as_atomic(a), as_atomic(b)] == [*it; 2]))
}

fn storage_format(format: ImageFormat) -> Option<StorageFormat> {
    // SPIR-V's `Rgba8ui` is our `rgba8uint`, and its plain `Rgba8` is `rgba8unorm`.
    const ENDINGS: [(&str, &str); 5] =
        [("snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
    if format == ImageFormat::R11fG11fB10f {
        return Some(StorageFormat::Rg11b10Ufloat);
    }
    let name = format!("{format:?}").to_lowercase();
    let (channels, ending) =
        ENDINGS.iter().find_map(|(from, to)| Some((name.strip_suffix(from)?, to)))?;
    StorageFormat::from_name(&format!("{channels}{ending}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_has_a_name_of_its_own() {
        let formats = (0..64).filter_map(ImageFormat::from_u32);
        let ours: std::collections::BTreeSet<_> = formats.clone().map(storage_format).collect();
        assert_eq!(ours.len(), formats.count());
        assert_eq!(storage_format(ImageFormat::Unknown), None);
        assert_eq!(storage_format(ImageFormat::Rgb10A2), Some(StorageFormat::Rgb10a2Unorm));
        assert_eq!(storage_format(ImageFormat::Rg16i), Some(StorageFormat::Rg16Sint));
    }
}
