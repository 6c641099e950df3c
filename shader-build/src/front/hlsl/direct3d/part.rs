//! One DXIL container, as the back end takes it.

use std::sync::Arc;

use crate::front::preprocess::Snapshot;
use crate::ir::Ir;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::source::{Place, Source, SourcePath};
use crate::unit::{Dxil, HlslSource, Part, PartEntryPoint};

pub struct Direct3dPart {
    pub entry_points: Vec<PartEntryPoint>,
    pub source: Arc<Snapshot>,
    pub dxil: Dxil,
    pub names_16_bit_type: bool,
}

impl Part for Direct3dPart {
    fn entry_points(&self) -> &[PartEntryPoint] {
        &self.entry_points
    }

    fn ir(&self, _interface: &Interface) -> Result<&Ir, Problem> {
        Err(Problem::new("DXIL cannot be translated"))
    }

    fn locate(&self, _span: naga::Span) -> Option<Place> {
        None
    }

    fn file(&self, path: &SourcePath) -> Option<&Arc<Source>> {
        self.source.map.file(path)
    }

    fn imported_by(&self, place: &Place) -> Vec<Place> {
        self.source.map.imported_by(place)
    }

    fn hlsl(&self) -> Option<&dyn HlslSource> {
        Some(self)
    }
}

impl HlslSource for Direct3dPart {
    fn text(&self) -> &str {
        &self.source.text
    }

    fn locate(&self, line: usize, column: usize) -> Option<Place> {
        Some(self.source.place(self.source.token_at(line, column)))
    }

    fn dxil(&self) -> &Dxil {
        &self.dxil
    }

    fn names_16_bit_type(&self) -> bool {
        self.names_16_bit_type
    }
}
