//! GLSL for Vulkan, by glslang.
//!
//! A file is one stage with one entry point, and its layouts and bindings are all stated in it. So
//! glslang gets the text as it is, with its includes written in, and its one module says all that
//! there is to know. It is asked for the oldest version of Vulkan that holds the shader.

mod dropped_bias;
mod environment;

use std::sync::Arc;

use super::compiled::{self, Aliases, CompiledPart, Declarations, Plan, problems, unusable};
use super::preprocess::{Flat, Predefined, flatten};
use crate::model::problem::Problem;
use crate::model::shader::Language;
use crate::spirv::check::is_whole;
use crate::spirv::reflect::Reflection;
use crate::tools::{self, Arguments, Environment, glslang};
use crate::unit::{Input, Unit};

/// How the options start that change debug information, and those that optimize.
const DEBUGGING: &str = "-g";
const OPTIMIZING: &str = "-O";

pub fn read(input: &Input) -> Result<(Flat, Arguments), Problem> {
    let arguments = Arguments::of_glslang(&input.settings.options.compilers.glslang_args)?;
    let (known, unknown) = (vec![("VULKAN", "100")], &["GL_", "__VERSION__", "__FILE__"]);
    Ok((flatten(input, &Predefined { known, unknown }, &arguments)?, arguments))
}

pub fn compile(input: &Input) -> Result<Unit, Vec<Problem>> {
    let no_stage =
        || Problem::new("the name of a GLSL file must give its stage, as `lit.frag` does");
    let stage = input.file.stage.ok_or_else(no_stage)?;
    let (flat, arguments) = read(input)?;
    if flat.tokens.is_empty() {
        return Err(Problem::new("the shader is empty: it needs a `#version` and a `main`")
            .at(input.file.path.at(0..0))
            .into());
    }
    let declarations = Declarations::parse(&flat)?;
    let source = Arc::new(flat.snapshot(Vec::new()));
    let (least, guess) = (environment::least(&declarations), environment::guess(&declarations));
    let run = |mut options: Vec<String>, has_lines: bool, environments: &[Environment]| {
        options.extend(has_lines.then(|| "-g".into()));
        let request = glslang::Request { text: source.for_compiler(), stage, options };
        let attempt = |environment| request.spirv(environment, input.tools, is_whole);
        let needed = |it: &(Vec<u8>, _)| compiled::needed(&it.0).max(least);
        let answer = tools::lowest(environments, guess, attempt, needed)?;
        let (environment, (bytes, warnings)) =
            answer.map_err(|it| problems(&it.errors, &source))?;
        let module = compiled::load(&bytes, &flat.defines, unusable)?;
        Ok::<_, Vec<Problem>>((environment, module, problems(&warnings, &source)))
    };

    let plan = Plan::new(input, arguments.has(&[DEBUGGING, OPTIMIZING]));
    let environments = Environment::all_for(stage, input.settings.options.compilers.vulkan_version);
    let (environment, module, warnings) =
        run(arguments.without(&[DEBUGGING, OPTIMIZING]), plan.has_lines, &environments)?;
    let own = arguments.without(if plan.debug_info { &[DEBUGGING] } else { &[] });
    let second = plan.has_second_run.then(|| run(own, plan.debug_info, &[environment]));
    let artifact = plan.artifact(&module, second.transpose()?.map(|it| it.1), &source);

    dropped_bias::check(&declarations, &module)?;
    let mut reflection = Reflection::new(&input.file.path);
    reflection.add(&module).map_err(unusable)?;
    let mut interface = reflection.finish();
    interface.constants = compiled::constants(&[&declarations], Language::Glsl);
    compiled::name_declarations(&mut interface, &declarations, &Aliases::new());
    let code = plan.code(&module, &artifact, source, &flat);
    let part = CompiledPart::new(&interface.entry_points, Ok(code));
    Ok(compiled::unit(interface, vec![part], warnings))
}
