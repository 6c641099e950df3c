//! What GLSL ES lacks, and what only its later versions have.

use naga::Statement::{ControlBarrier, MemoryBarrier};
use naga::valid::Capabilities as C;
use naga::{
    AddressSpace, Binding, BuiltIn, EarlyDepthTest, Expression, ImageClass, ImageDimension,
    ImageQuery, MathFunction as M, SampleLevel, Sampling, ShaderStage, Span, StorageAccess,
    StorageFormat as F, TypeInner,
};

use crate::back::version::Lowest;
use crate::ir::block_layout::Rules;
use crate::ir::marks::Mark;
use crate::ir::{Program, Refusal};
use crate::model::settings::Version;

pub const ES_300: Version = Version(3, 0);
const ES_310: Version = Version(3, 1);
const ES_320: Version = Version(3, 2);

/// The largest variable that is set to zero, which takes one term for each value in it.
const MAX_VARIABLE_SIZE: u32 = 1 << 20;

pub const CAPABILITIES: C = C::IMMEDIATES
    .union(C::PRIMITIVE_INDEX)
    .union(C::EARLY_DEPTH_TEST)
    .union(C::MULTISAMPLED_SHADING)
    .union(C::DUAL_SOURCE_BLENDING)
    .union(C::CUBE_ARRAY_TEXTURES)
    .union(C::TEXTURE_ATOMIC)
    .union(C::SUBGROUP)
    .union(C::SUBGROUP_BARRIER)
    .union(C::SUBGROUP_VERTEX_STAGE)
    .union(C::SHADER_BARYCENTRICS)
    .union(C::MEMORY_DECORATION_COHERENT)
    .union(C::MEMORY_DECORATION_VOLATILE);

pub fn check(program: &mut Program) -> Result<(), Refusal> {
    let query = |wanted: ImageQuery| {
        program.find_expression(
            |_, it| matches!(*it, Expression::ImageQuery { query, .. } if query == wanted),
        )
    };
    Refusal::any(
        query(ImageQuery::NumLevels),
        "GLSL ES cannot ask a texture for its number of levels",
    )?;
    Refusal::any(
        query(ImageQuery::NumSamples),
        "GLSL ES cannot ask a texture for its number of samples",
    )?;
    let shifts_layers = program.find_expression(|scope, it| {
        let Expression::ImageSample { image, depth_ref: Some(_), offset: Some(_), level, .. } = *it
        else {
            return false;
        };
        matches!(level, SampleLevel::Auto | SampleLevel::Bias(_))
            && matches!(scope.ty(image), TypeInner::Image { arrayed: true, .. })
    });
    Refusal::any(
        shifts_layers,
        "GLSL ES needs a level or gradients to compare an array texture with an offset",
    )?;
    let has_no_function = program.find_expression(|scope, it| {
        let Expression::ImageSample { image, depth_ref: Some(_), gather: None, level, .. } = *it
        else {
            return false;
        };
        let TypeInner::Image { dim, arrayed, .. } = *scope.ty(image) else { return false };
        match level {
            SampleLevel::Auto => false,
            SampleLevel::Zero => arrayed && dim == ImageDimension::D1,
            SampleLevel::Exact(_) => arrayed || dim == ImageDimension::Cube,
            SampleLevel::Bias(_) => arrayed,
            SampleLevel::Gradient { .. } => arrayed && dim == ImageDimension::Cube,
        }
    });
    Refusal::any(
        has_no_function,
        "GLSL ES cannot choose the level like this when it compares an array or cube texture",
    )?;
    let loads_matrix =
        program.find_expression(|_, it| matches!(it, Expression::CooperativeLoad { .. }));
    Refusal::any(loads_matrix, "GLSL ES has no cooperative matrices")?;
    Refusal::any(
        program.find_binding(&|it| {
            matches!(it, Binding::Location { sampling: Some(Sampling::First), .. })
        }),
        "GLSL ES takes a flat value from the last vertex, never the first",
    )
    .map_err(|refusal| refusal.help("write `@interpolate(flat, either)` if any vertex will do"))?;

    let module = program.module();
    let tests_early = |it: &naga::EntryPoint| it.early_depth_test == Some(EarlyDepthTest::Force);
    if module.entry_points.iter().any(tests_early) {
        Refusal::any(
            program.find_built_in(|it| it == BuiltIn::FragDepth),
            "GLSL ES cannot write the depth after an early depth test",
        )
        .map_err(|refusal| refusal.help("leave the write out, as the early test ignores it"))?;
    }
    let misfit =
        Rules::Std430.misfits(module).first().map(|(it, _)| module.global_variables.get_span(*it));
    Refusal::any(misfit, "GLSL ES cannot lay this buffer out: it has no way to give a stride")?;
    let is_huge = |ty: naga::Handle<naga::Type>| {
        module.types[ty].inner.size(module.to_ctx()) > MAX_VARIABLE_SIZE
    };
    let huge = "a variable larger than 1 MiB is not written for GLSL ES";
    for (handle, global) in module.global_variables.iter() {
        let span = module.global_variables.get_span(handle);
        match module.types[global.ty].inner {
            TypeInner::Image { class: ImageClass::Storage { format, access }, .. } => {
                check_image(format, access).map_err(|reason| Refusal::new(reason, span))?;
            }
            _ => Refusal::any(
                (global.binding.is_none() && is_huge(global.ty)).then_some(span),
                huge,
            )?,
        }
    }
    let huge_value = program.find_expression(|scope, it| match *it {
        Expression::LocalVariable(local) => is_huge(scope.function.local_variables[local].ty),
        Expression::ZeroValue(ty) => is_huge(ty),
        _ => false,
    });
    Refusal::any(huge_value, huge)
}

