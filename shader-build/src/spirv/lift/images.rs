//! Rewrites every image instruction with the few operands that naga's reader keeps.

use naga::Scalar;
use naga::ScalarKind::Sint;
use rspirv::spirv::{ImageOperands as Mask, Op};

use super::draft::{Access, Chain, Draft, Edit, Id, Image, Instruction, Result};
use super::operands::{self, Operands, depth_as_color, texel_coordinate};
use super::{handles, layers, sampling, texels};
use crate::ir::marks::Mark;

pub fn rewrite(module: &mut Draft) -> Result {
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
        let (texture, image) = handles::texture(module, args[0])?;
        let operands = operands::read(module, instruction)?;
        let loaded = || handles::load(module, &texture);
        let value = match op {
            Op::ImageQuerySize if module.marks.contains(&(texture.root, Mark::TexelBuffer)) => {
                return module.refuse("the size of a texel buffer has no translation");
            }
            Op::ImageQuerySize | Op::ImageQuerySizeLod => {
                // A cube that has become an array of faces still has only two sizes.
                let arrayed = image.arrayed && module.components(ty) > image.axes().min(2);
                layers::size(module, loaded(), Image { arrayed, ..image }, args.get(1).copied())
            }
            _ if is_query => module.op(op, module.numeric(Scalar::U32, 1), &[loaded()]),
            Op::ImageFetch | Op::ImageRead => fetch(module, (&texture, image), args[1], &operands),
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
                    texels::call(module, Access::Store, (&texture, image), at, &[texel]);
                }
                return Ok(Edit::Remove);
            }
            _ => {
                let sampler = handles::sampler(module, args[0])?;
                let site = sampling::Site { module, texture, sampler, image };
                match op {
                    Op::ImageQueryLod => site.query_level(args[1])?,
                    _ => site.sample(instruction, &operands)?,
                }
            }
        };
        let value = module.head(value, module.components(ty));
        Ok(Edit::Replace(match module.scalar(ty) {
            scalar if scalar.width == 4 => module.bitcast(value, ty),
            Scalar::F16 => module.op(Op::FConvert, ty, &[value]),
            _ => module.op(Op::UConvert, ty, &[value]),
        }))
    })
}

fn four_components(module: &Draft, texel: Id) -> Id {
    let (scalar, count) =
        (module.scalar(module.type_of(texel)), module.components(module.type_of(texel)));
    let mut parts = vec![module.zero(module.numeric(scalar, 1)); 5 - count as usize];
    parts[0] = texel;
    if count == 4 { texel } else { module.construct(module.numeric(scalar, 4), &parts) }
}

fn fetch(
    module: &Draft,
    (texture, image): (&Chain, Image),
    coordinate: Id,
    operands: &Operands,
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
        texels::call(module, Access::Load, (texture, image), at, &[index])
    };
    if image.depth { depth_as_color(module, texel) } else { texel }
}

#[test]
#[ignore = "needs glslang"]
fn a_fetch_keeps_its_offset() {
    let source = "layout(binding = 0) uniform texture2D t;
        void main() { o = texelFetchOffset(t, i.xy, 0, ivec2(3, 2)); }";
    super::testing::check(
        rewrite as _,
        "frag",
        source,
        [".xy, 0i)", ".xy + vec2<i32>(3i, 2i)), 0i)"],
    );
}
