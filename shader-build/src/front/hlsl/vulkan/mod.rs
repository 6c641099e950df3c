//! HLSL to SPIR-V, which is the `spirv` artifact and the start of every translation.
//!
//! With `register-shifts`, and with no Direct3D among the shader's targets, DXC gets the user's text
//! and options as they are. Otherwise `rewrite` first writes a binding into each declaration, and the
//! other files here make the module mean what the DXIL of the same text means.
//!
//! Each entry point is compiled by itself. DXC leaves out the resources that it does not use. A
//! texture or a sampler is then added to the interface from its declaration. For an unused buffer only
//! DXC knows the layout, so it is run once more and told to keep everything.

mod compiler;
mod discards;
mod draw_parameters;
mod packing;
mod raw_matrices;
mod rewrite;
mod row_major;
mod scalar_layout;
mod short_rows;

use std::collections::HashSet;
use std::sync::Arc;

use shader_runtime::{ResourceKind, SlotClass, Stage, Target};

use self::compiler::Compiler;
use self::packing::Layouts;
use super::edits::Edits;
use super::file::File;
use super::globals::{GLOBALS, Request};
use super::numbering::PUSH_CONSTANT_SET;
use super::setup::is_direct3d;
use super::{entry_points, varyings};
use crate::front::compiled::{self, CompiledPart, Plan, passes, unusable};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::Optimize;
use crate::spirv::module::Module;
use crate::spirv::reflect::{Reflection, features_of};
use crate::unit::Unit;

/// How the options start that only DXIL has.
const FOR_DIRECT3D: &[&str] = &["-Q", "-Zs", "-rootsig-define"];
/// Those that ask for debug information, which only the artifact gets.
const DEBUGGING: &[&str] = &["-Zi", "-fspv-debug"];
const LINES: &str = "-fspv-debug=line";
const DIRECT3D_LAYOUT: &str = "-fvk-use-dx-layout";

