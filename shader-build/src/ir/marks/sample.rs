//! Samples that a target can say and naga's IR cannot.
//!
//! GLSL and HLSL can compare at a level, with a bias or with gradients, sample an integer texture,
//! and ask for the level. In the IR each is a call of a marked function, which takes the texture,
//! the sampler and every value. Its body is a placeholder, which a target replaces.

use naga::{Function, Handle, ImageClass, ImageDimension, Module, ScalarKind, Span, TypeInner};

use crate::ir::Refusal;

/// How the mip level is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Auto,
    Zero,
    Exact,
    Bias,
    Gradient,
    /// No texel is read: the result is the level that `Auto` would choose.
    Queried,
    /// The same, before it is clamped to the levels that there are.
    Unclamped,
}

impl Level {
    pub fn is_query(self) -> bool {
        matches!(self, Self::Queried | Self::Unclamped)
    }

    pub(super) fn argument_names(self) -> &'static [&'static str] {
        match self {
            Self::Auto | Self::Zero | Self::Queried | Self::Unclamped => &[],
            Self::Exact => &["lod"],
            Self::Bias => &["lod_bias"],
            Self::Gradient => &["along_x", "along_y"],
        }
    }
}

/// All of a sample that is not a value.
#[derive(Clone, PartialEq)]
pub struct Sample {
    pub compares: bool,
    pub level: Level,
    /// In texels, or empty.
    pub offset: Vec<i32>,
    /// The component.
    pub gathers: Option<u32>,
}

/// Its arguments are the texture, the sampler, the coordinate, the layer of an array, the reference
/// of a comparison, and the values that choose the level.
pub struct MarkedSample<'a> {
    pub function: Handle<Function>,
    pub span: Span,
    pub compares: bool,
    pub level: Level,
    pub offset: &'a [i32],
    pub is_integer: bool,
    pub is_depth: bool,
    pub dim: ImageDimension,
    pub arrayed: bool,
}

impl<'a> MarkedSample<'a> {
    pub(super) fn new(
        module: &Module,
        function: Handle<Function>,
        sample: &'a Sample,
    ) -> Option<Self> {
        let texture = &module.types[module.functions[function].arguments.first()?.ty];
        let TypeInner::Image { dim, arrayed, class } = texture.inner else { return None };
        Some(Self {
            function,
            span: module.functions.get_span(function),
            compares: sample.compares,
            level: sample.level,
            offset: &sample.offset,
            is_integer: matches!(class, ImageClass::Sampled { kind, .. } if kind != ScalarKind::Float),
            is_depth: class.is_depth(),
            dim,
            arrayed,
        })
    }

    pub fn refusal(&self, language: &str) -> Refusal {
        let how = match self.level {
            Level::Queried | Level::Unclamped => {
                return Refusal::new(
                    format!("{language} cannot ask which level a sample reads"),
                    self.span,
                );
            }
            _ if self.is_integer => "with a sampler",
            Level::Auto | Level::Zero => "at all",
            Level::Exact if self.compares => "at a level other than 0",
            Level::Exact => "at a level that may not be whole",
            Level::Bias => "with a bias",
            Level::Gradient => "with gradients",
        };
        let shape = match self.dim {
            ImageDimension::D1 => "1D",
            ImageDimension::D2 => "2D",
            ImageDimension::D3 => "3D",
            ImageDimension::Cube => "cube",
        };
        let array = if self.arrayed { " array" } else { "" };
        let verb = if self.compares { "compare" } else { "sample" };
        let kind = match (self.is_depth, self.is_integer) {
            (true, _) => " depth",
            (_, true) => " integer",
            _ => "",
        };
        Refusal::new(
            format!("{language} cannot {verb} a {shape}{array}{kind} texture {how}"),
            self.span,
        )
    }
}
