//! WGSL: a WGSL source's own linked text, and naga's writer for the other languages.

use naga::back::wgsl::{WriterFlags, supported_capabilities, write_string};

use super::lower::{self, Dialect};
use super::{Job, Output, slots};
use crate::passes;
use crate::problem::Problem;
use crate::shader::Usage;
use crate::unit::{Part, Unit};

const WGSL: Dialect = Dialect {
    name: "WGSL",
    capabilities: supported_capabilities(),
    passes: &[passes::polyfill_inverse],
};

pub fn write(unit: &Unit, part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let mut usage = Usage { slots: slots::declared_apart(job.interface), ..Usage::default() };
    if let Some(text) = part.wgsl() {
        let entry_points = part.entry_points().iter();
        usage.entry_points = entry_points.map(|it| lower::entry_point(it, &it.name)).collect();
        usage.features = unit.interface.wgpu_features.clone();
        return Ok(Output { usage, bytes: text.into() });
    }
    let program = lower::lower(part, job, &WGSL)?;
    let text = write_string(program.module(), program.info(), WriterFlags::empty())
        .map_err(|error| lower::writer_error(part, error))?;

    // The writer also writes what WGSL cannot say, so only reading it back shows that it is WGSL.
    let lacking =
        |reason: &str| lower::writer_error(part, format!("WGSL cannot say this: {reason}"));
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| lacking(error.message()))?;
    let written = crate::reflect::features::validate(module)
        .map_err(|error| lacking(&passes::Refusal::invalid(&error).reason))?;
    usage.entry_points = lower::entry_points(part, program.module());
    for (entry, written) in usage.entry_points.iter_mut().zip(&written.module.entry_points) {
        entry.name.clone_from(&written.name);
    }
    usage.features = crate::reflect::features::wgpu_features(&written);
    Ok(Output { usage, bytes: text.into() })
}