pub fn compile(file: &File) -> Result<Unit, Vec<Problem>> {
    refuse_what_only_dxil_holds(file)?;
    let (input, arguments, flat) = (file.input, &file.setup.arguments, file.source().flat);
    let with_direct3d = input.settings.targets.iter().any(|target| is_direct3d(*target));
    let has_own_layout = arguments.has(&[DIRECT3D_LAYOUT, "-fvk-use-gl-", "-fvk-use-scalar-"]);
    let direct3d_layout = with_direct3d && !has_own_layout;
    let is_unoptimized = input.settings.options.optimize == Some(Optimize::None);
    let plan = Plan::new(input, is_unoptimized || arguments.has(DEBUGGING));

    let mut edits = rewrite::rewrite(file, direct3d_layout);
    let mut options = options(file, with_direct3d, direct3d_layout);
    let doubt = with_direct3d
        .then(|| raw_matrices::settle(&mut edits, &mut options, file.setup.is_row_major()));
    let layouts = if direct3d_layout { Layouts::of(file) } else { Layouts::default() };
    let load = |bytes: &[u8]| load(file, bytes, &layouts, direct3d_layout);
    let lines: &[&str] = if plan.has_lines { &[LINES] } else { &[] };
    let mut own = Vec::from_iter(is_unoptimized.then(|| "-Od".to_owned()));
    own.extend(if plan.debug_info { vec![LINES.into()] } else { arguments.only(DEBUGGING) });
    let own: Vec<_> = own.iter().map(String::as_str).collect();

    let (mut compiles, mut modules, mut codes) = (Vec::new(), Vec::new(), Vec::new());
    for entry in &file.entries {
        let edits: Edits = entry_points::mark_alone(edits.clone(), entry);
        let source = Arc::new(edits.snapshot());
        let mut dxc = Compiler::new(file, entry, options.clone())?;
        if layouts.has_short_rows() {
            // DXC's validator would refuse what `short_rows` mends, so it judges another layout.
            dxc.remove_option(DIRECT3D_LAYOUT);
            dxc.spirv(&source, &[])??;
            dxc.options.extend([DIRECT3D_LAYOUT.into(), "-Vd".into()]);
        }
        dxc.options.extend(lines.iter().map(|it| it.to_string()));
        let mut bytes = dxc.spirv(&source, &[])??;
        let refusal =
            doubt.as_ref().map(|it| it.refusal(&mut dxc, &edits, &bytes)).transpose()?.flatten();
        bytes = match entry.stage {
            Stage::Vertex if with_direct3d => {
                draw_parameters::drop_unread(&mut dxc, &source, bytes)?
            }
            Stage::Fragment if with_direct3d => discards::keep_helpers(&mut dxc, &source, bytes)?,
            _ => bytes,
        };
        dxc.remove_option(LINES);
        let second =
            if plan.has_second_run { Some(load(&dxc.spirv(&source, &own)??)?) } else { None };
        let module = load(&bytes)?;
        let mut artifact = plan.artifact(&module, second, &source);
        let mended =
            if direct3d_layout { artifact.edit(short_rows::declare_as_arrays) } else { Ok(()) };
        let refusal = refusal.or(mended.err().map(unusable));
        let mut code = plan.code(&module, &artifact, source.clone(), flat);
        code.counts_from_zero = with_direct3d && !compiled::names_start_of_draw(&flat.text);
        codes.push(refusal.map_or(Ok(code), Err));
        modules.push(module);
        compiles.push((dxc, source));
    }

    let mut interface = reflect(file, &modules, &[])?;
    let is_missing = |request: &&Request| {
        let name = request.name.trim_start_matches('$');
        let names = interface.resources.iter().map(|it| &it.declaration);
        !names
            .chain(interface.immediates.iter().map(|it| &it.declaration))
            .any(|it| it.name == name)
            && !file.is_combined_sampler(name)
    };
    let missing: Vec<_> = file.globals.requests.iter().filter(is_missing).collect();
    let is_told = |request: &&Request| is_told_by_declaration(file, request);
    if !missing.iter().all(is_told) || !varyings::has_all_of_vertices(&interface, file.source()) {
        let kept = ["-fspv-preserve-bindings", "-fspv-preserve-interface"];
        let whole = compiles.iter_mut().map(|(dxc, source)| Ok(load(&dxc.spirv(source, &kept)??)?));
        let whole = whole.collect::<Result<Vec<_>, Vec<Problem>>>()?;
        // What no artifact holds asks nothing of a device, beyond its place in a layout.
        let used = interface.wgpu_features;
        interface = reflect(file, &whole, &[])?;
        interface.wgpu_features = used.into_iter().chain(features_of(&interface)).collect();
    } else if !missing.is_empty() {
        interface = reflect(file, &modules, &missing)?;
    }
    file.numbering.add_registers(&mut interface, file.globals, file.setup.shifts.is_none())?;
    file.name(&mut interface);

    let mut warnings = Vec::new();
    for warning in compiles.into_iter().flat_map(|(dxc, _)| dxc.warnings) {
        warnings.extend((!warnings.contains(&warning)).then_some(warning));
    }
    let mut draws = compiled::DrawParameters::default();
    modules.iter().for_each(|module| draws.add(module));
    warnings.extend(draws.settle(&mut interface, file.source(), input.targets));
    if direct3d_layout && input.targets.contains(&Target::Spirv) {
        warnings.extend(scalar_layout::scalar_layout_warnings(&interface));
    }
    let parts = codes.into_iter().zip(interface.entry_points.chunks(1));
    let parts = parts.map(|(code, entry)| CompiledPart::new(entry, code)).collect();
    Ok(compiled::unit(interface, parts, warnings))
}

/// DXC's writer of SPIR-V crashes on these, or names no place.
fn refuse_what_only_dxil_holds(file: &File) -> Result<(), Problem> {
    let source = file.source();
    let refuse = |what: String, token| {
        Err(Problem::new(format!("DXC cannot write {what} as SPIR-V"))
            .at(source.place(token))
            .help("build it for `dxil` alone"))
    };
    if let Some(entry) = file.entries.iter().find(|entry| entry.stage == Stage::Node) {
        return refuse(
            "the nodes of a work graph".into(),
            source.function(&entry.name).map_or(0, |it| it.result.name),
        );
    }
    let types = source.globals().filter_map(|(variable, _)| source.type_token(&variable.lead));
    let mut types = types.filter(|at| source.flat.is_certain(*at..at + 1));
    let is_lacking = |at: &usize| {
        ["RWTexture2DMS", "FeedbackTexture2D"].iter().any(|it| source.text(*at).starts_with(it))
    };
    types.find(is_lacking).map_or(Ok(()), |at| refuse(format!("`{}`", source.text(at)), at))
}

