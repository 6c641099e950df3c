//! WGSL: a WGSL source's own linked text, and naga's writer for the other languages.

mod passes;

use naga::back::wgsl::{WriterFlags, supported_capabilities, write_string};
use naga::{BuiltIn, Expression, ImageClass, ImageDimension, RelationalFunction, TypeInner};

use super::lower::{self, Lowering};
use super::{Job, Output, slots};
use crate::ir::{Program, Refusal, features, passes as shared};
use crate::model::problem::Problem;
use crate::model::shader::Usage;
use crate::unit::{Part, Unit};

const WGSL: Lowering = Lowering {
    language: "WGSL",
    marks: &[],
    name: "WGSL",
    capabilities: supported_capabilities(),
    passes: &[
        shared::polyfill_inverse,
        shared::drop_unit_point_size,
        shared::repack_bitcasts,
        shared::refuse_memory_barriers,
        // wgpu ends a discarded invocation on Vulkan.
        shared::demote_discards,
    ],
};

/// GLSL and HLSL let a derivative stand in any control flow, and a browser would refuse that.
const DERIVATIVES_ANYWHERE: &str = "diagnostic(off, derivative_uniformity);\n";

/// The writer's decimal for the largest `f32` is a little above it, which a browser refuses.
const LARGEST_FLOAT: [&str; 2] = ["340282350000000000000000000000000000000f", "0x1.fffffep+127f"];

pub fn write(unit: &Unit, part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let mut usage = Usage { slots: slots::declared_apart(job.interface), ..Usage::default() };
    if let Some(source) = part.wgsl() {
        let entry_points = part.entry_points().iter();
        usage.entry_points = entry_points.map(|it| lower::entry_point(it, &it.name)).collect();
        usage.features = unit.interface.wgpu_features.iter().map(ToString::to_string).collect();
        let ir = part.ir(job.interface)?;
        // wgpu ends a discarded invocation on Vulkan.
        let text = match shared::derives_after_discard(&Program::new(ir)) {
            true => source.with_deferred_discards()?,
            false => source.text().to_owned(),
        };
        return Ok(Output { usage, bytes: text.into() });
    }
    let mut program = lower::lower(part, job, &WGSL)?;
    passes::count_vertices_from_zero(&mut program, part.hlsl().map(|it| it.text()))
        .and_then(|()| check(&mut program))
        .map_err(|refusal| lower::refuse(part, refusal))?;
    lower::require_formats(&program, job, WGSL.name)?;
    let mut text = write_string(program.module(), program.info(), WriterFlags::empty())
        .map_err(|error| lower::writer_error(part, error))?
        .replace(LARGEST_FLOAT[0], LARGEST_FLOAT[1]);
    if program.module().entry_points.iter().any(|it| it.stage == naga::ShaderStage::Fragment) {
        text.insert_str(0, DERIVATIVES_ANYWHERE);
    }

    // The writer also writes what WGSL cannot say, so only reading it back shows that it is WGSL.
    let lacking =
        |reason: &str| lower::writer_error(part, format!("WGSL cannot say this: {reason}"));
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| lacking(error.message()))?;
    let written =
        features::validate(module).map_err(|error| lacking(&Refusal::invalid(&error).reason))?;
    usage.entry_points = lower::entry_points(part, program.module());
    for (entry, written) in usage.entry_points.iter_mut().zip(&written.module.entry_points) {
        entry.name.clone_from(&written.name);
    }
    usage.features = features::wgpu_features(&written).iter().map(ToString::to_string).collect();
    Ok(Output { usage, bytes: text.into() })
}

fn check(program: &mut Program) -> Result<(), Refusal> {
    let lacks = |found, what| Refusal::any(found, &format!("WGSL has no {what}"));
    let texture = |wanted: fn(ImageDimension, bool, ImageClass) -> bool| {
        program.find_type(|ty| matches!(*ty, TypeInner::Image { dim, arrayed, class } if wanted(dim, arrayed, class)))
    };
    lacks(texture(|dim, arrayed, _| dim == ImageDimension::D1 && arrayed), "1D array textures")?;
    lacks(
        texture(|dim, _, class| dim == ImageDimension::D1 && class.is_depth()),
        "1D depth textures",
    )?;
    lacks(
        texture(|_, arrayed, class| arrayed && class.is_multisampled()),
        "multisampled array textures",
    )?;
    for (built_in, what) in [
        (BuiltIn::PointSize, "point size"),
        (BuiltIn::PointCoord, "point coordinate"),
        (BuiltIn::CullDistance, "cull distances"),
        (BuiltIn::BaseVertex, "base vertex"),
        (BuiltIn::BaseInstance, "base instance"),
    ] {
        lacks(program.find_built_in(|it| it == built_in), what)?;
    }
    let is_class_test = |it: &Expression| {
        matches!(
            it,
            Expression::Relational {
                fun: RelationalFunction::IsNan | RelationalFunction::IsInf,
                ..
            }
        )
    };
    lacks(program.find_expression(|_, it| is_class_test(it)), "test for NaN or infinity")
}
