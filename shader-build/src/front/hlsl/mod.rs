//! HLSL, by DXC.
//!
//! One interface must be true of both the SPIR-V and the DXIL, and whatever an entry point uses.
//! DXC promises neither: it numbers only what is used, and each output in a way of its own. So the
//! text is first rewritten to leave DXC no choice, and then compiled once for each entry point.

mod discards;
mod draw_parameters;
mod dxc;
mod edits;
mod entry_points;
mod globals;
mod hoist;
mod layout;
mod numbering;
mod packing;
mod raw_matrices;
mod rewrite;
mod row_major;
mod skeleton;
mod varyings;

use std::collections::HashSet;
use std::sync::Arc;

use shader_runtime::{Stage, Target};

use self::dxc::Dxc;
use self::edits::Edits;
pub use self::entry_points::has_entry_point;
use self::globals::Globals;
use self::numbering::Numbering;
use self::rewrite::Form;
use super::compiled::{self, Code, CompiledPart, Declarations, DxcText, passes, unusable};
use super::preprocess::{Flat, Predefined, Token, flatten};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;
use crate::spirv::reflect::Reflection;
use crate::unit::{Input, Unit};

const BUILTINS: &[&str] = &[
    "__SHADER_TARGET_",
    "__SHADER_STAGE_",
    "__DXC_VERSION_",
    "__HLSL_ENABLE_",
    "__SPIRV_M",
    "__has_",
];
/// Only the first depends on the output.
const PREDEFINED: &[(&str, &str)] = &[
    ("__spirv__", "1"),
    ("__hlsl_dx_compiler", "1"),
    ("__HLSL_VERSION", "2021"),
    ("__SHADER_TARGET_MAJOR", "6"),
];
pub const FOR_SPIRV: Predefined = Predefined { known: PREDEFINED, unknown: BUILTINS };
const FOR_DXIL: Predefined = Predefined { known: PREDEFINED.split_at(1).1, unknown: BUILTINS };

/// `files` are all the stages of the shader, which share one numbering.
pub fn compile(files: &[ShaderFile], input: &Input) -> Result<Unit, Vec<Problem>> {
    let texts = Texts::read(input)?;
    let (for_spirv, for_dxil) =
        (Declarations::parse(&texts.for_spirv)?, Declarations::parse(texts.for_dxil())?);
    let entries = entry_points::find(&for_spirv, input)?;
    let (globals, dxil_globals) = (Globals::find(&for_spirv)?, Globals::find(&for_dxil)?);
    let numbering = number(files, input, &[&globals, &dxil_globals]);

    let has = |target| input.settings.targets.contains(&target);
    let direct3d_layout = has(Target::Hlsl) || has(Target::Dxil);
    let has_16_bit_types = texts
        .for_spirv
        .has_token(|it| ["float16_t", "int16_t", "uint16_t"].iter().any(|ty| it.starts_with(ty)));
    let dxil_text = |edits| {
        let edits = rewrite::rewrite(edits, &dxil_globals, &numbering, Form::Dxil(input.defines));
        entry_points::mark(edits, &entries).snapshot()
    };
    let mut edits = rewrite::rewrite(
        Edits::new(&for_spirv),
        &globals,
        &numbering,
        Form::Spirv { direct3d_layout },
    );
    let options = Vec::from_iter(has_16_bit_types.then(|| "-enable-16bit-types".to_owned()));
    let spirv_options = spirv_options(&texts.for_spirv, &numbering, direct3d_layout);
    let (tools, flat) = (input.tools, &texts.for_spirv);
    let mut dxc = Dxc { tools, flat, options, spirv_options, warnings: Vec::new() };
    let doubt = direct3d_layout.then(|| raw_matrices::settle(&mut edits, &mut dxc));

    let mut reflection = Reflection::new(&input.file.path);
    let (mut modules, mut has_skeleton) = (Vec::new(), false);
    let mut draws = draw_parameters::Uses::default();
    for entry in &entries {
        let edits = entry_points::mark(edits.clone(), std::slice::from_ref(entry));
        let source = Arc::new(edits.snapshot());
        let (bytes, refusal) = match dxc.spirv(&source, entry, &[])? {
            Ok(bytes) if let Some(doubt) = &doubt => {
                let refusal = doubt.refusal(&mut dxc, &edits, entry, &bytes)?;
                let bytes = match entry.stage {
                    Stage::Vertex => draw_parameters::drop_unread(&mut dxc, &source, entry, bytes)?,
                    Stage::Fragment => discards::keep_helpers(&mut dxc, &source, entry, bytes)?,
                    _ => bytes,
                };
                (bytes, refusal)
            }
            Ok(bytes) => (bytes, None),
            Err(errors) => {
                has_skeleton = true;
                skeleton::compile(&mut dxc, &dxil_text(Edits::new(&for_dxil)), edits, entry, errors)
                    .map(|(bytes, refusal)| (bytes, Some(refusal)))?
            }
        };
        let mut module = compiled::load(&bytes, input.defines, unusable)?;
        if direct3d_layout && globals.has_push_constants() {
            module.edit(|module, edits| {
                passes::uniforms_to_push_constants(module, edits, numbering::PUSH_CONSTANT_SET)
            });
        }
        let unused = reflection.add(&module).map_err(unusable)?;
        draws.add(&module);
        modules.push(refusal.map_or(Ok((module, source, unused)), Err));
    }

    let mut interface = reflection.finish();
    if has_skeleton {
        skeleton::mend(&mut interface, &globals);
    }
    numbering.add_registers(&mut interface, &globals)?;
    let source = dxil_text(packing::align(&interface, &dxil_globals, has_16_bit_types));
    let normalized_resources = normalized_resources(&for_dxil);
    let hlsl = Arc::new(DxcText { source, has_16_bit_types, normalized_resources });
    compiled::name_declarations(&mut interface, &for_spirv, &globals.aliases);
    varyings::name(&mut interface, &for_spirv);
    let mut warnings = dxc.warnings;
    warnings.extend(draws.settle(&mut interface, &for_spirv, &input.settings.targets));
    if direct3d_layout && has(Target::Spirv) {
        warnings.extend(layout::scalar_layout_warnings(&interface));
    }

    let shared = shared_bindings(&interface);
    let parts = modules.into_iter().zip(interface.entry_points.chunks(1)).map(|(module, entry)| {
        let code = module.map(|(mut module, source, unused)| {
            let others = unused.iter().filter(|it| shared.contains(&(it.group, it.binding)));
            let others = others.map(|it| it.variable).collect();
            module.edit(|module, edits| passes::remove_variables(module, edits, &others));
            Code::compiled(module, source, &texts.for_spirv)
        });
        CompiledPart::new(entry, code, Some(hlsl.clone()))
    });
    let parts = parts.collect();
    Ok(compiled::unit(interface, parts, warnings))
}

