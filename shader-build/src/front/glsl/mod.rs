//! GLSL for Vulkan, by glslang.
//!
//! A file is one stage with one entry point, and its layouts and bindings are all stated in it. So
//! glslang gets the text as it is, with its includes written in, and its one module says all that
//! there is to know. It is asked for the oldest version of Vulkan that holds the shader.

mod dropped_bias;

use std::sync::Arc;

use super::compiled::{self, Aliases, Code, CompiledPart, Declarations, problems, unusable};
use super::preprocess::{Predefined, flatten};
use crate::model::problem::Problem;
use crate::spirv::check::is_whole;
use crate::spirv::reflect::Reflection;
use crate::tools::{self, Environment, glslang};
use crate::unit::{Input, Unit};

pub const PREDEFINED: Predefined =
    Predefined { known: &[("VULKAN", "100")], unknown: &["GL_", "__VERSION__", "__FILE__"] };

pub fn compile(input: &Input) -> Result<Unit, Vec<Problem>> {
    let no_stage =
        || Problem::new("the name of a GLSL file must give its stage, as `lit.frag` does");
    let stage = input.file.stage.ok_or_else(no_stage)?;
    let flat = flatten(input, &PREDEFINED)?;
    if flat.tokens.is_empty() {
        return Err(Problem::new("the shader is empty: it needs a `#version` and a `main`")
            .at(input.file.path.at(0..0))
            .into());
    }
    let declarations = Declarations::parse(&flat)?;
    let source = Arc::new(flat.snapshot(Vec::new()));
    let request = glslang::Request { text: &source.text, stage, options: vec!["-g".into()] };
    let attempt = |environment| request.spirv(environment, input.tools, is_whole);
    let oldest = Environment::OLDEST;
    let answer = tools::lowest(&Environment::all_for(stage), oldest, attempt, |_| oldest)?;
    let (_, (bytes, warnings)) = answer.map_err(|refusal| problems(&refusal.errors, &source))?;
    let warnings = problems(&warnings, &source);

    let module = compiled::load(&bytes, input.defines, unusable)?;
    dropped_bias::check(&declarations, &module)?;
    let mut reflection = Reflection::new(&input.file.path);
    reflection.add(&module).map_err(unusable)?;
    let mut interface = reflection.finish();
    compiled::name_declarations(&mut interface, &declarations, &Aliases::new());
    let part =
        CompiledPart::new(&interface.entry_points, Ok(Code::compiled(module, source, &flat)), None);
    Ok(compiled::unit(interface, vec![part], warnings))
}
