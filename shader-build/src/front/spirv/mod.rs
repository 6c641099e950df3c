//! SPIR-V files, taken as they are.
//!
//! The file is its own `spirv` artifact, with only the defaults of its specialization constants set
//! from the defines. There is no source text, so every declaration is placed at the file's start.

use std::collections::HashSet;

use super::compiled::{self, Code, CompiledPart};
use crate::model::problem::Problem;
use crate::spirv::reflect::Reflection;
use crate::unit::{Input, Unit};

pub fn compile(input: &Input) -> Result<Unit, Vec<Problem>> {
    let path = &input.file.path;
    let refused = |defect| {
        let message = format!("{} is not usable SPIR-V: {defect}", input.reader.display(path));
        Problem::new(message).at(path.at(0..0))
    };
    let source = input.reader.bytes(path)?.ok_or_else(|| refused("it is gone".into()))?;
    let module = compiled::load(source.bytes(), input.defines, refused)?;
    let mut reflection = Reflection::new(path);
    reflection.add(&module).map_err(refused)?;
    let mut interface = reflection.finish();

    let mut taken = HashSet::new();
    for structure in &mut interface.structs {
        compiled::distinguish(&mut structure.declaration.name, &mut taken);
    }
    let part = CompiledPart::new(&interface.entry_points, Ok(Code::verbatim(&module)));
    Ok(compiled::unit(interface, vec![part], Vec::new()))
}
