//! The flags that a shader needs and that DXC leaves out of its container.
//!
//! DXC 1.8.2502 forgets `SampleCmpGradientOrBias` when an ordinary sample follows the one that
//! needs it. And it sets `TypedUAVLoadAdditionalFormats` only for several channels, as it does not
//! know a texture's format, while Direct3D asks for it with every format but those of `R32`.

use naga::Expression;
use shader_runtime::{ResourceKind, StorageFormat};

use crate::back::Job;
use crate::ir::Program;
use crate::ir::features::Flag;
use crate::model::interface::Resource;
use crate::model::settings::Version;
use crate::unit::{HlslSource, Part};

/// For a translation: those among the flags that the walk of its IR found.
pub fn of_walk(walked: &[Flag]) -> impl Iterator<Item = Flag> {
    let is_omitted = |it: &Flag| matches!(it, Flag::SampleCmpGradientOrBias | Flag::TypedUavLoads);
    walked.iter().copied().filter(is_omitted)
}

/// For an entry point of an HLSL source, which DXC takes from `model` on.
pub fn of_source(part: &dyn Part, source: &dyn HlslSource, model: Version, job: &Job) -> Vec<Flag> {
    let comparison = Flag::SampleCmpGradientOrBias.facts();
    let compares =
        model >= comparison.model && comparison.words.iter().any(|it| source.text().contains(it));
    let mut narrow = job.interface.resources.iter().filter(|it| is_narrow(it, source));
    let flags = [
        (compares, Flag::SampleCmpGradientOrBias),
        (narrow.any(|it| is_loaded(it, part, job)), Flag::TypedUavLoads),
    ];
    flags.into_iter().filter_map(|(is_needed, flag)| is_needed.then_some(flag)).collect()
}

/// Whether it is a storage texture that is declared with one channel of less than 32 bits.
fn is_narrow(resource: &Resource, source: &dyn HlslSource) -> bool {
    let (ResourceKind::StorageTexture(ty) | ResourceKind::StorageTexelBuffer(ty)) = resource.kind
    else {
        return false;
    };
    let format = ty.format.map_or("", StorageFormat::name);
    let is_normalized = source.normalized_resources().contains(&resource.declaration.name);
    format.starts_with("r8") || format.starts_with("r16") || format == "r32float" && is_normalized
}

/// Where the shader has no translation to look into, a load is assumed.
fn is_loaded(resource: &Resource, part: &dyn Part, job: &Job) -> bool {
    let Ok(ir) = part.ir(job.interface) else { return true };
    let binding = naga::ResourceBinding { group: resource.group, binding: resource.binding };
    let load = Program::new(ir).find_expression(|scope, it| {
        let &Expression::ImageLoad { image, .. } = it else { return false };
        let global = scope.function.originating_global(image);
        global.is_some_and(|it| scope.module.global_variables[it].binding == Some(binding))
    });
    load.is_some()
}
