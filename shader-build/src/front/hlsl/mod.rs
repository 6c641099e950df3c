//! HLSL, by DXC.
//!
//! DXC has two writers, for DXIL and for SPIR-V, and a source can tell them apart by `__spirv__`. So
//! a file is compiled for Direct3D or for Vulkan, never for both at once, and each interface is read
//! from the output that it describes. The session then holds the two against each other.
//!
//! `direct3d` gives DXC the user's text as it is, so the DXIL is what DXC alone would write. `vulkan`
//! must often do more. Direct3D has four kinds of register where Vulkan has one numbering, so unless
//! `register-shifts` is set, it first writes a binding into each declaration. And where Direct3D is a
//! target too, it gives the SPIR-V the layouts and the meaning that the DXIL has.
//!
//! DXC leaves out what an entry point does not use, while an interface must follow declarations. The
//! files beside this one read those from the tokens, for both halves: which resources there are
//! (`globals`), their groups and bindings (`numbering`), their kinds and their contents (`file`).

mod direct3d;
mod edits;
mod entry_points;
mod fields;
mod file;
mod globals;
mod hoist;
mod kinds;
mod layout;
mod numbering;
mod setup;
mod survey;
mod varyings;
mod vulkan;

pub use self::entry_points::has_entry_point;
use self::file::File;
use self::globals::Globals;
use self::numbering::{Numbering, Requests};
use self::setup::Setup;
pub use self::setup::read;
use super::compiled::Declarations;
use super::preprocess::Flat;
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;
use crate::unit::{Input, Unit};

/// `files` are all the stages of the shader, which share one numbering.
pub fn compile(files: &[ShaderFile], input: &Input) -> Result<Unit, Vec<Problem>> {
    let setup = Setup::new(input)?;
    let flat = setup.read(input)?;
    let with_16_bits = || {
        let setup = Setup { has_16_bit_types: true, ..setup.clone() };
        compile_text(files, input, &setup, &setup.read(input)?)
    };
    let source = Declarations::parse(&flat)?;
    let is_open =
        !setup.has_16_bit_types && input.settings.options.compilers.enable_16bit_types.is_none();
    let is_narrow =
        |at: &usize| setup::is_16_bit_type(source.text(*at)) && !source.is_type(source.text(*at));
    let narrow: Vec<_> = (0..flat.tokens.len()).filter(|at| is_open && is_narrow(at)).collect();
    if narrow.iter().any(|at| flat.is_certain(*at..at + 1)) {
        return with_16_bits();
    }
    match compile_text(files, input, &setup, &flat) {
        // Only DXC knows whether it takes the branch that names one. A crash has no place.
        Err(errors) if !narrow.is_empty() && errors.iter().any(|it| !it.labels.is_empty()) => {
            with_16_bits()
        }
        outcome => outcome,
    }
}

fn compile_text(
    files: &[ShaderFile],
    input: &Input,
    setup: &Setup,
    flat: &Flat,
) -> Result<Unit, Vec<Problem>> {
    let source = Declarations::parse(flat)?;
    let entries = entry_points::find(&source, input)?;
    let globals = Globals::find(&source)?;
    // The faults of another file, or of another reading, are reported when that one is compiled.
    let requests = files.iter().filter_map(|file| {
        let (is_own, input) = (file == input.file, &Input { file, ..*input });
        let other = if is_own { None } else { Some(setup.read(input).ok()?) };
        let flat = other.as_ref().unwrap_or(flat);
        let opposite = Setup { is_for_direct3d: !setup.is_for_direct3d, ..setup.clone() };
        let opposite = flat.text.contains("__spirv__").then(|| opposite.read(input).ok()).flatten();
        let mut readings = Vec::from_iter([Some(flat), opposite.as_ref()].into_iter().flatten());
        if setup.is_for_direct3d {
            readings.reverse();
        }
        let sources: Vec<_> = readings.into_iter().flat_map(Declarations::parse).collect();
        Some((Requests::of(&Vec::from_iter(sources.iter().flat_map(Globals::find))), is_own))
    });
    let numbering = Numbering::new(requests.collect(), setup.shifts.as_ref());
    let file = File { input, setup, globals: &globals, numbering, entries };
    if setup.is_for_direct3d { direct3d::compile(&file) } else { vulkan::compile(&file) }
}
