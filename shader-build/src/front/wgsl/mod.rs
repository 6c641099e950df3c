//! WGSL and WESL.
//!
//! WESL is WGSL with imports and conditions. `imports` follows those, and writes the tokens that
//! are left out as one module, with no comments and in one layout. Each token remembers the file and
//! the bytes that it came from, which is how an error finds the user's line.
//!
//! naga refuses some valid WGSL and misreads some more, so the text is then [restated](restate) in
//! words that it gets right. That one text is what naga reads, the `wgsl` artifact and the
//! fingerprint, all at once. So an edit to a comment or to white space rebuilds no target.

mod advice;
mod browser;
mod declarations;
mod defines;
mod errors;
mod extensions;
mod flaw;
mod imports;
mod influences;
mod limits;
mod linked;
mod minify;
mod outline;
mod overrides;
pub mod resemblance;
mod restate;
mod split;
mod syntax;
mod text;
mod tokens;

use std::sync::Arc;

use shader_cache::Hasher;

use self::browser::Verdict;
#[cfg(feature = "spirv-in")]
pub use self::browser::judge_translation;
pub use self::browser::needs_subgroups;
pub use self::declarations::declarations;
pub use self::imports::Depth;
use self::imports::Scanned;
use self::linked::{File, Index, Linked};
pub use self::minify::minify;
pub use self::split::stretches;
use crate::ir::Ir;
use crate::model::browser::Objection;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::source::{Place, Source, SourcePath};
use crate::reflect;
use crate::unit::{Input, Part, PartEntryPoint, Split, Unit, WgslSource};

pub fn has_entry_point(input: &Input) -> Result<bool, Problem> {
    Ok(Scanned::unchecked(&*read(input)?)?.has_entry_point)
}

pub fn read_imports(input: &Input) {
    link(input).ok();
}

pub fn compile(input: &Input) -> Result<Unit, Vec<Problem>> {
    let mut linked = link(input)?;
    let mut verdict = Verdict::new(&linked);
    let (ir, interface) = analyse(&mut linked, Some(input), &mut verdict)
        .map_err(|problem| linked::with_imports(problem, &linked.files))?;
    linked.warnings.extend(overrides::misspelt_defines(&interface, &linked, input.defines));
    let entry_points = ir.module.entry_points.iter().zip(&interface.entry_points);
    let entry_points = entry_points.map(|(in_module, reflected)| PartEntryPoint {
        source_name: reflected.declaration.name.clone(),
        name: in_module.name.clone(),
        stage: reflected.stage,
        workgroup_size: reflected.workgroup_size,
        place: reflected.declaration.place.clone(),
    });
    let entry_points = entry_points.collect();
    let interface = reflect::ir::sorted(interface);
    // Restating can make one text of two, of which a browser takes only one.
    let (objections, mut hasher) = (verdict.objections, Hasher::new("wgsl"));
    hasher.field(&linked.text.text).field([u8::from(objections.is_empty())]);
    Ok(Unit {
        fingerprint: hasher.finish(),
        warnings: std::mem::take(&mut linked.warnings),
        parts: vec![Box::new(Module { entry_points, linked, ir, objections })],
        interface,
    })
}

fn link(input: &Input) -> Result<Linked, Problem> {
    let (source, path) = (read(input)?, &input.file.path);
    let scanned = Scanned::of(&source, path)?;
    if scanned.is_wesl {
        return imports::link(input, &source, None);
    }
    let file = File { path: path.clone(), source: source.clone(), imported_at: None };
    Ok(Linked::plain(file, scanned.tokens(&source)))
}

/// With no `input`, the overrides have their defaults already.
fn analyse(
    linked: &mut Linked,
    input: Option<&Input>,
    verdict: &mut Verdict,
) -> Result<(Ir, Interface), Problem> {
    let index = Index::new(linked);
    limits::check_declarations(&index)?;
    if let Some(text) = extensions::without_needless_names(&index) {
        linked.text = text;
        return analyse(linked, input, verdict);
    }
    let (restated, untyped) =
        restate::restate(&linked.text, linked, browser::check, &mut |text, walked| {
            verdict.judge(linked, text, walked)
        })?;
    let index = match restated {
        Some(text) => {
            let old = std::mem::replace(&mut linked.text, text);
            linked.before_restating.get_or_insert(old);
            Index::new(linked)
        }
        None => index,
    };
    let module = naga::front::wgsl::parse_str(&linked.text.text)
        .map_err(|error| errors::of_parser(&error, &index))?;
    // Only naga knows the type of an override, so a shader whose default changes is read twice.
    if let Some(input) = input
        && let Some(text) = defines::set_overrides(&module, &index, input)?
    {
        linked.text = text;
        return analyse(linked, None, verdict);
    }
    let mut ir = crate::ir::features::validate(module)
        .map_err(|error| errors::of_validator(&error, &index))?;
    overrides::check_calls(&ir.module, index.linked)?;

    let mut interface = reflect::ir::reflect(&ir, &index)?;
    interface.constants.extend(untyped);
    interface.wgpu_features = extensions::wgpu_features(&mut ir, &index);
    for resource in &mut interface.resources {
        resource.shared_group = !linked.partial_groups.contains(&resource.declaration.place);
    }
    Ok((ir, interface))
}

fn read(input: &Input) -> Result<Arc<Source>, Problem> {
    let path = &input.file.path;
    let missing = || Problem::new(format!("{} is gone", input.reader.display(path)));
    input.reader.text(path)?.ok_or_else(missing)
}

struct Module {
    linked: Linked,
    ir: Ir,
    objections: Vec<Objection>,
    entry_points: Vec<PartEntryPoint>,
}

impl Part for Module {
    fn entry_points(&self) -> &[PartEntryPoint] {
        &self.entry_points
    }

    fn ir(&self, _interface: &Interface) -> Result<&Ir, Problem> {
        Ok(&self.ir)
    }

    fn locate(&self, span: naga::Span) -> Option<Place> {
        self.linked.locate(span.to_range()?)
    }

    fn file(&self, path: &SourcePath) -> Option<&Arc<Source>> {
        self.linked.files.iter().find(|file| file.path == *path).map(|file| &file.source)
    }

    fn imported_by(&self, place: &Place) -> Vec<Place> {
        linked::imported_by(&self.linked.files, &place.file)
    }

    fn wgsl(&self) -> Option<&dyn WgslSource> {
        Some(self)
    }
}

impl WgslSource for Module {
    fn text(&self) -> &str {
        &self.linked.text.text
    }

    fn objections(&self) -> &[Objection] {
        &self.objections
    }

    fn with_deferred_discards(&self) -> Result<String, Problem> {
        self.defer_discards().map(|text| text.text)
    }

    fn declarations(&self, defers_discards: bool) -> Result<Vec<Split>, Problem> {
        let deferred = defers_discards.then(|| self.defer_discards()).transpose()?;
        Ok(split::split(deferred.as_ref().unwrap_or(&self.linked.text), &self.linked))
    }
}

impl Module {
    fn defer_discards(&self) -> Result<text::Text, Problem> {
        let linked = &self.linked;
        restate::defer_discards(linked).map_err(|it| linked::with_imports(it, &linked.files))
    }
}
