//! Builds the cells, many a shader, and notes which targets refuse which.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use test_kit::{Built, Config, Project, Target};

use crate::cell::Cell;
use crate::source;

pub const TARGETS: [Target; 6] =
    [Target::Spirv, Target::Dxil, Target::Hlsl, Target::Msl, Target::GlslEs, Target::Wgsl];

/// Cells that are one shader.
pub struct Batch {
    pub name: String,
    pub cells: Vec<Cell>,
    pub first_line: usize,
}

/// Batches, with what building them together gave.
pub struct Round {
    pub batches: Vec<Batch>,
    pub built: Built,
}

pub struct Matrix {
    /// Every row for every target. Then, a cell a shader, each row that a target refused.
    pub rounds: [Round; 2],
    pub refusals: BTreeMap<(Cell, Target), String>,
}

pub fn sensible_cells() -> Vec<Cell> {
    Cell::all().filter(|cell| cell.can_be_written() && cell.makes_sense()).collect()
}

/// The runs of cells that can share a texture and a sampler.
pub fn rows(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    let row = |cell: &Cell| (cell.language, cell.texture, cell.operation.compares());
    cells.chunk_by(move |a, b| row(a) == row(b))
}

pub fn build<'a>(shaders: impl Iterator<Item = (&'a [Cell], Vec<Target>)>) -> Round {
    let (project, mut settings, mut batches) = (Project::new(), String::new(), Vec::new());
    for (cells, targets) in shaders {
        let Cell { language, texture, operation } = cells[0];
        let name = format!("{language:?}_{}_{operation:?}", texture.name()).to_lowercase();
        let source = source::write(cells);
        project.file(&format!("shaders/{name}.{}", source.extension), source.text);
        let targets: Vec<_> = targets.iter().map(|target| target.name()).collect();
        settings += &format!("shader.{name}.targets = {targets:?}\n");
        batches.push(Batch { name, cells: cells.to_vec(), first_line: source.first_line });
    }
    Round { batches, built: project.settings(&settings).build_with(&Config::new()) }
}

impl Round {
    pub fn errors_of(&self, batch: &Batch) -> impl Iterator<Item = &test_kit::Diagnostic> {
        let name = batch.name.clone();
        self.built.errors().into_iter().filter(move |error| error.shader.as_ref() == Some(&name))
    }
}

pub fn matrix() -> &'static Matrix {
    static MATRIX: OnceLock<Matrix> = OnceLock::new();
    MATRIX.get_or_init(|| {
        let cells = sensible_cells();
        let whole = build(rows(&cells).map(|row| (row, TARGETS.to_vec())));
        let singles = whole.batches.iter().flat_map(|batch| {
            let refusing = whole
                .errors_of(batch)
                .map(|error| error.target.unwrap_or_else(|| panic!("{error}")));
            let targets: Vec<Target> = refusing.collect();
            let cells = batch.cells.chunks(1).take(if targets.is_empty() { 0 } else { usize::MAX });
            cells.map(move |cell| (cell, targets.clone()))
        });
        let singles = build(singles);
        let mut refusals = BTreeMap::new();
        for batch in &singles.batches {
            for error in singles.errors_of(batch) {
                assert!(
                    error.line.is_some_and(|line| line <= batch.first_line),
                    "misplaced: {error}"
                );
                let reason =
                    error.message.split_once(": ").map_or(&*error.message, |(_, reason)| reason);
                refusals.insert((batch.cells[0], error.target.unwrap()), reason.to_owned());
            }
        }
        Matrix { rounds: [whole, singles], refusals }
    })
}
