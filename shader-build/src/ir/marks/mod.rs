//! What GLSL and HLSL can say about a variable or a texel atomic, and naga's IR cannot.
//!
//! The IR holds the nearest thing that is valid, under a name with a mark in it. No source can give
//! such a name, because of the dot. A target either finds the marks in its text and mends what is
//! around them, or [`refuse`]s them.

mod glsl;
mod hlsl;
mod msl;
mod returned;

use naga::{Module, Span};

pub use self::glsl::mend as mend_glsl;
pub use self::hlsl::mend as mend_hlsl;
pub use self::msl::mend as mend_msl;
use super::Refusal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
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
    pub const ALL: &[Self] = &[
        Self::Precise,
        Self::Coherent,
        Self::Cube,
        Self::TexelBuffer,
        Self::Returned,
        Self::Exchanged,
        Self::Compared,
    ];

    /// The word in a name, and the construct in a refusal.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Precise => ("exact", "`precise`"),
            Self::Coherent => ("coherent", "coherent storage textures"),
            Self::Cube => ("cube", "cube storage textures"),
            Self::TexelBuffer => ("texels", "texel buffers"),
            Self::Returned => ("returned", "texture atomics that return a value"),
            Self::Exchanged => ("exchanged", "atomic exchange on a texture"),
            Self::Compared => ("compared", "atomic compare-and-exchange on a texture"),
        }
    }

    #[cfg(feature = "spirv-in")]
    pub fn put_on(self, name: &str) -> String {
        format!("{}.{name}", self.words().0)
    }

    fn is_on(self, name: &Option<String>) -> bool {
        let marks = name.as_deref().and_then(|name| name.rsplit_once('.'));
        marks.is_some_and(|(marks, _)| marks.split('.').any(|it| it == self.words().0))
    }

    /// As naga's writers spell it.
    fn written(self) -> String {
        format!("{}_u002e_", self.words().0)
    }

    /// Where the first thing with this mark is.
    pub fn find(self, module: &Module) -> Option<Span> {
        let (globals, functions) = (&module.global_variables, &module.functions);
        match self {
            Self::Precise => functions.iter().find_map(|(_, function)| {
                let locals = &function.local_variables;
                locals.fetch_if(|it| self.is_on(&it.name)).map(|it| locals.get_span(it))
            }),
            Self::Coherent | Self::Cube | Self::TexelBuffer => {
                globals.fetch_if(|it| self.is_on(&it.name)).map(|it| globals.get_span(it))
            }
            _ => functions.fetch_if(|it| self.is_on(&it.name)).map(|it| functions.get_span(it)),
        }
    }
}

pub fn refuse(module: &Module, language: &str, lacking: &[Mark]) -> Result<(), Refusal> {
    let found = lacking.iter().find_map(|mark| Some((mark, mark.find(module)?)));
    found.map_or(Ok(()), |(mark, span)| {
        Err(Refusal::new(format!("{} cannot be written as {language}", mark.words().1), span))
    })
}

/// Replaces each line that holds the mark, if the module has it.
fn edit_lines(text: &mut String, module: &Module, mark: Mark, edit: impl Fn(&str) -> String) {
    if mark.find(module).is_some() {
        let written = mark.written();
        let edit = |line: &str| if line.contains(&written) { edit(line) } else { line.to_owned() };
        *text = text.split_inclusive('\n').map(edit).collect();
    }
}

/// GLSL and HLSL both carry `precise` back from a variable to all that is stored in it.
fn declare_precise(text: &mut String, module: &Module) {
    edit_lines(text, module, Mark::Precise, |line| {
        let mut words = line.split_whitespace();
        match (words.next(), words.next(), words.next()) {
            (Some(_), Some(name), Some("=")) if name.starts_with(&Mark::Precise.written()) => {
                format!("    precise {}", line.trim_start())
            }
            _ => line.to_owned(),
        }
    });
}
