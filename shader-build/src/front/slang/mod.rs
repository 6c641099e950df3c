//! Slang, by slangc.
//!
//! slangc never sees the user's folders. `files` follows the imports, and makes a copy of each file
//! from the bytes that were hashed, in which every import names another copy. One run then gives one
//! module with all the entry points.
//!
//! The `spirv` artifact is that module, for the user's options alone. It lacks what no entry point
//! uses, while an interface follows declarations, and it has no lines, which a translation needs for
//! its errors. So where either matters, another run keeps them, unless `unused` can stand in for it.
//!
//! slangc also writes HLSL, Metal and WGSL, but for each it lays out buffers and numbers resources
//! anew. One set of bindings could not serve those, so they are translated from the SPIR-V.

mod entry_points;
mod files;
mod json;
mod naming;
mod part;
mod reflection;
mod syntax;
mod unused;

use std::sync::Arc;

use rspirv::spirv::{Capability, Op};
use shader_runtime::{Stage, Target};

pub use self::entry_points::{has_entry_point, lost_entry_point};
pub use self::files::read;
use self::part::SlangPart;
use self::reflection::Program;
use self::unused::Unused;
use super::compiled::{self, Declarations, DrawParameters, unusable};
use crate::model::problem::Problem;
use crate::model::settings::{Options, Version};
use crate::model::shader::Language;
use crate::spirv::check::is_whole;
use crate::spirv::module::Module;
use crate::spirv::reflect::Reflection;
use crate::tools::{Arguments, Environment, slangc};
use crate::unit::{Input, Unit};

/// How the options start that are for the artifact alone, as they lose names or lines.
const FINISHING: &[&str] = &["-O", "-obfuscate", "-g0"];
const UNOPTIMIZED: &str = "-O0";
const LINES: &str = "-g1";
const UNUSED: &str = "-preserve-params";
/// What slangc writes unless it is given a profile.
const USUAL_SPIRV: Version = Version(1, 5);

/// What one run of slangc gave.
struct Run {
    module: Module,
    program: Program,
    /// What the module lacks, where no further run was made to keep it.
    unused: Vec<Unused>,
    warnings: Vec<Problem>,
}

pub fn compile(input: &Input) -> Result<Unit, Vec<Problem>> {
    let files = read(input)?;
    let sources = files.list.iter().map(|it| Declarations::parse(&it.flat));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let copies = Arc::new(files.copies());
    let mut common = implied_options(&input.settings.options, &files.arguments);
    common.extend(files.arguments.without(FINISHING));
    common.extend(entry_points::options(&files, &sources, input)?);

    let (tools, defines) = (input.tools, &files.defines);
    let run = |own: &[String]| {
        let request = slangc::Request { files: copies.texts(), options: [&common, own].concat() };
        let found = request.spirv(tools, is_whole)?.map_err(|it| copies.problems(&it))?;
        Ok(Run {
            module: compiled::load(&found.module, defines, unusable)?,
            program: Program::parse(&found.reflection)?,
            unused: Vec::new(),
            warnings: copies.problems(&found.warnings),
        })
    };
    let (Run { mut module, program, unused, mut warnings }, artifact) =
        runs(input, &files.arguments, &sources, run)?;
    let artifact = part::artifact(artifact, &copies, input.settings.options.debug_info);
    module.edit(|module, edits| program.name_entry_point(module, edits));

    let mut reflection = Reflection::new(&input.file.path);
    reflection.add(&module).map_err(unusable)?;
    unused.into_iter().for_each(|it| it.add_to(&mut reflection));
    let mut interface = reflection.finish();
    program.complete_vertices(&mut interface);
    // What a file imports comes before it, and so do the constants that its own can use.
    interface.constants = compiled::constants(&Vec::from_iter(&sources), Language::Slang);
    naming::name(&mut interface, &sources);
    let mut draw = DrawParameters::default();
    draw.add(&module);
    warnings
        .extend(sources.iter().rev().find_map(|it| draw.settle(&mut interface, it, input.targets)));

    let says_precise = files.list.iter().any(|it| it.flat.has_token(|token| token == "precise"));
    let part = SlangPart::new(&interface, &module, &artifact, copies, says_precise);
    Ok(Unit {
        interface,
        fingerprint: part.fingerprint(&module),
        parts: vec![Box::new(part)],
        warnings,
    })
}

