//! SPIR-V.

use naga::back::spv::{self, WriterFlags};

use super::lower::{self, Dialect};
use super::{Job, Output, slots};
use crate::passes;
use crate::problem::Problem;
use crate::shader::Usage;
use crate::unit::Part;

pub fn write(part: &dyn Part, job: &Job) -> Result<Output, Problem> {
    let words = match part.spirv() {
        Some(words) => words?.to_vec(),
        None => {
            let dialect = Dialect {
                name: "SPIR-V",
                capabilities: spv::supported_capabilities(),
                passes: &[passes::bake_overrides],
            };
            let program = lower::lower(part, job, &dialect)?;
            let options = spv::Options {
                lang_version: (1, 3),
                flags: WriterFlags::empty(),
                bounds_check_policies: lower::bounds_checks(job),
                ..Default::default()
            };
            spv::write_vec(program.module(), program.info(), &options, None)
                .map_err(|error| lower::writer_error(part, error))?
        }
    };
    let entry_points =
        part.entry_points().iter().map(|it| lower::entry_point(it, &it.name)).collect();
    let usage =
        Usage { entry_points, slots: slots::declared(job.interface, false), ..Usage::default() };
    Ok(Output { usage, bytes: words.iter().flat_map(|word| word.to_le_bytes()).collect() })
}
