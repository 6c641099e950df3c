//! Rewrites every image instruction with the few operands that naga's reader keeps.

use naga::ScalarKind::{Sint, Uint};
use naga::{Expression, ImageClass, ImageQuery, Scalar, TypeInner};
use rspirv::spirv::{Dim, ImageOperands as Mask, Op};

use super::allowed::untranslatable;
use super::module::{Chain, Edit, Id, Image, Instruction, Module, Result};
use super::texels::{self, Access};
use super::{Read, handles, sampling};
use crate::model::interface::Interface;

/// The optional operands that are allowed.
#[derive(Default)]
pub struct Operands {
    pub bias: Option<Id>,
    pub level: Option<Id>,
    pub gradients: Option<[Id; 2]>,
    pub offset: Option<Id>,
    /// One for each texel of a gather.
    pub offsets: Option<Id>,
    pub sample: Option<Id>,
}

pub fn rewrite(module: &mut Module, interface: &Interface) -> Result {
    let handles = handles::retype(module, interface)?;
    let mut helpers = sampling::Helpers::default();
    let mut accesses = texels::Helpers::default();
    module.rewrite(|module, instruction| {
        let Instruction { op, ty, ref args, .. } = *instruction;
        // Each use loads its own.
        if module.holds_handle(ty) {
            return Ok(Edit::Remove);
        }
        if op == Op::ImageTexelPointer
            || !instruction.ids().any(|id| module.holds_handle(module.type_of(id)))
        {
            return Ok(Edit::Keep);
        }
        let is_query = matches!(
            op,
            Op::ImageQuerySize
                | Op::ImageQuerySizeLod
                | Op::ImageQueryLevels
                | Op::ImageQuerySamples
        );
        if !is_query && op != Op::ImageQueryLod && instruction.image_mask_position().is_none() {
            return module.refuse("a resource is chosen at run time, other than by an array index");
        }
        let (texture, image) = handles.texture(module, args[0])?;
        let operands = operands(module, instruction)?;
        let loaded = || handles::load(module, &texture);
        let value = match op {
            Op::ImageQuerySize if handles.is_texel_buffer(&texture) => {
                return module.refuse("the size of a texel buffer has no translation");
            }
            Op::ImageQuerySize | Op::ImageQuerySizeLod => {
                // A cube that has become an array of faces still has only two sizes.
                let arrayed = image.arrayed && module.components(ty) > image.axes().min(2);
                size(module, loaded(), Image { arrayed, ..image }, args.get(1).copied())
            }
            _ if is_query => module.op(op, module.numeric(Scalar::U32, 1), &[loaded()]),
            Op::ImageFetch | Op::ImageRead => {
                fetch(module, (&texture, image), args[1], &operands, &mut accesses)
            }
            Op::ImageWrite if operands.level.is_some() => {
                return module.refuse("a store to a mip level has no translation");
            }
            Op::ImageWrite => {
                let at = texel_coordinate(module, image, args[1], None);
                let texel = module.as_kind(args[2], image.scalar.kind);
                if texture.indices.is_empty() {
                    module.statement(op, &[loaded(), at, texel]);
                } else {
                    let texel = four_components(module, texel);
                    accesses.call(module, Access::Store, (&texture, image), at, &[texel]);
                }
                return Ok(Edit::Remove);
            }
            _ => {
                let sampler = handles.sampler(module, args[0])?;
                let site = sampling::Site { module, texture, sampler, image };
                match op {
                    Op::ImageQueryLod => site.query_level(args[1], &mut helpers)?,
                    _ => site.sample(instruction, &operands, &mut helpers)?,
                }
            }
        };
        let value = module.head(value, module.components(ty));
        Ok(Edit::Replace(match module.scalar(ty) {
            scalar if scalar.width == 4 => module.bitcast(value, ty),
            Scalar::F16 => module.op(Op::FConvert, ty, &[value]),
            _ => module.op(Op::UConvert, ty, &[value]),
        }))
    })?;
    helpers.declare(module);
    accesses.call_for_atomics(module, &handles)?;
    accesses.declare(module);
    Ok(())
}

fn operands(module: &Module, instruction: &Instruction) -> Result<Operands> {
    let words = instruction.image_mask_position().and_then(|at| instruction.args.get(at..));
    let mut words = words.unwrap_or_default().iter().copied();
    let mut operands = Operands::default();
    let mask = words.next().unwrap_or(0);
    for flag in (0..32).map(|bit| Mask::from_bits_retain(mask & 1 << bit)) {
        match flag {
            Mask::BIAS => operands.bias = words.next(),
            Mask::LOD => operands.level = words.next(),
            Mask::GRAD => operands.gradients = words.next().zip(words.next()).map(Into::into),
            Mask::CONST_OFFSET | Mask::OFFSET => operands.offset = words.next(),
            Mask::CONST_OFFSETS => operands.offsets = words.next(),
            Mask::SAMPLE => operands.sample = words.next(),
            // The texel's type says the sign already.
            Mask::NONE | Mask::SIGN_EXTEND | Mask::ZERO_EXTEND | Mask::NONTEMPORAL => {}
            _ => {
                let name = flag.iter_names().next().map_or("", |(name, _)| name);
                return untranslatable(
                    module,
                    "image operand",
                    format_args!("{}", heck::AsUpperCamelCase(name)),
                );
            }
        }
    }
    Ok(operands)
}