/// The run to reflect and translate, and the module that is to be the artifact.
fn runs(
    input: &Input,
    arguments: &Arguments,
    sources: &[Declarations],
    run: impl Fn(&[String]) -> Result<Run, Vec<Problem>>,
) -> Result<(Run, Module), Vec<Problem>> {
    let settings = &input.settings.options;
    let with_lines = |keeps_unused: bool| {
        let options = [UNOPTIMIZED, LINES].into_iter().chain(keeps_unused.then_some(UNUSED));
        run(&Vec::from_iter(options.map(String::from)))
    };
    let mut own = arguments.only(FINISHING);
    // Where `optimize` asks for more, spirv-opt does that to the artifact.
    let is_left_to_slangc = settings.optimize.is_none() && slangc::can_optimize(input.tools)?;
    own.extend((!is_left_to_slangc && !arguments.has(&["-O"])).then(|| UNOPTIMIZED.into()));
    let is_plain = own == [UNOPTIMIZED];
    own.extend(settings.debug_info.then(|| LINES.into()));

    let has = |target| input.targets.contains(&target);
    if !has(Target::Spirv) && (is_plain || !has(Target::SpirvWgpu)) {
        let full = with_lines(true)?;
        let artifact = full.module.clone();
        return Ok((full, artifact));
    }
    let first = run(&own)?;
    let artifact = first.module.clone();
    // slangc crashes when it is to keep the unused parameters of some programs that have pointers.
    let wanted = Some(Capability::PhysicalStorageBufferAddresses);
    let has_pointers = artifact.all(Op::Capability).any(|it| it.capability() == wanted);
    if is_plain && !has_pointers && input.targets == [Target::Spirv] {
        let describe = |it| Unused::describe(it, sources, &artifact);
        let missing = first.program.missing_from(&artifact);
        if let Some(unused) = missing.and_then(|it| it.into_iter().map(describe).collect()) {
            return Ok((Run { unused, ..first }, artifact));
        }
    }
    let keeps_unused = !has_pointers && !first.program.is_all_in(&artifact);
    let needs_lines = input.targets != [Target::Spirv];
    let mut found =
        if keeps_unused || needs_lines || !is_plain { with_lines(keeps_unused)? } else { first };
    if has_pointers && !found.program.is_all_in(&found.module) {
        let problem =
            Problem::new("the parameters that nothing uses are left out of the interface");
        found.warnings.push(problem.note("slangc cannot keep them in a shader that has pointers"));
    }
    Ok((found, artifact))
}

/// Those that other settings stand for, unless the user has given their own.
fn implied_options(settings: &Options, arguments: &Arguments) -> Vec<String> {
    let mut options = Vec::new();
    let shifts = settings.compilers.register_shifts.into_iter().flatten();
    for (letter, amount) in ['b', 't', 's', 'u'].into_iter().zip(shifts) {
        let name = format!("-fvk-{letter}-shift");
        if !arguments.has(&[&name]) {
            options.extend([name, amount.to_string(), "all".into()]);
        }
    }
    let least = settings.compilers.vulkan_version;
    let asked = least.and_then(|_| Some(Environment::all_for(Stage::Vertex, least).first()?.spirv));
    let version = asked.or(settings.hardware.spirv.filter(|limit| *limit < USUAL_SPIRV));
    if let Some(Version(major, minor)) = version.filter(|_| !arguments.has(&["-profile"])) {
        options.extend(["-profile".into(), format!("spirv_{major}_{minor}")]);
    }
    options
}
