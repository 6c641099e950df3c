//! What each global variable asks of a layout.

use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use shader_runtime::{
    Access, Count, Dimension, ResourceKind, SampleKind, SamplerKind, Scalar, Stages, StorageFormat,
    StorageTextureType, TextureType,
};

use super::constants::scalar;
use super::names;
use super::reflector::Reflector;
use crate::model::interface::{Immediates, Resource, Type};
use crate::model::problem::Problem;
use crate::spirv::module::{Defect, Instruction, misplaced};

impl Reflector<'_> {
    /// A warning, if the variable is a handle of a type that no [`ResourceKind`] stands for.
    pub(super) fn beyond_bindings(
        &self,
        variable: &Instruction,
        class: StorageClass,
    ) -> Result<Option<Problem>, Defect> {
        use Op::{TypeAccelerationStructureKHR, TypeImage, TypeSampledImage, TypeSampler};
        let mut ty = self.module.pointee(variable)?;
        while let Op::TypeArray | Op::TypeRuntimeArray = ty.op {
            ty = self.module.operand(ty, 0)?;
        }
        let is_held = matches!(
            ty.op,
            TypeSampler | TypeImage | TypeSampledImage | TypeAccelerationStructureKHR
        );
        Ok((class == StorageClass::UniformConstant && !is_held).then(|| {
            let name = self.module.name(variable.whole()).unwrap_or("a resource");
            let [group, binding] = [Decoration::DescriptorSet, Decoration::Binding]
                .map(|it| self.module.decoration(variable.whole(), it).unwrap_or(0));
            Problem::new(format!("`{name}` is an Op{}, which no binding can hold", ty.name()))
                .note("it is in the artifact, but not in the bindings or the manifest")
                .help(format!("bind it yourself, at binding {binding} of set {group}"))
        }))
    }

    pub(super) fn resource(
        &mut self,
        variable: &Instruction,
        class: StorageClass,
    ) -> Result<Resource, Defect> {
        let module = self.module;
        let (mut ty, mut count) = (module.pointee(variable)?, Count::One);
        while let op @ (Op::TypeArray | Op::TypeRuntimeArray) = ty.op {
            let length = || self.constants.count(ty.args[1]);
            count = match (op, count) {
                (Op::TypeArray, Count::One) => Count::Array(length()?),
                (Op::TypeArray, Count::Array(outer)) => {
                    Count::Array(outer.saturating_mul(length()?))
                }
                _ => Count::Unsized,
            };
            ty = module.operand(ty, 0)?;
        }
        let group = module.decoration(variable.whole(), Decoration::DescriptorSet).unwrap_or(0);
        let binding = module.decoration(variable.whole(), Decoration::Binding);
        let name = self.variable_name(variable, ty);
        let binding = binding.ok_or_else(|| {
            format!("`{}` has no binding", name.as_deref().unwrap_or("a resource"))
        })?;
        let (kind, contents) = self.kind(variable, class, ty)?;
        let is_read_as_colour = count != Count::One && self.uses.coloured.contains(&variable.id);
        let name = name.unwrap_or_else(|| format!("binding_{group}_{binding}"));
        let mut resource =
            Resource::new(self.found.declare(name), (group, binding), kind, count, contents);
        resource.set_joint_kind(kind, is_read_as_colour);
        Ok(resource)
    }

    pub(super) fn immediates(&mut self, variable: &Instruction) -> Result<Immediates, Defect> {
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
        let block = || self.module.name(ty.whole()).filter(|_| ty.op == Op::TypeStruct);
        let name = self.module.name(variable.whole()).or_else(|| block().map(names::structure));
        name.map(names::variable).filter(|name| !name.is_empty())
    }

    fn kind(
        &mut self,
        variable: &Instruction,
        class: StorageClass,
        ty: &Instruction,
    ) -> Result<(ResourceKind, Option<Type>), Defect> {
        let module = self.module;
        let is_compared = self.uses.compared.contains(&variable.id);
        let sampler =
            |compares| if compares { SamplerKind::Comparison } else { SamplerKind::Filtering };
        let kind = match (class, ty.op) {
            (StorageClass::Uniform, Op::TypeStruct)
                if !module.has(ty.whole(), Decoration::BufferBlock) =>
            {
                return Ok((ResourceKind::UniformBuffer, Some(self.block(ty, true)?)));
            }
            (StorageClass::Uniform | StorageClass::StorageBuffer, Op::TypeStruct) => {
                let is_read_only = |target| module.has(target, Decoration::NonWritable);
                let mut members = (0..ty.args.len()).map(|index| ty.member(index));
                // No API binds a buffer for writing alone.
                let access = match is_read_only(variable.whole()) || members.all(is_read_only) {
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
                let wanted = Some(Capability::RayQueryPositionFetchKHR);
                let vertex_return = module.all(Op::Capability).any(|it| it.capability() == wanted);
                ResourceKind::AccelerationStructure { vertex_return }
            }
            _ => return Err(misplaced(ty)),
        };
        Ok((kind, None))
    }

    fn image(&self, variable: &Instruction, image: &Instruction) -> Result<ResourceKind, Defect> {
        let module = self.module;
        let (Op::TypeImage, &[_, dim, depth, arrayed, samples, _, format, ..]) =
            (image.op, &image.args[..])
        else {
            return Err(misplaced(image));
        };
        let (dim, format) = Dim::from_u32(dim)
            .zip(ImageFormat::from_u32(format))
            .ok_or_else(|| misplaced(image))?;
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
        let has = |decoration| module.has(variable.whole(), decoration);
        let access = match (has(Decoration::NonWritable), has(Decoration::NonReadable)) {
            _ if self.uses.atomic.contains(&variable.id) => Access::Atomic,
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
        let is_depth = depth == 1 || self.uses.compared.contains(&variable.id);
        Ok(match (dim, image.is_storage_image()) {
            (Dim::DimSubpassData, _) => {
                let index = module.decoration(variable.whole(), Decoration::InputAttachmentIndex);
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