fn spirv_options(flat: &Flat, numbering: &Numbering, direct3d_layout: bool) -> Vec<String> {
    let mut options =
        vec!["-fspv-debug=line", "-fspv-preserve-bindings", "-fspv-preserve-interface"];
    if direct3d_layout {
        // A pixel shader's `SV_Position.w` is w in Direct3D, and 1 / w in Vulkan.
        options.extend(["-fvk-use-dx-layout", "-fvk-use-dx-position-w"]);
        options.extend(draw_parameters::OPTIONS.map(|(_, option)| option));
    }
    let mut options: Vec<_> = options.into_iter().map(String::from).collect();
    // Vulkan has no heaps, so each becomes an array after the other bindings.
    let heaps = [("ResourceDescriptorHeap", "resource"), ("SamplerDescriptorHeap", "sampler")];
    for ((heap, kind), binding) in heaps.into_iter().zip(numbering.next_binding()..=u32::MAX) {
        if flat.has_token(|token| token == heap) {
            options.extend([format!("-fvk-bind-{kind}-heap"), binding.to_string(), "0".into()]);
        }
    }
    options
}

/// A source reads differently for each output where it asks for `__spirv__`.
struct Texts {
    for_spirv: Flat,
    for_dxil: Option<Flat>,
}

impl Texts {
    fn read(input: &Input) -> Result<Self, Problem> {
        let for_spirv = flatten(input, &FOR_SPIRV)?;
        let for_dxil = for_spirv.text.contains("__spirv__").then(|| flatten(input, &FOR_DXIL));
        Ok(Self { for_dxil: for_dxil.transpose()?, for_spirv })
    }

    fn for_dxil(&self) -> &Flat {
        self.for_dxil.as_ref().unwrap_or(&self.for_spirv)
    }
}

fn number(files: &[ShaderFile], input: &Input, own: &[&Globals]) -> Numbering {
    let requests = |file: &ShaderFile| -> Result<_, Problem> {
        if file == input.file {
            return Ok(numbering::Requests::of(own));
        }
        let texts = Texts::read(&Input { file, ..*input })?;
        let (for_spirv, for_dxil) =
            (Declarations::parse(&texts.for_spirv)?, Declarations::parse(texts.for_dxil())?);
        Ok(numbering::Requests::of(&[&Globals::find(&for_spirv)?, &Globals::find(&for_dxil)?]))
    };
    // The faults of another file are reported when that one is compiled.
    let all = files.iter().filter_map(|file| Some((requests(file).ok()?, file == input.file)));
    Numbering::new(all.collect())
}

fn normalized_resources(source: &Declarations) -> Vec<String> {
    let is_normalized = |token: &Token| token.is("unorm") || token.is("snorm");
    let variables = source.variables.iter();
    let normalized = variables.filter(|it| source.tokens(&it.lead).iter().any(is_normalized));
    normalized.map(|it| source.text(it.name).to_owned()).collect()
}

/// Where resources share a binding, each module keeps only the one that it uses.
fn shared_bindings(interface: &Interface) -> HashSet<(u32, u32)> {
    let shared = interface.resources.iter().filter(|resource| resource.only_for.is_some());
    shared.map(|resource| (resource.group, resource.binding)).collect()
}
