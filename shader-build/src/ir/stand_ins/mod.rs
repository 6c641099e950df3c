//! Samples that a target can say and naga's IR cannot.
//!
//! GLSL and HLSL can compare at a level, with a bias or with gradients, sample an integer
//! texture, and ask for the level. In the IR each is a call of a stand-in: a valid function that takes the texture, the
//! sampler and every value, and whose name says what it should do. A target must either
//! [`complete`] the stand-ins in its text, [fill them in](super::passes::fill_stand_ins), or [`refuse`] them.

#[cfg(feature = "spirv-in")]
mod placeholder;
mod text;

use naga::{Function, Handle, ImageClass, ImageDimension, Module, ScalarKind, Span, TypeInner};

#[cfg(feature = "spirv-in")]
pub use placeholder::{Sample, append, write_body};
pub use text::{Dialect, complete};

/// Starts a stand-in's name, which goes on `{number}x:{level}:{offset}`. No source can name a
/// function so, because of the dot.
const MARK: &str = "pending.sample";

/// How naga's writers spell [`MARK`].
const WRITTEN_MARK: &str = "pending_u002e_sample";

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

    fn argument_names(self) -> &'static [&'static str] {
        match self {
            Self::Auto | Self::Zero | Self::Queried | Self::Unclamped => &[],
            Self::Exact => &["lod"],
            Self::Bias => &["lod_bias"],
            Self::Gradient => &["along_x", "along_y"],
        }
    }
}

/// Its arguments are the texture, the sampler, the coordinate, the layer of an array, the reference
/// of a comparison, and the values that choose the level.
pub struct StandIn<'a> {
    pub function: Handle<Function>,
    pub span: Span,
    pub compares: bool,
    pub level: Level,
    pub is_integer: bool,
    is_depth: bool,
    dim: ImageDimension,
    arrayed: bool,
    number: &'a str,
    /// Its components between commas, or nothing.
    offset: &'a str,
}

pub fn find(module: &Module) -> impl Iterator<Item = StandIn<'_>> {
    module.functions.iter().filter_map(|(handle, function)| {
        let (number, rest) = function.name.as_deref()?.strip_prefix(MARK)?.split_once(':')?;
        let (level, offset) = rest.split_once(':')?;
        let levels = [Level::Auto, Level::Zero, Level::Exact, Level::Bias, Level::Gradient, Level::Queried, Level::Unclamped];
        let argument = |index: usize| Some(&module.types[function.arguments.get(index)?.ty].inner);
        let &TypeInner::Image { dim, arrayed, class } = argument(0)? else { return None };
        Some(StandIn {
            function: handle,
            span: module.functions.get_span(handle),
            compares: *argument(1)? == TypeInner::Sampler { comparison: true },
            level: levels.into_iter().find(|known| format!("{known:?}") == level)?,
            is_integer: matches!(class, ImageClass::Sampled { kind, .. } if kind != ScalarKind::Float),
            is_depth: class.is_depth(),
            dim,
            arrayed,
            number,
            offset,
        })
    })
}

/// WGSL has none of these samples.
pub fn refuse(module: &Module) -> Result<(), (Span, String)> {
    find(module).next().map_or(Ok(()), |stand_in| Err(stand_in.refusal("WGSL")))
}

/// Whether an artifact still holds a stand-in, and so would give wrong values.
pub fn is_left_in(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| text.contains(WRITTEN_MARK))
}

impl StandIn<'_> {
    pub fn refusal(&self, language: &str) -> (Span, String) {
        let how = match self.level {
            Level::Queried | Level::Unclamped => {
                return (self.span, format!("{language} cannot ask which level a sample reads"));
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
        (self.span, format!("{language} cannot {verb} a {shape}{array}{kind} texture {how}"))
    }
}
