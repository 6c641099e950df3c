//! The marks of one module.

use std::ops::Range;

use naga::{Arena, FastHashMap, FastHashSet, Handle, Module, Span};

use super::sample::{MarkedSample, Sample};
use crate::ir::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// On a function that stands for a [sample](MarkedSample).
    Sample,
    /// On a local variable: what is stored in it must be computed as written.
    Precise,
    /// On a storage texture.
    Coherent,
    /// On a 2D array storage texture, whose layers are the faces of a cube.
    Cube,
    /// On a 1D texture.
    TexelBuffer,
    /// On a function that is called just after a texel atomic, and stands for its result. It takes
    /// the true operand, as do the next two, which also stand for the operation.
    Returned,
    Exchanged,
    /// It takes the comparand first.
    Compared,
}

impl Mark {
    pub const ALL: &[Self] = {
        use Mark::*;
        &[Sample, Precise, Coherent, Cube, TexelBuffer, Returned, Exchanged, Compared]
    };

    fn construct(self) -> &'static str {
        match self {
            Self::Sample => "this sample",
            Self::Precise => "`precise`",
            Self::Coherent => "coherent storage textures",
            Self::Cube => "cube storage textures",
            Self::TexelBuffer => "texel buffers",
            Self::Returned => "texture atomics that return a value",
            Self::Exchanged => "atomic exchange on a texture",
            Self::Compared => "atomic compare-and-exchange on a texture",
        }
    }
}

#[derive(Default)]
pub struct Marks {
    marks: FastHashSet<(Mark, Option<Range<usize>>)>,
    samples: FastHashMap<Option<Range<usize>>, Sample>,
}

impl Marks {
    /// `span` is that of a declaration, and of no other.
    pub fn add(&mut self, mark: Mark, span: Span) {
        self.marks.insert((mark, span.to_range()));
    }

    pub fn add_sample(&mut self, sample: Sample, function: Span) {
        self.add(Mark::Sample, function);
        self.samples.insert(function.to_range(), sample);
    }

    pub fn has(&self, mark: Mark, span: Span) -> bool {
        self.marks.contains(&(mark, span.to_range()))
    }

    /// The declarations in `arena` that have the mark.
    pub fn on<T>(&self, mark: Mark, arena: &Arena<T>) -> impl Iterator<Item = Handle<T>> {
        let handles = arena.iter().map(|(handle, _)| handle).take_while(|_| !self.marks.is_empty());
        handles.filter(move |it| self.has(mark, arena.get_span(*it)))
    }

    /// Where the first thing with this mark is, of those that are still in `module`.
    pub fn find(&self, mark: Mark, module: &Module) -> Option<Span> {
        fn first<T>(marks: &Marks, mark: Mark, arena: &Arena<T>) -> Option<Span> {
            marks.on(mark, arena).next().map(|it| arena.get_span(it))
        }
        let mut locals = module.functions.iter().map(|(_, function)| &function.local_variables);
        match mark {
            Mark::Precise => locals.find_map(|it| first(self, mark, it)),
            Mark::Coherent | Mark::Cube | Mark::TexelBuffer => {
                first(self, mark, &module.global_variables)
            }
            _ => first(self, mark, &module.functions),
        }
    }

    pub fn samples<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = MarkedSample<'a>> {
        self.on(Mark::Sample, &module.functions).filter_map(|function| {
            let sample = self.samples.get(&module.functions.get_span(function).to_range())?;
            MarkedSample::new(module, function, sample)
        })
    }

    /// Refuses every mark in `module` but those that are `written`.
    pub fn allow_only(
        &self,
        written: &[Mark],
        module: &Module,
        language: &str,
    ) -> Result<(), Refusal> {
        if let Some(sample) = self.samples(module).find(|_| !written.contains(&Mark::Sample)) {
            return Err(sample.refusal(language));
        }
        let mut others = Mark::ALL.iter().filter(|mark| !written.contains(mark));
        let found = others.find_map(|mark| Some((mark.construct(), self.find(*mark, module)?)));
        let Some((construct, span)) = found else { return Ok(()) };
        Err(Refusal::new(format!("{construct} cannot be written as {language}"), span))
    }
}
