//! Sampling and gathering.
//!
//! Most samples go straight through naga's reader. The others call a helper function, whose body is
//! written once the module is naga's IR: a marked placeholder where that IR cannot say the sample, or the
//! sample itself where only the reader fails.

use std::mem;

use naga::ScalarKind::{Float, Sint};
use naga::{FunctionArgument, Scalar, Type as IrType, TypeInner};
use rspirv::spirv::{Dim, GlslStd450Op as Glsl, ImageOperands as Mask, Op};

use super::draft::{Chain, Draft, Id, Image, Instruction, Purpose, Result, Type};
use super::operands::{Operands, depth_as_color};
use super::read::Read;
use super::{handles, helpers, layers};
use crate::ir::marks::{self, Level, Sample};

/// One place that samples.
pub struct Site<'a> {
    pub module: &'a Draft,
    pub texture: Chain,
    pub sampler: Chain,
    pub image: Image,
}

/// The values of a sample.
#[derive(Clone)]
struct Values {
    coordinate: Id,
    /// A whole number, as a float.
    layer: Option<Id>,
    reference: Option<Id>,
    /// The level, the bias or the two gradients.
    level: Vec<Id>,
}

impl Site<'_> {
    pub fn sample(&self, instruction: &Instruction, operands: &Operands) -> Result<Id> {
        use Op::*;
        let (module, op, args) = (self.module, instruction.op, &instruction.args);
        let compares = op != ImageGather && instruction.image_mask_position() == Some(3);
        self.check_comparison(compares)?;
        let mut values = Values {
            coordinate: module.head(args[1], self.image.axes()),
            layer: None,
            reference: compares.then(|| args[2]),
            level: Vec::new(),
        };
        let extra = || module.extract(args[1], self.image.axes());
        if self.image.arrayed {
            let float = module.numeric(Scalar::F32, 1);
            let nearest = module.extended(Glsl::RoundEven, float, &[extra()]);
            values.layer = Some(module.extended(Glsl::FMax, float, &[nearest, module.float(0.0)]));
        } else if (ImageSampleProjImplicitLod as u32..=ImageSampleProjDrefExplicitLod as u32)
            .contains(&(op as u32))
        {
            let (divisor, ty) = (extra(), module.type_of(values.coordinate));
            let divide = |value| module.binary(FDiv, value, divisor);
            values.coordinate = module.by_component(ty, values.coordinate, divide);
            values.reference = values.reference.map(divide);
        }

        let is_zero = |id| {
            module
                .component_bits(id)
                .is_some_and(|bits| bits.iter().all(|&it| it as u32 & !(1 << 31) == 0))
        };
        let level;
        (level, values.level) = match *operands {
            // This goes through a helper, where naga has level zero only for a comparison.
            Operands { level: Some(level), .. } if self.is_in_depth_array() && !compares => {
                (Level::Exact, vec![level])
            }
            Operands { level: Some(level), .. } if is_zero(level) => (Level::Zero, Vec::new()),
            Operands { gradients: Some(both), .. } if compares && both.into_iter().all(is_zero) => {
                (Level::Zero, Vec::new())
            }
            Operands { level: Some(level), .. } => (Level::Exact, vec![level]),
            Operands { gradients: Some(both), .. } => (Level::Gradient, both.to_vec()),
            Operands { bias: Some(bias), .. } if !is_zero(bias) => (Level::Bias, vec![bias]),
            _ => (Level::Auto, Vec::new()),
        };
        let mut sampling = Sample { compares, level, offset: Vec::new(), gathers: None };
        if matches!(op, ImageGather | ImageDrefGather) {
            if level != Level::Auto {
                return module.refuse("a gather with a level or a bias has no translation");
            }
            let component = if compares { 0 } else { module.bits(args[2]).unwrap_or(0) };
            sampling.gathers = Some(component as u32);
            return Ok(self.gather(sampling, &values, operands));
        }
        if let Some(offset) = operands.offset {
            let Some(offset) = self.small_offset(offset) else {
                return module.refuse("a sample's offset must be a constant from -8 to 7");
            };
            sampling.offset = offset;
        }
        let texel = self.emit(&sampling, &values);
        Ok(if self.image.depth && !compares { depth_as_color(module, texel) } else { texel })
    }

    /// The level that a sample would read, and the same before it is clamped.
    pub fn query_level(&self, coordinate: Id) -> Result<Id> {
        let (module, image) = (self.module, self.image);
        if image.scalar.kind != Float || module.globals[&self.sampler.root].compares {
            return module.refuse("the level is asked of integers, or with a comparison sampler");
        }
        let coordinate = module.head(coordinate, image.axes());
        let layer = image.arrayed.then(|| module.float(0.0));
        let values = Values { coordinate, layer, reference: None, level: Vec::new() };
        let levels = [Level::Queried, Level::Unclamped].map(|level| {
            let sampling = Sample { compares: false, level, offset: Vec::new(), gathers: None };
            module.head(self.emit(&sampling, &values), 1)
        });
        Ok(module.construct(module.numeric(Scalar::F32, 2), &levels))
    }

    fn is_in_depth_array(&self) -> bool {
        self.image.depth && !self.texture.indices.is_empty()
    }

    fn check_comparison(&self, compares: bool) -> Result {
        let module = self.module;
        if module.globals[&self.sampler.root].compares != compares {
            let name = module.name(self.sampler.root);
            return module.refuse(format!("`{name}` is used both with and without a depth comparison, which takes two samplers"));
        }
        if compares && !self.image.depth {
            let name = module.name(self.texture.root);
            return module.refuse_with(
                format!("`{name}` holds colours, and is also compared as depth"),
                "put the depth textures in an array of their own or, if all of them hold depth, \
                 put `// shader-build: depth` on the line above the array",
            );
        }
        Ok(())
    }

    /// An offset that every language takes as an operand.
    fn small_offset(&self, offset: Id) -> Option<Vec<i32>> {
        let components = self.module.component_bits(offset)?.into_iter().map(|bits| bits as i32);
        components.map(|texels| (-8..8).contains(&texels).then_some(texels)).collect()
    }

    fn gather(&self, sampling: Sample, values: &Values, operands: &Operands) -> Id {
        let module = self.module;
        let at = |offset: Option<Id>| {
            let (mut sampling, mut values) = (sampling.clone(), values.clone());
            match offset.map(|offset| (offset, self.small_offset(offset))) {
                Some((_, Some(small))) => sampling.offset = small,
                // A gather reads the first level, so any offset is a known step in coordinates.
                Some((offset, None)) => {
                    let ty = module.type_of(values.coordinate);
                    let size = layers::size(
                        module,
                        handles::load(module, &self.texture),
                        self.image,
                        None,
                    );
                    let size = module.op(Op::ConvertUToF, ty, &[module.head(size, 2)]);
                    let step =
                        module.binary(Op::FDiv, module.op(Op::ConvertSToF, ty, &[offset]), size);
                    values.coordinate = module.binary(Op::FAdd, values.coordinate, step);
                }
                None => {}
            }
            self.emit(&sampling, &values)
        };
        match operands.offsets.and_then(|offsets| module.parts_of_constant(offsets)) {
            // The last texel of a gather is the one at its offset.
            Some(offsets) => {
                let texels: Vec<Id> =
                    offsets.into_iter().map(|it| module.extract(at(Some(it)), 3)).collect();
                module.construct(module.numeric(self.image.scalar, 4), &texels)
            }
            None => at(operands.offset),
        }
    }

    /// One float from a depth texture, unless it gathers. Otherwise four components.
    fn emit(&self, sampling: &Sample, values: &Values) -> Id {
        let (module, image) = (self.module, self.image);
        let is_single = image.depth && sampling.gathers.is_none();
        let ty = module.numeric(image.scalar, if is_single { 1 } else { 4 });
        let [texture, sampler] = [&self.texture, &self.sampler].map(|it| handles::load(module, it));
        // The reader panics at an array of comparison samplers, and does not see that an array of
        // textures holds depth, whose level is an integer.
        let is_unreadable = sampling.compares && !self.sampler.indices.is_empty()
            || self.is_in_depth_array() && sampling.level == Level::Exact;
        let needs_mark = self.needs_mark(sampling, values);
        if is_unreadable || needs_mark {
            let whole = |it| module.op(Op::ConvertFToS, module.numeric(Scalar::I32, 1), &[it]);
            let is_whole = sampling.level == Level::Exact && !needs_mark;
            let level = values.level.iter().map(|&it| if is_whole { whole(it) } else { it });
            let mut args = vec![texture, sampler, values.coordinate];
            args.extend(values.layer.map(whole).into_iter().chain(values.reference).chain(level));
            return helpers::call(module, Purpose::Sample(sampling.clone()), ty, &args);
        }

        let pair = module.intern(Type::SampledImage(module.type_of(texture)));
        let coordinate = values.layer.map_or(values.coordinate, |layer| {
            module.construct(
                module.numeric(Scalar::F32, image.axes() + 1),
                &[values.coordinate, layer],
            )
        });
        let mut args = vec![module.op(Op::SampledImage, pair, &[texture, sampler]), coordinate];
        args.extend(values.reference.or(sampling.gathers.map(|component| module.uint(component))));
        let (mut mask, mut optional) = match sampling.level {
            Level::Auto | Level::Queried | Level::Unclamped => (Mask::NONE, Vec::new()),
            Level::Zero => (Mask::LOD, vec![module.float(0.0)]),
            Level::Exact => (Mask::LOD, values.level.clone()),
            Level::Bias => (Mask::BIAS, values.level.clone()),
            Level::Gradient => (Mask::GRAD, values.level.clone()),
        };
        if !sampling.offset.is_empty() {
            let parts: Vec<Id> = sampling.offset.iter().map(|&texels| module.int(texels)).collect();
            let ty = module.with_kind(module.type_of(values.coordinate), Sint);
            mask |= Mask::CONST_OFFSET;
            optional.push(if let [only] = parts[..] {
                only
            } else {
                module.intern_constant(Op::ConstantComposite, ty, parts)
            });
        }
        args.extend([mask.bits()].into_iter().chain(optional));
        // The reader goes by the operands, and not by the instruction, for the level.
        match (sampling.gathers, sampling.compares) {
            (Some(_), true) => module.op(Op::ImageDrefGather, ty, &args),
            (None, true) => module.op(Op::ImageSampleDrefExplicitLod, ty, &args),
            (gathers, false) => {
                let op =
                    if gathers.is_some() { Op::ImageGather } else { Op::ImageSampleExplicitLod };
                let texel = module.op(op, module.numeric(image.scalar, 4), &args);
                if is_single { module.extract(texel, 0) } else { texel }
            }
        }
    }

    fn needs_mark(&self, sampling: &Sample, values: &Values) -> bool {
        let module = self.module;
        let is_whole = |level| match module.bits(level) {
            Some(bits) => f32::from_bits(bits as u32).fract() == 0.0,
            None => module
                .definition(level)
                .is_some_and(|it| matches!(it.op, Op::ConvertSToF | Op::ConvertUToF)),
        };
        match sampling.level {
            // The reader takes a gather from a depth texture for a single value.
            _ if sampling.gathers.is_some() => self.image.depth && !sampling.compares,
            _ if self.image.scalar.kind != Float => true,
            Level::Queried | Level::Unclamped => true,
            Level::Auto | Level::Zero => false,
            _ if sampling.compares => true,
            Level::Exact => self.image.depth && !is_whole(values.level[0]),
            Level::Bias => self.image.depth || self.image.dim == Dim::Dim1D,
            Level::Gradient => false,
        }
    }
}

pub fn write_bodies(read: &mut Read) {
    for helper in read.source.helpers.borrow().iter() {
        let Purpose::Sample(sampling) = &helper.purpose else { continue };
        let handle = read.functions[&helper.id];
        let span = read.ir.functions.get_span(handle);
        let naga::Function { mut arguments, result, .. } =
            mem::take(&mut read.ir.functions[handle]);
        let inner = TypeInner::Sampler { comparison: sampling.compares };
        let ty = read.ir.types.insert(IrType { name: None, inner }, span);
        arguments[1] = FunctionArgument { name: None, ty, binding: None };
        let mut function = naga::Function { arguments, result, ..Default::default() };
        marks::write_body(&mut function, &mut read.ir.types, sampling, &mut read.marks, span);
        read.ir.functions[handle] = function;
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_helper_compares_with_one_of_an_array() {
    let source = "layout(binding = 0) uniform sampler2DShadow t[2];
        void main() { o.x = texture(t[1], v.xyz); }";
    super::testing::check(
        write_bodies as _,
        "frag",
        source,
        ["Argument 1", "textureSampleCompare("],
    );
}
