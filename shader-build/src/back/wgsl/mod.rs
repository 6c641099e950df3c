//! WGSL, one artifact for all entry points.
//!
//! A WGSL source is not written again. Its artifact is its own text with the imports linked in, so
//! it keeps its comments and its overrides, and no fault of naga's writer can touch it.
//!
//! The other languages go through [`passes`] and that writer. It also writes things that WGSL cannot
//! say, so the result is parsed and validated again. That gives the names of the entry points too,
//! and the features that wgpu must be asked for.
//!
//! Either way, the artifact comes with all that a browser would object to. It has the form that wgpu
//! takes on the desktop, and the session [suits it to the web](suit_to_web) if need be.

mod browser;
mod later_wgpu;
#[cfg(feature = "spirv-in")]
mod passes;
#[cfg(feature = "spirv-in")]
mod written;

use super::job::{Job, Output};
use super::{lower, slots};
use crate::front;
use crate::ir::{Ir, Program, Refusal, derives_after_discard, features};
use crate::model::needs::Feature;
use crate::model::problem::Problem;
use crate::model::settings::Optimize;
use crate::model::shader::{Language, Usage};
use crate::unit::{Part, Unit};

const ENABLE_SUBGROUPS: &str = "enable subgroups;\n";
/// In the other languages, a subgroup function works on whichever lanes reach it.
const ALLOW_SUBGROUPS: &str = "diagnostic(off, subgroup_uniformity);\n";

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
    Ok(derives_after_discard(&Program::new(part.ir(job.interface)?)))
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
        let ir = part.ir(job.interface)?;
        usage.later_wgpu = later_wgpu::find(ir, &unit.interface.wgpu_features);
        let objections =
            [source.objections(), &browser::objections(unit, part, ir, &ir.module)].concat();
        return Ok(Output { objections, ..Output::new(usage, text.into()) });
    }
    translate(unit, part, job, usage)
}

#[cfg(not(feature = "spirv-in"))]
fn translate(_: &Unit, _: &dyn Part, _: &Job, _: Usage) -> Result<Output, Problem> {
    Err(Problem::new("this build of shader-build reads only WGSL"))
}

#[cfg(feature = "spirv-in")]
fn translate(unit: &Unit, part: &dyn Part, job: &Job, mut usage: Usage) -> Result<Output, Problem> {
    let mut program = passes::lower(part, job)?;
    let write = |program: &Program| {
        let text = passes::write(part, program)?;
        let for_web = [ENABLE_SUBGROUPS, ALLOW_SUBGROUPS, &text].concat();
        Ok::<_, Problem>((text, written::objections(part, program.module(), &for_web)))
    };
    let (mut text, mut objections) = write(&program)?;
    // The pass makes the text harder to read, so it runs only where it may help.
    let is_barrier = |it: &_| matches!(it, &naga::Statement::ControlBarrier(_));
    if !objections.is_empty() && program.find_statement(|_, it| is_barrier(it)).is_some() {
        passes::localize_privates::run(&mut program).map_err(|it| lower::refuse(part, it))?;
        (text, objections) = write(&program)?;
    }

    let written = parse(part, &text, "WGSL cannot say this")?;
    objections.extend(browser::objections(unit, part, &written, program.module()));
    usage.entry_points = lower::entry_points(part, program.module());
    for (entry, written) in usage.entry_points.iter_mut().zip(&written.module.entry_points) {
        entry.name.clone_from(&written.name);
    }
    let features = features::wgpu_features(&written);
    usage.features = features.iter().map(ToString::to_string).collect();
    usage.later_wgpu = later_wgpu::find(&written, &features);
    Ok(Output { usage, objections, bytes: text.into() })
}

pub fn uses_subgroups(usage: &Usage) -> bool {
    usage.features.iter().any(|it| it == Feature::Subgroup.name())
}

/// Adds the directives that a browser needs and wgpu refuses.
pub fn suit_to_web(output: &mut Output, language: Language) {
    if uses_subgroups(&output.usage) {
        let filter = if language == Language::Wgsl { "" } else { ALLOW_SUBGROUPS };
        output.bytes.splice(..0, ENABLE_SUBGROUPS.bytes().chain(filter.bytes()));
    }
}
