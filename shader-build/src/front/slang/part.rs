//! slangc's module, in the forms that the back ends ask for.

use std::sync::{Arc, OnceLock};

use rspirv::spirv::Op;
use shader_cache::{Hash, Hasher};

use super::files::Copies;
use crate::front::compiled::{
    counts_only_from_zero, names_start_of_draw, part_entry_point, unusable,
};
use crate::ir::Ir;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::source::{Place, Source, SourcePath};
use crate::spirv::debug_info::{name_sources, remove_source};
use crate::spirv::lift::{self, Lifted, Origin};
use crate::spirv::module::{Instruction, Module};
use crate::spirv::reflect::first_use;
use crate::unit::{Part, PartEntryPoint};

pub struct SlangPart {
    entry_points: Vec<PartEntryPoint>,
    /// Some of a module's entry points have none: it would still need what the others need.
    artifact: Option<Vec<u32>>,
    /// What is translated. Its lines are those of `copies`.
    words: Vec<u32>,
    copies: Arc<Copies>,
    says_precise: bool,
    lifted: OnceLock<Result<Lifted, Problem>>,
}

/// The module with the user's own files in the place of the copies, or with no trace of either.
pub fn artifact(mut module: Module, copies: &Copies, debug_info: bool) -> Module {
    if debug_info {
        module.edit(|module, edits| {
            name_sources(module, edits, |file, line, column| {
                let copy = copies.at(&module.get(file).ok()?.text(0).0).filter(|_| line > 0)?;
                let place = copy.place(copy.token_at(line as usize, column as usize));
                copies.source(&place.file).cloned().map(|file| (place, file))
            })
        });
    } else if module.all(Op::Line).next().is_some() {
        module.edit(remove_source);
    }
    // It also names the files that no line is in.
    module.edit(|module, edits| {
        module.all(Op::String).filter(|it| is_path(it, copies)).for_each(|it| edits.remove(it));
    });
    module
}

fn is_path(it: &Instruction, copies: &Copies) -> bool {
    it.op == Op::String && copies.at(&it.text(0).0).is_some()
}

impl SlangPart {
    pub fn new(
        interface: &Interface,
        module: &Module,
        artifact: &Module,
        copies: Arc<Copies>,
        says_precise: bool,
    ) -> Self {
        let entry_points = interface.entry_points.iter().map(part_entry_point).collect();
        let artifact = Some(artifact.words());
        Self {
            entry_points,
            artifact,
            words: module.words(),
            copies,
            says_precise,
            lifted: OnceLock::new(),
        }
    }

    fn module(&self) -> Result<Module, Problem> {
        Module::from_words(&self.words).map_err(unusable)
    }

    /// `module` is the one that it was made of.
    pub fn fingerprint(&self, module: &Module) -> Hash {
        let mut words = self.artifact.clone().unwrap_or_default();
        let code = module.instructions().iter();
        code.filter(|it| it.op != Op::Line && !is_path(it, &self.copies))
            .for_each(|it| it.encode(&mut words));
        let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        Hasher::new("Slang")
            .field(bytes)
            .field([self.says_precise, self.counts_from_zero()].map(u8::from))
            .finish()
    }
}

impl Origin for SlangPart {
    fn line(&self, file: &str, line: u32) -> Option<Place> {
        self.copies.at(file).filter(|_| line > 0).map(|copy| copy.place(copy.line(line as usize)))
    }

    fn says_precise(&self) -> bool {
        self.says_precise
    }
}

impl Part for SlangPart {
    fn entry_points(&self) -> &[PartEntryPoint] {
        &self.entry_points
    }

    fn ir(&self, interface: &Interface) -> Result<&Ir, Problem> {
        let lifted = self.lifted.get_or_init(|| lift::lift(&self.module()?, interface, self));
        lifted.as_ref().map(|lifted| &lifted.ir).map_err(|problem| {
            let chain = problem.labels.first().map(|(place, _)| self.imported_by(place));
            Problem { imported_by: chain.unwrap_or_default(), ..problem.clone() }
        })
    }

    fn locate(&self, span: naga::Span) -> Option<Place> {
        self.lifted.get()?.as_ref().ok()?.locate(span)
    }

    fn file(&self, path: &SourcePath) -> Option<&Arc<Source>> {
        self.copies.source(path)
    }

    fn imported_by(&self, place: &Place) -> Vec<Place> {
        self.copies.imported_by(place)
    }

    fn spirv(&self) -> Option<Result<&[u32], Problem>> {
        self.artifact.as_deref().map(Ok)
    }

    fn counts_from_zero(&self) -> bool {
        !self.copies.texts().iter().any(|(_, text)| names_start_of_draw(text))
    }

    fn counts_only_from_zero(&self) -> bool {
        self.module().is_ok_and(|module| counts_only_from_zero(&module))
    }

    fn locate_capability(&self, name: &str) -> Option<Place> {
        let module = self.module().ok()?;
        let (file, line) = first_use(&module, name.parse().ok()?)?;
        self.line(&module.get(file).ok()?.text(0).0, line)
    }

    fn only(&self, entry_points: &[PartEntryPoint]) -> Option<Box<dyn Part>> {
        let mut module = self.module().ok()?;
        module.edit(|module, edits| {
            let is_kept =
                |it: &Instruction| entry_points.iter().any(|kept| kept.name == it.text(2).0);
            for entry in module.all(Op::EntryPoint).filter(|it| !is_kept(it)) {
                let modes = module.all(Op::ExecutionMode).chain(module.all(Op::ExecutionModeId));
                modes.filter(|it| it.args[0] == entry.args[1]).for_each(|it| edits.remove(it));
                edits.remove(entry);
            }
        });
        Some(Box::new(Self {
            entry_points: entry_points.to_vec(),
            artifact: None,
            words: module.words(),
            copies: self.copies.clone(),
            says_precise: self.says_precise,
            lifted: OnceLock::new(),
        }))
    }
}
