//! Gives a texture one global for each sampler that it is used with, where a language has only
//! combined samplers. A depth texture stays one only beside a comparison sampler: anywhere else it
//! becomes a float texture, whose first channel is read.
//!
//! It needs [`specialize_handle_arguments`](super::specialize_handle_arguments) first.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use naga::{
    Expression, GlobalVariable, Handle, ImageClass, ResourceBinding, SampleLevel, Scalar,
    ScalarKind, TypeInner,
};

use crate::ir::edit::{Builder, Values};
use crate::ir::{Program, Refusal};

/// A texture and a sampler, by their bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    pub texture: ResourceBinding,
    pub compares: bool,
    /// `None` for loads and queries.
    pub sampler: Option<ResourceBinding>,
}

/// The pairs that need a unit each, in all the stages of a shader.
#[derive(Default)]
pub struct Pairs(BTreeSet<Pair>);

impl Pairs {
    pub fn collect(&mut self, program: &Program) {
        for scope in program.scopes() {
            let expressions = &scope.function.expressions;
            let uses =
                expressions.iter().filter(|(_, it)| !matches!(it, Expression::ImageQuery { .. }));
            self.0.extend(uses.filter_map(|(_, it)| Some(pair_of(scope.values(), it)?.1)));
        }
    }

    /// The pairs of one texture. The first has its own unit, and each other one a copy.
    pub fn of(&self, texture: ResourceBinding) -> Vec<Pair> {
        let from = Pair { texture, compares: false, sampler: None };
        let mut pairs: Vec<_> =
            self.0.range(from..).take_while(|it| it.texture == texture).copied().collect();
        // Loads can share the unit of any sampler that does not compare.
        if matches!(pairs[..], [Pair { sampler: None, .. }, Pair { compares: false, .. }, ..]) {
            pairs.remove(0);
        }
        pairs
    }

    /// The binding that the pass gives to the pair at `position` in [`of`](Self::of).
    pub fn binding(texture: ResourceBinding, position: usize) -> ResourceBinding {
        ResourceBinding {
            binding: texture.binding.wrapping_add(100_000 * position as u32),
            ..texture
        }
    }
}

pub fn run(program: &mut Program, pairs: &Pairs) -> Result<(), Refusal> {
    let copies = &RefCell::new(HashMap::new());
    program.replace_expressions(|values, old| {
        let (global, wanted) = pair_of(values, old)?;
        let all = pairs.of(wanted.texture);
        let position = all.iter().position(|it| *it == wanted).unwrap_or(0);
        let ty = &values.module.types[values.module.global_variables[global].ty].inner;
        let is_depth = matches!(ty, TypeInner::Image { class: ImageClass::Depth { .. }, .. });
        let as_float = is_depth && !all.get(position).is_some_and(|it| it.compares);
        let (binding, mut new) = (Pairs::binding(wanted.texture, position), old.clone());
        // The texture as it was declared serves any other use.
        (position > 0 || as_float).then_some(move |b: &mut Builder| {
            let declared = || declare(b, global, binding, as_float);
            let copy = *copies.borrow_mut().entry((global, binding)).or_insert_with(declared);
            let copy = b.add(Expression::GlobalVariable(copy));
            let is_one_value = match &mut new {
                Expression::ImageSample { image, gather, level, .. } => {
                    *image = copy;
                    if let (SampleLevel::Exact(level), true) = (level, as_float) {
                        *level = b.convert(*level, Scalar::F32);
                    }
                    gather.is_none()
                }
                Expression::ImageLoad { image, .. } | Expression::ImageQuery { image, .. } => {
                    *image = copy;
                    matches!(new, Expression::ImageLoad { .. })
                }
                _ => false,
            };
            let value = b.add(new);
            if as_float && is_one_value { b.index(value, 0) } else { value }
        })
    })
}

/// The sampled texture that an expression works on, and how.
fn pair_of(values: Values, expression: &Expression) -> Option<(Handle<GlobalVariable>, Pair)> {
    let globals = &values.module.global_variables;
    let global = |value| match values.arena[value] {
        Expression::GlobalVariable(global) => Some(global),
        _ => None,
    };
    let (image, sampler, compares) = match *expression {
        Expression::ImageSample { image, sampler, depth_ref, .. } => {
            (image, globals[global(sampler)?].binding, depth_ref.is_some())
        }
        Expression::ImageLoad { image, .. } | Expression::ImageQuery { image, .. } => {
            (image, None, false)
        }
        _ => return None,
    };
    let image = global(image)?;
    Some((image, Pair { texture: globals[image].binding?, compares, sampler }))
}

fn declare(
    b: &mut Builder,
    original: Handle<GlobalVariable>,
    binding: ResourceBinding,
    as_float: bool,
) -> Handle<GlobalVariable> {
    let mut copy =
        GlobalVariable { binding: Some(binding), ..b.module.global_variables[original].clone() };
    if let (TypeInner::Image { dim, arrayed, class }, true) =
        (b.module.types[copy.ty].inner.clone(), as_float)
    {
        let class = ImageClass::Sampled { kind: ScalarKind::Float, multi: class.is_multisampled() };
        copy.ty = b.add_type(TypeInner::Image { dim, arrayed, class });
    }
    let span = b.module.global_variables.get_span(original);
    b.module.global_variables.append(copy, span)
}

#[test]
fn a_depth_texture_used_both_ways_becomes_two() {
    let source = "
        @group(0) @binding(0) var depth: texture_depth_2d;
        @group(0) @binding(1) var plain: sampler;
        @group(0) @binding(2) var compare: sampler_comparison;
        @fragment fn main() -> @location(0) f32 {
            return textureSample(depth, plain, vec2(0.5)) + textureLoad(depth, vec2(0), 0)
                + textureSampleCompare(depth, compare, vec2(0.5), 0.5);
        }";
    let pass: crate::ir::Pass = |program| {
        let mut pairs = Pairs::default();
        pairs.collect(program);
        run(program, &pairs)
    };
    let text = crate::ir::edit::apply(&[pass], source).unwrap();
    assert!(text.contains("@binding(0) var depth_1: texture_2d<f32>"), "{text}");
    assert!(text.contains("@binding(100000) var depth_2: texture_depth_2d"), "{text}");
    assert!(text.contains("textureLoad(depth_1") && text.contains("Compare(depth_2"), "{text}");
}
