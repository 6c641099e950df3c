//! What the instructions on images share: their optional operands, coordinates and results.

use naga::Scalar;
use naga::ScalarKind::Sint;
use rspirv::spirv::{ImageOperands as Mask, Op};

use super::allowed::untranslatable;
use super::draft::{Draft, Id, Image, Instruction, Result};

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

pub fn read(module: &Draft, instruction: &Instruction) -> Result<Operands> {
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
pub fn texel_coordinate(module: &Draft, image: Image, given: Id, offset: Option<Id>) -> Id {
    let whole =
        module.head(module.as_32_bits(given, Sint), image.axes() + u32::from(image.arrayed));
    let Some(offset) = offset else { return whole };
    let mut offset = module.as_32_bits(offset, Sint);
    if image.arrayed {
        offset = module.construct(module.type_of(whole), &[offset, module.int(0)]);
    }
    module.binary(Op::IAdd, whole, offset)
}

/// What Vulkan reads from a depth texture with no comparison.
pub fn depth_as_color(module: &Draft, depth: Id) -> Id {
    let (zero, one) = (module.float(0.0), module.float(1.0));
    module.construct(module.numeric(Scalar::F32, 4), &[depth, zero, zero, one])
}