fn check_image(format: F, access: StorageAccess) -> Result<(), String> {
    let name = || format!("{format:?}").to_lowercase();
    match format {
        F::R32Float | F::R32Sint | F::R32Uint => Ok(()),
        F::Rgba8Unorm
        | F::Rgba8Snorm
        | F::Rgba8Uint
        | F::Rgba8Sint
        | F::Rgba16Uint
        | F::Rgba16Sint
        | F::Rgba16Float
        | F::Rgba32Uint
        | F::Rgba32Sint
        | F::Rgba32Float => match access.contains(StorageAccess::LOAD | StorageAccess::STORE) {
            true => Err(format!(
                "GLSL ES cannot both read and write an {} image, only r32 ones",
                name()
            )),
            false => Ok(()),
        },
        _ => Err(format!("GLSL ES has no storage format {}", name())),
    }
}

pub fn lowest_version(program: &Program) -> Lowest {
    let module = program.module();
    let mut lowest = Lowest::new(ES_300);
    let entry = |wanted: fn(&naga::EntryPoint) -> bool| {
        module.entry_points.iter().any(wanted).then_some(Span::UNDEFINED)
    };

    lowest.need(ES_320, "shading by sample", || {
        program.find_binding(&|it| match it {
            Binding::Location { sampling, .. } => *sampling == Some(Sampling::Sample),
            Binding::BuiltIn(it) => matches!(it, BuiltIn::SampleIndex | BuiltIn::SampleMask),
        })
    });
    lowest.need(ES_320, "this built-in value", || {
        program
            .find_built_in(|it| matches!(it, BuiltIn::PrimitiveIndex | BuiltIn::Barycentric { .. }))
    });
    lowest.need(ES_320, "comparing a cube array at a level", || {
        program.find_expression(|scope, it| {
            let Expression::ImageSample { image, depth_ref: Some(_), gather: None, level, .. } =
                *it
            else {
                return false;
            };
            level != SampleLevel::Auto
                && matches!(
                    scope.ty(image),
                    TypeInner::Image { dim: ImageDimension::Cube, arrayed: true, .. }
                )
        })
    });
    lowest.need(ES_320, "`precise`", || program.find_mark(Mark::Precise));
    lowest.need(ES_320, "texture atomics", || {
        program.find_type(|ty| matches!(ty, TypeInner::Image { class: ImageClass::Storage { access, .. }, .. } if access.contains(StorageAccess::ATOMIC)))
    });
    lowest.need(ES_310, "a compute shader", || entry(|it| it.stage == ShaderStage::Compute));
    lowest.need(ES_310, "an early depth test", || entry(|it| it.early_depth_test.is_some()));
    lowest.need(ES_310, "a storage buffer", || {
        let globals = &module.global_variables;
        globals
            .fetch_if(|it| matches!(it.space, AddressSpace::Storage { .. }))
            .map(|it| globals.get_span(it))
    });
    lowest.need(ES_310, "this kind of texture", || {
        program.find_type(|ty| match *ty {
            TypeInner::Image { dim: ImageDimension::Cube, arrayed: true, .. } => true,
            TypeInner::Image { class, .. } => {
                class.is_multisampled() || matches!(class, ImageClass::Storage { .. })
            }
            _ => false,
        })
    });
    lowest.need(ES_310, "an array of arrays", || {
        program.find_type(|ty| matches!(*ty, TypeInner::Array { base, .. } if matches!(module.types[base].inner, TypeInner::Array { .. })))
    });
    lowest.need(ES_310, "subgroups", || {
        program
            .find_built_in(|it| matches!(it, BuiltIn::SubgroupSize | BuiltIn::SubgroupInvocationId))
    });
    lowest.need(ES_310, "subgroups", || {
        program.find_statement(|_, it| {
            matches!(it, ControlBarrier(it) | MemoryBarrier(it) if it.contains(naga::Barrier::SUB_GROUP))
        })
    });
    lowest.need(ES_310, "this function", || {
        program.find_expression(|_, it| match *it {
            Expression::ImageSample { gather, .. } => gather.is_some(),
            Expression::SubgroupBallotResult | Expression::SubgroupOperationResult { .. } => true,
            Expression::Math { fun, .. } => FUNCTIONS_OF_310.contains(&fun),
            _ => false,
        })
    });
    lowest
}

/// naga's substitutes for some of these in 3.00 are not exact, so those count too.
const FUNCTIONS_OF_310: &[M] = &[
    M::Frexp,
    M::Ldexp,
    M::Dot4I8Packed,
    M::Dot4U8Packed,
    M::CountTrailingZeros,
    M::CountLeadingZeros,
    M::CountOneBits,
    M::ReverseBits,
    M::ExtractBits,
    M::InsertBits,
    M::FirstTrailingBit,
    M::FirstLeadingBit,
    M::Pack4x8snorm,
    M::Pack4x8unorm,
    M::Unpack4xI8,
    M::Unpack4xU8,
];

#[test]
fn a_query_that_is_missing_is_refused() {
    let source = "fn f(t: texture_2d<f32>) -> u32 { return textureNumLevels(t); }";
    let refusal = crate::ir::edit::apply(&[check], source).unwrap_err();
    assert_eq!(&source[refusal.span], "textureNumLevels");
}