/// Ours come first, so that the user's have the last word.
fn options(file: &File, with_direct3d: bool, direct3d_layout: bool) -> Vec<String> {
    let mut options = Vec::from_iter(direct3d_layout.then(|| DIRECT3D_LAYOUT.to_owned()));
    if with_direct3d {
        // A pixel shader's `SV_Position.w` is w in Direct3D, and 1 / w in Vulkan.
        options.push("-fvk-use-dx-position-w".into());
        options.extend(draw_parameters::OPTIONS.map(|(_, option)| option.into()));
    }
    if file.setup.shifts.is_none() {
        options.push("-fspv-preserve-interface".into());
        let mut bind = |what: &str, binding: u32| {
            options.extend([format!("-fvk-bind-{what}"), binding.to_string(), "0".into()])
        };
        file.numbering.get(GLOBALS).inspect(|it| bind("globals", it.binding));
        // Vulkan has no heaps, so each becomes an array after the other bindings.
        let heaps = [
            ("ResourceDescriptorHeap", "resource-heap"),
            ("SamplerDescriptorHeap", "sampler-heap"),
        ];
        for ((heap, what), binding) in
            heaps.into_iter().zip(file.numbering.next_binding(0)..=u32::MAX)
        {
            if file.source().flat.has_token(|token| token == heap) {
                bind(what, binding);
            }
        }
    }
    options.extend(file.setup.options(&[FOR_DIRECT3D, DEBUGGING].concat()));
    options
}

fn load(
    file: &File,
    bytes: &[u8],
    layouts: &Layouts,
    direct3d_layout: bool,
) -> Result<Module, Problem> {
    let mut module = compiled::load(bytes, &file.source().flat.defines, unusable)?;
    module.edit(|module, edits| layouts.impose(module, edits));
    if direct3d_layout && file.globals.requests.iter().any(|it| it.is_push_constant) {
        module.edit(|module, edits| {
            passes::uniforms_to_push_constants(module, edits, PUSH_CONSTANT_SET)
        });
    }
    // DXC leaves the sampler behind that it has combined with its texture.
    let is_used = |id: &u32| module.code().iter().any(|it| it.ids().any(|used| used == *id));
    let samplers = module
        .globals()
        .filter(|it| module.name(it.whole()).is_some_and(|name| file.is_combined_sampler(name)));
    let samplers: HashSet<_> = samplers.map(|it| it.id).filter(|id| !is_used(id)).collect();
    if !samplers.is_empty() {
        module.edit(|module, edits| passes::remove_variables(module, edits, &samplers));
    }
    Ok(module)
}

/// Whether its declaration says all that DXC would write of it.
fn is_told_by_declaration(file: &File, request: &Request) -> bool {
    const UNFORESEEN: &[&str] =
        &["-fvk-bind-register", "-vkbr", "-fspv-flatten", "-fspv-use-unknown"];
    let is_placed = file.setup.shifts.is_none()
        || (request.binding.is_some() || request.index.is_some())
            && !file.globals.aliases.contains_key(&request.name);
    let is_plain = file.view(request).is_some_and(|view| match view.kind() {
        Some(ResourceKind::UniformBuffer | ResourceKind::StorageBuffer(_)) => {
            view.base == "ByteAddressBuffer"
        }
        // The format that DXC gives a narrow texel depends on its release.
        _ if view.class == SlotClass::UnorderedAccess => {
            view.format.is_some()
                || view.texel.is_some_and(|it| it.scalar.size() == 4 && !it.is_minimum_precision)
        }
        _ => true,
    });
    is_placed
        && is_plain
        && !file.setup.arguments.has(UNFORESEEN)
        && file.unused(request, &mut Reflection::new(&file.input.file.path)).is_some()
}

fn reflect(file: &File, modules: &[Module], unused: &[&Request]) -> Result<Interface, Problem> {
    let mut reflection = Reflection::new(&file.input.file.path);
    for module in modules {
        reflection.add(module).map_err(unusable)?;
    }
    for request in unused {
        let resource = file.unused(request, &mut reflection);
        resource.into_iter().for_each(|resource| reflection.add_resource(resource, Vec::new()));
    }
    Ok(reflection.finish())
}