/// Signed, with the offset added, and with the layer last.
pub fn texel_coordinate(module: &Module, image: Image, given: Id, offset: Option<Id>) -> Id {
    let whole =
        module.head(module.as_32_bits(given, Sint), image.axes() + u32::from(image.arrayed));
    let Some(offset) = offset else { return whole };
    let mut offset = module.as_32_bits(offset, Sint);
    if image.arrayed {
        offset = module.construct(module.type_of(whole), &[offset, module.int(0)]);
    }
    module.binary(Op::IAdd, whole, offset)
}

fn four_components(module: &Module, texel: Id) -> Id {
    let (scalar, count) =
        (module.scalar(module.type_of(texel)), module.components(module.type_of(texel)));
    let mut parts = vec![module.zero(module.numeric(scalar, 1)); 5 - count as usize];
    parts[0] = texel;
    if count == 4 { texel } else { module.construct(module.numeric(scalar, 4), &parts) }
}

fn fetch(
    module: &Module,
    (texture, image): (&Chain, Image),
    coordinate: Id,
    operands: &Operands,
    accesses: &mut texels::Helpers,
) -> Id {
    let at = texel_coordinate(module, image, coordinate, operands.offset);
    let (mask, index) = match image.multisampled {
        true => (Mask::SAMPLE, operands.sample),
        false => (Mask::LOD, operands.level),
    };
    let index = index.map_or(module.int(0), |id| module.as_32_bits(id, Sint));
    let texel = if texture.indices.is_empty() {
        let args = [handles::load(module, texture), at, mask.bits(), index];
        let ty = module.numeric(image.scalar, if image.depth { 1 } else { 4 });
        module.op(Op::ImageFetch, ty, &args[..if image.storage { 2 } else { 4 }])
    } else {
        accesses.call(module, Access::Load, (texture, image), at, &[index])
    };
    if image.depth { depth_as_color(module, texel) } else { texel }
}

/// What Vulkan reads from a depth texture with no comparison.
pub fn depth_as_color(module: &Module, depth: Id) -> Id {
    let (zero, one) = (module.float(0.0), module.float(1.0));
    module.construct(module.numeric(Scalar::F32, 4), &[depth, zero, zero, one])
}

/// The extent, then the layers of an array.
pub fn size(module: &Module, texture: Id, image: Image, level: Option<Id>) -> Id {
    let axes = if image.dim == Dim::DimCube { 2 } else { image.axes() };
    let ty = module.numeric(Scalar::U32, axes);
    let extent = match level {
        Some(level) => {
            module.op(Op::ImageQuerySizeLod, ty, &[texture, module.as_32_bits(level, Uint)])
        }
        None => module.op(Op::ImageQuerySize, ty, &[texture]),
    };
    if !image.arrayed {
        return extent;
    }
    let senseless = if image.multisampled { Op::ImageQueryLevels } else { Op::ImageQuerySamples };
    let layers = module.op(senseless, module.numeric(Scalar::U32, 1), &[texture]);
    module.construct(module.numeric(Scalar::U32, axes + 1), &[extent, layers])
}

/// The reader never asks for a number of layers, so [`size`] asks in its place what makes no sense:
/// the levels of a multisampled texture, or the samples of any other.
pub fn restore_layer_counts(read: &mut Read) {
    let naga::Module { functions, global_variables, types, .. } = &mut read.ir;
    for (_, function) in functions.iter_mut() {
        let expressions = &mut function.expressions;
        let class = |mut image| loop {
            match expressions[image] {
                Expression::Access { base, .. } => image = base,
                Expression::GlobalVariable(global) => {
                    let mut ty = &types[global_variables[global].ty].inner;
                    if let TypeInner::BindingArray { base, .. } = *ty {
                        ty = &types[base].inner;
                    }
                    break if let TypeInner::Image { class, .. } = *ty {
                        Some(class)
                    } else {
                        None
                    };
                }
                _ => break None,
            }
        };
        let senseless = expressions.iter().filter_map(|(handle, expression)| {
            let Expression::ImageQuery { image, query } = *expression else { return None };
            match (query, class(image).is_some_and(ImageClass::is_multisampled)) {
                (ImageQuery::NumLevels, true) | (ImageQuery::NumSamples, false) => {
                    Some((handle, image))
                }
                _ => None,
            }
        });
        for (handle, image) in senseless.collect::<Vec<_>>() {
            expressions[handle] = Expression::ImageQuery { image, query: ImageQuery::NumLayers };
        }
    }
}
