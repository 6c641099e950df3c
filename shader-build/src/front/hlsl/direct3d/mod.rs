//! HLSL to DXIL, and the interface of that DXIL.
//!
//! DXC gets the user's text and options, so the container is what DXC alone would write for the
//! same profile. The same run writes a listing of it. That has the module's metadata, which gives
//! each register, signature and workgroup, and the offsets in each buffer. No SPIR-V takes part.
//!
//! An entry point has a container of its own, except that the stages of ray tracing and of work
//! graphs share one library, as they do when DXC is run by hand.

mod blocks;
mod buffers;
mod handles;
mod listing;
mod matrix_copies;
mod metadata;
mod model;
mod part;
mod reflect;

use std::sync::Arc;

use shader_cache::Hasher;
use shader_runtime::Stage;

use self::listing::Listing;
use self::model::Guess;
use self::part::Direct3dPart;
use super::edits::Edits;
use super::entry_points::{self, Entry};
use super::file::File;
use super::globals::Global;
use super::setup::is_16_bit_type;
use crate::front::compiled::{part_entry_point, problems};
use crate::front::preprocess::{Snapshot, Tree, search_order};
use crate::ir::features::Flag;
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::source::Place;
use crate::parallel;
use crate::tools::dxc::{Compiled, Request, is_in_library, stage_profile};
use crate::tools::{self, Tools};
use crate::unit::{Dxil, Unit};

/// How the options start that only SPIR-V has. A DXC that was built without it refuses them.
const FOR_VULKAN: &[&str] = &["-fvk-", "-fspv-", "-vkbr", "-Oconfig", "-Wno-vk-"];
/// Those that embed the source or strip the names. They take a run of their own.
const FINISHING: &[&str] =
    &["-Zi", "-Zs", "-Qstrip_reflect", "-Qstrip_debug", "-Qembed_debug", "-Qsource", "-Qpdb"];

pub fn compile(file: &File) -> Result<Unit, Vec<Problem>> {
    let (setup, settings, flat) = (file.setup, &file.input.settings.options, file.source().flat);
    if setup.arguments.has(&["-Vd"]) {
        return Err(Problem::new("`dxc-args` cannot hold `-Vd` for DXIL: DXC would not sign it")
            .help("give it as `target.spirv.dxc-args`")
            .into());
    }
    let edits = entry_points::add_marks(set_constants(file), &file.entries);
    let source = Arc::new(edits.snapshot());
    let mut options = Vec::from_iter(tools::dxc::level(settings));
    options.extend(setup.options(&[FOR_VULKAN, FINISHING].concat()));
    let mut finishing = setup.arguments.only(FINISHING);
    finishing.extend(tools::dxc::finishing_options(settings));
    let has_source = finishing.iter().any(|it| it == "-Zi" || it == "-Zs");
    let roots = search_order(file.input.reader, &setup.arguments);
    let compiler = Compiler {
        tools: file.input.tools,
        source: &source,
        options,
        finishing,
        tree: has_source.then(|| flat.tree(edits.list(), &roots)),
        least: settings.compilers.shader_model.unwrap_or(Version(6, 0)),
        has_16_bit_types: setup.has_16_bit_types,
    };

    let (library, others): (Vec<_>, Vec<_>) =
        file.entries.iter().partition(|it| is_in_library(it.stage));
    let mut groups: Vec<_> = others.into_iter().map(|entry| vec![entry]).collect();
    groups.extend(Some(library).filter(|entries| !entries.is_empty()));
    // Collected in order, so that the same error wins on every run.
    let guesses = groups.iter().map(|entries| {
        let names: Vec<_> = entries.iter().map(|it| it.name.as_str()).collect();
        Guess::new(file.source(), &names, stage_of(entries))
    });
    let guessed = groups.iter().zip(guesses);
    let containers = parallel::map(guessed, |(entries, guess)| compiler.container(entries, guess));
    let containers = containers.into_iter().collect::<Result<Vec<_>, _>>()?;

    let listings: Vec<_> =
        groups.iter().zip(&containers).map(|(entries, it)| (&entries[..], &it.listing)).collect();
    let reflect::Reflected { interface, bindings, mut warnings } =
        reflect::reflect(file, &listings)?;
    matrix_copies::refuse(file.source(), &interface)?;
    let mut hasher = Hasher::new("DXIL");
    hasher.field(&source.text);
    let names_16_bit_type = setup.has_16_bit_types && flat.has_token(is_16_bit_type);
    let mut parts = Vec::new();
    for ((entries, container), (slots, omitted)) in groups.iter().zip(containers).zip(bindings) {
        let Container { compiled, model, demand, .. } = container;
        let flags: Vec<_> = Flag::of_bits(compiled.feature_bits()).chain(omitted).collect();
        hasher.field(&compiled.bytes).field(format!("{slots:?} {flags:?}"));
        for warning in problems(&compiled.warnings, &source) {
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
        let own = interface
            .entry_points
            .iter()
            .filter(|it| entries.iter().any(|own| own.name == it.declaration.name));
        let dxil = Dxil { bytes: compiled.bytes, model, flags, slots, demand };
        let entry_points = own.map(part_entry_point).collect();
        parts.push(Box::new(Direct3dPart {
            entry_points,
            source: source.clone(),
            dxil,
            names_16_bit_type,
        }) as _);
    }
    Ok(Unit { interface, parts, fingerprint: hasher.finish(), warnings })
}

/// DXC takes a specialization constant for a uniform, so one that a define names is made `static`.
fn set_constants<'a>(file: &File<'a>) -> Edits<'a> {
    let (source, defines) = (file.source(), &file.source().flat.defines);
    let mut edits = Edits::new(source);
    for global in &file.globals.list {
        if let Global::SpecializationConstant(variable) = global
            && let Some((at, id)) = source.attribute(&variable.lead, "constant_id")
            && let Some(value) = defines
                .get(source.text(variable.name))
                .or_else(|| defines.get(&file.globals.evaluate(&id)?.to_string()))
            && let Some(open) = source.outer(variable.lead.clone()).take_while(|it| *it < at).last()
        {
            edits.replace(open..source.inside(open).end + 1, "static");
            edits.replace(variable.tail.clone(), &format!("= {value}"));
        }
    }
    edits
}

