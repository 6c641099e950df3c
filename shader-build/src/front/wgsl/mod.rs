//! WGSL and WESL.
//!
//! A shader's tokens, and those that it imports, are written out as one module in one layout. That
//! text is what naga reads, the `wgsl` artifact and the fingerprint, all at once.

mod errors;
mod linked;
mod outline;
mod text;
mod tokens;

use std::sync::Arc;

use shader_cache::Hash;

use self::linked::{File, Index, Linked};
use self::tokens::Tokens;
use crate::interface::Interface;
use crate::problem::Problem;
use crate::reflect;
use crate::source::{Place, Source};
use crate::unit::{Input, Ir, Part, PartEntryPoint, Unit};

const STAGE_ATTRIBUTES: &[&str] = &[
    "vertex",
    "fragment",
    "compute",
    "task",
    "mesh",
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
];

pub fn has_entry_point(input: &Input) -> Result<bool, Problem> {
    let source = read(input)?;
    let tokens = Tokens { text: source.text(), list: &tokens::scan(source.text()) };
    Ok((0..tokens.list.len()).any(|index| {
        tokens.is(index, b'@') && STAGE_ATTRIBUTES.contains(&tokens.text_of(index + 1))
    }))
}

pub fn compile(input: &Input) -> Result<Unit, Vec<Problem>> {
    let source = read(input)?;
    let tokens = Tokens { text: source.text(), list: &tokens::scan(source.text()) };
    let file = File { path: input.file.path.clone(), source: source.clone(), imported_at: None };
    let linked = Linked::plain(file, tokens);
    let module = naga::front::wgsl::parse_str(&linked.text.text)
        .map_err(|error| errors::of_parser(&error, &linked))?;
    let ir = reflect::features::validate(module)
        .map_err(|error| errors::of_validator(&error, &linked))?;
    let interface = reflect::ir::reflect(&ir, &Index::new(&linked))?;
    let entry_points = ir.module.entry_points.iter().zip(&interface.entry_points);
    let entry_points = entry_points.map(|(in_module, reflected)| PartEntryPoint {
        source_name: reflected.declaration.name.clone(),
        name: in_module.name.clone(),
        stage: reflected.stage,
        workgroup_size: reflected.workgroup_size,
        place: reflected.declaration.place.clone(),
    });
    Ok(Unit {
        fingerprint: Hash::of(linked.text.text.as_bytes()),
        parts: vec![Box::new(Module { entry_points: entry_points.collect(), linked, ir })],
        interface,
        warnings: Vec::new(),
    })
}

fn read(input: &Input) -> Result<Arc<Source>, Problem> {
    let path = &input.file.path;
    let missing = || Problem::new(format!("{} is gone", input.reader.display(path)));
    input.reader.text(path)?.ok_or_else(missing)
}

struct Module {
    linked: Linked,
    ir: Ir,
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

    fn imported_by(&self, place: &Place) -> Vec<Place> {
        linked::imported_by(&self.linked.files, &place.file)
    }

    fn wgsl(&self) -> Option<&str> {
        Some(&self.linked.text.text)
    }
}
