//! Textures and samplers that nothing uses, and that slangc therefore leaves out of its module.
//!
//! The plain ones are described from their declarations and slangc's reflection, which saves the run
//! that would keep them.

use rspirv::spirv::Decoration;
use shader_runtime::{Count, Dimension, ResourceKind, SampleKind, SamplerKind, TextureType};

use super::json::Json;
use crate::front::compiled::Declarations;
use crate::model::interface::Resource;
use crate::spirv::module::Module;
use crate::spirv::reflect::Reflection;

/// Each type with its shape in slangc's reflection. None of them needs a feature of the device.
const TEXTURES: [(&str, &str, Dimension); 4] = [
    ("Texture2D", "texture2D", Dimension::D2),
    ("Texture2DArray", "texture2D", Dimension::D2Array),
    ("Texture3D", "texture3D", Dimension::D3),
    ("TextureCube", "textureCube", Dimension::Cube),
];

pub struct Unused {
    name: String,
    /// Its group and its binding.
    slot: (u32, u32),
    kind: ResourceKind,
}

impl Unused {
    /// Gives nothing where only slangc can tell what the parameter would be in a module.
    pub fn describe(parameter: &Json, sources: &[Declarations], module: &Module) -> Option<Self> {
        let (name, binding) = (parameter.text("name"), parameter.get("binding"));
        let slot = (binding.number("space").unwrap_or(0), binding.number("index")?);
        let is_taken = module.globals().any(|it| {
            let number = |decoration| module.decoration(it.whole(), decoration);
            number(Decoration::DescriptorSet).zip(number(Decoration::Binding)) == Some(slot)
        });
        let kind = kind(declared_type(name, sources)?, parameter.get("type"))?;
        (binding.text("kind") == "descriptorTableSlot" && !is_taken).then(|| Self {
            name: name.to_owned(),
            slot,
            kind,
        })
    }

    pub fn add_to(self, reflection: &mut Reflection) {
        let declaration = reflection.declare(self.name);
        let resource = Resource::new(declaration, self.slot, self.kind, Count::One, None);
        reflection.add_resource(resource, Vec::new());
    }
}

/// The name of the type of the one global variable of this name, if slangc is sure to see that.
fn declared_type<'a>(name: &str, sources: &[Declarations<'a>]) -> Option<&'a str> {
    let all = sources.iter().flat_map(|source| source.variables.iter().map(move |it| (source, it)));
    let mut namesakes = all.filter(|(source, it)| source.text(it.name) == name);
    let (source, variable) = namesakes.next()?;
    let is_plain = namesakes.next().is_none()
        && !variable.is_in_namespace
        && source.flat.is_certain(variable.lead.start..variable.tail.end);
    is_plain.then(|| source.type_name(variable))
}

fn kind(declared: &str, reflected: &Json) -> Option<ResourceKind> {
    match (declared, reflected.text("kind")) {
        // A module does not say that a sampler compares either. `naming` adds that.
        ("SamplerState" | "SamplerComparisonState", "samplerState") => {
            Some(ResourceKind::Sampler(SamplerKind::Filtering))
        }
        (_, "resource") => {
            let shape = reflected.text("baseShape");
            let (.., dimension) = TEXTURES.iter().find(|it| (it.0, it.1) == (declared, shape))?;
            let texel = reflected.get("resultType");
            let sample = match texel.find("elementType").unwrap_or(texel).text("scalarType") {
                "float32" => SampleKind::Float,
                "int32" => SampleKind::Sint,
                "uint32" => SampleKind::Uint,
                _ => return None,
            };
            Some(ResourceKind::Texture(TextureType::new(*dimension, sample, false)))
        }
        _ => None,
    }
}