/// The one that decides the profile of their container.
fn stage_of(entries: &[&Entry]) -> Stage {
    let stages = entries.iter().map(|it| it.stage);
    stages.max_by_key(|it| stage_profile(*it).1).unwrap_or(Stage::Compute)
}

/// All that the compiles of one file share.
struct Compiler<'a> {
    tools: &'a Tools,
    source: &'a Snapshot,
    options: Vec<String>,
    finishing: Vec<String>,
    /// The user's own files, if they are to be embedded.
    tree: Option<Tree>,
    least: Version,
    has_16_bit_types: bool,
}

struct Container {
    compiled: Compiled,
    listing: Listing,
    model: Version,
    /// What calls for the model, where that is known.
    demand: Option<Place>,
}

impl Compiler<'_> {
    fn container(&self, entries: &[&Entry], guess: Guess) -> Result<Container, Vec<Problem>> {
        let (stage, entry) = (stage_of(entries), &entries[0].name);
        let request = Request {
            wants_listing: true,
            ..Request::new(self.source.for_compiler(), stage, entry, self.options.clone())
        };
        let mut demand = None;
        let mut search = |models: &[Version]| {
            let attempt = |model| {
                let answer = request.dxil(model, self.tools)?;
                if let Err(refusal) = &answer {
                    demand = problems(&refusal.errors, self.source)
                        .into_iter()
                        .flat_map(|it| it.labels)
                        .next();
                }
                Ok(answer)
            };
            tools::lowest(models, guess.model, attempt, |it| guess.needed(it))
        };
        // From 6.7 on a payload must be annotated, so there a higher model can refuse more.
        let models = request.models(self.least);
        let split = models.partition_point(|it| !is_in_library(stage) || *it <= Version(6, 6));
        let mut ranges =
            [&models[..split], &models[split..]].into_iter().filter(|it| !it.is_empty());
        let mut answer = search(ranges.next().unwrap_or(&models))?;
        if let Some(higher) = ranges.next().filter(|_| answer.is_err()) {
            answer = search(higher)?.or(answer);
        }
        let (model, mut compiled) = answer.map_err(|it| problems(&it.errors, self.source))?;
        let listing = Listing::parse(&compiled.listing, self.has_16_bit_types)?;
        if !self.finishing.is_empty() {
            compiled.bytes = self.finish(request, model, &listing)?;
        }
        let demand =
            demand.map(|(place, _)| place).or(guess.place.filter(|_| model == guess.model));
        Ok(Container { compiled, listing, model, demand })
    }

    /// The same code, with its source or without its names.
    fn finish<'a>(
        &'a self,
        mut request: Request<'a>,
        model: Version,
        listing: &Listing,
    ) -> Result<Vec<u8>, Problem> {
        request.options.extend(self.finishing.iter().cloned());
        if let Some(Tree { files, options }) = &self.tree {
            request.files = files.iter().map(|(name, text)| (&**name, &**text)).collect();
            request.options.extend(options.iter().cloned());
        }
        let with = self.finishing.join(" ");
        let refused = |it: tools::Refusal| {
            Problem::new(format!("DXC refuses it with `{with}`: {}", it.errors[0].text))
        };
        let compiled = request.dxil(model, self.tools)?.map_err(refused)?;
        if !listing.has_registers_of(&compiled.listing) {
            return Err(Problem::new(format!(
                "DXC gives it other registers with `{with}` than without"
            ))
            .help("state the register of every resource"));
        }
        Ok(compiled.bytes)
    }
}
