//! WGSL, one artifact for all entry points.
//!
//! A WGSL source is not written again. Its artifact is its own text with the imports linked in, so
//! it keeps its comments and its overrides, and no fault of naga's writer can touch it.
//!
//! The other languages go through [`passes`] and that writer. It also writes things that WGSL cannot
//! say, so the result is parsed and validated again. That gives the names of the entry points too,
//! and the features that wgpu must be asked for.

#[cfg(feature = "spirv-in")]
mod passes;

use super::job::{Job, Output};
use super::{lower, slots};
use crate::front;
use crate::ir::{Ir, Program, Refusal, features, passes as shared};
use crate::model::problem::Problem;
use crate::model::settings::Optimize;
use crate::model::shader::Usage;
use crate::unit::{Part, Unit};

pub fn write(unit: &Unit, part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let mut output = write_in_full(unit, part, job)?;
    if job.options.optimize == Some(Optimize::Size) {
        let text = front::minify(&String::from_utf8_lossy(&output.bytes));
        parse(part, &text, "its minified text is not valid")?;
        output.bytes = text.into();
    }
    Ok(output)
}

/// Whether the artifact must put each `discard` off, since wgpu ends such an invocation on Vulkan.
pub fn defers_discards(part: &dyn Part, job: &Job) -> Result<bool, Problem> {
    Ok(shared::derives_after_discard(&Program::new(part.ir(job.interface)?)))
}

fn parse(part: &dyn Part, text: &str, fault: &str) -> Result<Ir, Problem> {
    let fail = |reason: &str| lower::writer_error(part, format!("{fault}: {reason}"));
    let module = naga::front::wgsl::parse_str(text).map_err(|error| fail(error.message()))?;
    features::validate(module).map_err(|error| fail(&Refusal::invalid(&error).reason))
}

fn write_in_full(unit: &Unit, part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let mut usage = Usage { slots: slots::declared_apart(job.interface), ..Usage::default() };
    if let Some(source) = part.wgsl() {
        let entry_points = part.entry_points().iter();
        usage.entry_points = entry_points.map(|it| lower::entry_point(it, &it.name)).collect();
        usage.features = unit.interface.wgpu_features.iter().map(ToString::to_string).collect();
        let text = match defers_discards(part, job)? {
            true => source.with_deferred_discards()?,
            false => source.text().to_owned(),
        };
        return Ok(Output { usage, bytes: text.into() });
    }
    #[cfg(feature = "spirv-in")]
    return translate(part, job, usage);
    #[cfg(not(feature = "spirv-in"))]
    Err(Problem::new("this build of shader-build reads only WGSL"))
}

#[cfg(feature = "spirv-in")]
fn translate(part: &dyn Part, job: &Job, mut usage: Usage) -> Result<Output, Problem> {
    use naga::back::wgsl::{WriterFlags, write_string};

    let program = passes::lower(part, job)?;
    let text = write_string(program.module(), program.info(), WriterFlags::empty())
        .map_err(|error| lower::writer_error(part, error))?;
    let text = passes::mend(text, &program).map_err(|refusal| lower::refuse(part, refusal))?;

    let written = parse(part, &text, "WGSL cannot say this")?;
    usage.entry_points = lower::entry_points(part, program.module());
    for (entry, written) in usage.entry_points.iter_mut().zip(&written.module.entry_points) {
        entry.name.clone_from(&written.name);
    }
    usage.features = features::wgpu_features(&written).iter().map(ToString::to_string).collect();
    Ok(Output { usage, bytes: text.into() })
}
