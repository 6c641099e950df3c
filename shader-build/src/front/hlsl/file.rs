//! One file as it is about to be compiled, and what its declarations alone say of its interface.

use shader_runtime::{Count, ResourceKind, SampleKind, SamplerKind, Scalar, SlotClass};

use super::entry_points::Entry;
use super::fields::Reader;
use super::globals::{GLOBALS, Globals, Request, base_type};
use super::kinds::View;
use super::numbering::Numbering;
use super::setup::Setup;
use super::varyings;
use crate::front::compiled::{self, Declarations};
use crate::model::interface::{Interface, Resource, Type};
use crate::model::shader::Language;
use crate::spirv::reflect::Reflection;
use crate::unit::Input;

pub struct File<'a> {
    pub input: &'a Input<'a>,
    pub setup: &'a Setup,
    pub globals: &'a Globals<'a>,
    pub numbering: Numbering,
    pub entries: Vec<Entry>,
}

impl<'a> File<'a> {
    pub fn source(&self) -> &'a Declarations<'a> {
        self.globals.source
    }

    pub fn fields(&self) -> Reader<'a> {
        Reader::new(self.globals, self.setup)
    }

    /// The declaration of `request`, if DXC is sure to see it.
    pub fn view(&self, request: &Request) -> Option<View<'a>> {
        let (source, variable) = (self.source(), *self.globals.declared.get(&request.name)?);
        let format = source.attribute(&variable.lead, "image_format");
        let is_block = request.name == GLOBALS || request.is_push_constant;
        source.flat.is_certain(variable.lead.start..variable.tail.end).then(|| View {
            base: if is_block { "cbuffer" } else { base_type(source.type_name(variable)) },
            class: request.class,
            texel: self.fields().texel(variable),
            format: format.map(|(_, name)| source.text(name.start).trim_matches('"')),
        })
    }

    /// A resource that nothing uses, with Direct3D's layout for its contents.
    pub fn unused(&self, request: &Request, reflection: &mut Reflection) -> Option<Resource> {
        let (view, numbers) = (self.view(request)?, self.numbering.get(&request.name)?);
        let kind = view.kind()?;
        let ty = match kind {
            _ if view.base == "ByteAddressBuffer" => Some(words()),
            ResourceKind::UniformBuffer | ResourceKind::StorageBuffer(_) => {
                let (packing, field) = self.fields().contents(&request.name)?;
                Some(packing.contents(&field, reflection))
            }
            _ => None,
        };
        let count = match (request.count, self.globals.declared[&request.name].dimensions.len()) {
            (Some(1), 0) => Count::One,
            _ if request.name == GLOBALS => Count::One,
            (Some(length), _) => Count::Array(length),
            (None, 2) => Count::Unsized,
            (None, _) => return None,
        };
        Some(self.resource(
            &request.name,
            (numbers.group, numbers.binding),
            kind,
            count,
            ty,
            reflection,
        ))
    }

    /// `name` is the one that the compiler sees.
    pub fn resource(
        &self,
        name: &str,
        (group, binding): (u32, u32),
        kind: ResourceKind,
        count: Count,
        ty: Option<Type>,
        reflection: &Reflection,
    ) -> Resource {
        let kind = match kind {
            ResourceKind::Texture(texture)
                if self.globals.find_request(name).is_some_and(|it| it.is_combined) =>
            {
                let compares = texture.sample == SampleKind::Depth;
                ResourceKind::CombinedSampler(
                    texture,
                    if compares { SamplerKind::Comparison } else { SamplerKind::Filtering },
                )
            }
            other => other,
        };
        let declaration = reflection.declare(name.trim_start_matches('$').to_owned());
        Resource::new(declaration, (group, binding), kind, count, ty)
    }

    /// Whether it is the sampler of `[[vk::combinedImageSampler]]`, which its texture stands for.
    pub fn is_combined_sampler(&self, name: &str) -> bool {
        self.globals
            .find_request(name)
            .is_some_and(|it| it.is_combined && it.class == SlotClass::Sampler)
    }

    /// Adds what only the source knows: the user's names, their places, and the constants.
    pub fn name(&self, interface: &mut Interface) {
        interface.constants = compiled::constants(&[self.source()], Language::Hlsl);
        compiled::name_declarations(interface, self.source(), &self.globals.aliases);
        varyings::name(interface, self.source(), self.setup.is_for_direct3d);
    }
}

/// The contents of a raw buffer.
pub fn words() -> Type {
    Type::Array { element: Type::Scalar(Scalar::U32).into(), length: None, stride: 4 }
}
