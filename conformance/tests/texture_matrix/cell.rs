//! The rows and columns of the matrix, and what each cell must read.

use serde::{Deserialize, Serialize};
use shader_runtime::Dimension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    Hlsl,
    Glsl,
    Wgsl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Class {
    Sampled,
    Multisampled,
    Storage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Texture {
    pub class: Class,
    pub dimension: Dimension,
}

/// Named as in HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Operation {
    Load,
    Store,
    Index,
    Mips,
    SampleIndex,
    Sample,
    SampleBias,
    SampleGrad,
    SampleLevel,
    SampleCmp,
    SampleCmpBias,
    SampleCmpGrad,
    SampleCmpLevel,
    SampleCmpLevelZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub language: Language,
    pub texture: Texture,
    pub operation: Operation,
}

pub const LANGUAGES: [Language; 3] = [Language::Hlsl, Language::Glsl, Language::Wgsl];

/// The extent of the first level along each axis.
pub const SIZE: u32 = 16;
pub const LEVELS: u32 = 4;
pub const SAMPLES: u32 = 4;
/// Where samples are taken. The layer rounds to 2.
pub const POINT: [f32; 3] = [0.3, 0.55, 0.8];
pub const LAYER: f32 = 1.6;
/// What loads read and stores write: the texel, then the layer.
pub const LOADED: ([u32; 3], u32) = ([3, 5, 6], 2);
pub const STORED: ([u32; 3], u32) = ([9, 2, 4], 1);
pub const STORED_VALUE: f32 = 77_777.0;
/// A depth texture holds [`texel`] times this.
pub const DEPTH_SCALE: f32 = 1.0 / 65_536.0;

/// `slice` is the depth or the layer. `level` is the mip or the sample.
pub fn texel(x: u32, y: u32, slice: u32, level: u32) -> f32 {
    (1 + x + 16 * y + 256 * slice + 8192 * level) as f32
}

impl Texture {
    pub fn all() -> impl Iterator<Item = Self> {
        use Dimension::*;
        let classes: [(Class, &[Dimension]); 3] = [
            (Class::Sampled, &[D1, D2, D3, Cube, D1Array, D2Array, CubeArray]),
            (Class::Multisampled, &[D2, D2Array]),
            (Class::Storage, &[D1, D2, D3, D1Array, D2Array]),
        ];
        classes
            .into_iter()
            .flat_map(|(class, all)| all.iter().map(move |&dimension| Self { class, dimension }))
    }

    pub fn is_array(self) -> bool {
        matches!(self.dimension, Dimension::D1Array | Dimension::D2Array | Dimension::CubeArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self.dimension, Dimension::Cube | Dimension::CubeArray)
    }

    /// Of one layer or face.
    pub fn axes(self) -> usize {
        match self.dimension {
            Dimension::D1 | Dimension::D1Array => 1,
            Dimension::D3 => 3,
            _ => 2,
        }
    }

    /// Such as `2DMSArray`.
    pub fn shape(self) -> String {
        let base = if self.is_cube() { "Cube".to_owned() } else { format!("{}D", self.axes()) };
        let samples = if self.class == Class::Multisampled { "MS" } else { "" };
        format!("{base}{samples}{}", if self.is_array() { "Array" } else { "" })
    }

    pub fn name(self) -> String {
        format!("{}Texture{}", if self.class == Class::Storage { "RW" } else { "" }, self.shape())
    }

    /// The x, y and slice of a texel. Cubes are read on their first face.
    pub fn position(self, (at, layer): ([u32; 3], u32)) -> [u32; 3] {
        let slice = match self.is_array() {
            true => layer * if self.is_cube() { 6 } else { 1 },
            false if self.axes() == 3 => at[2],
            false => 0,
        };
        [at[0], if self.axes() > 1 { at[1] } else { 0 }, slice]
    }

    /// The texel that `operation` reads.
    pub fn read_by(self, operation: Operation) -> f32 {
        let level = operation.level(self);
        let sampled = (POINT.map(|at| (at * (SIZE >> level) as f32) as u32), LAYER.round() as u32);
        let [x, y, slice] = self.position(if operation.samples() { sampled } else { LOADED });
        texel(x, y, slice, level)
    }
}

impl Operation {
    #[rustfmt::skip]
    pub const ALL: [Self; 14] = {
        use Operation::*;
        [
            Load, Store, Index, Mips, SampleIndex, Sample, SampleBias, SampleGrad, SampleLevel,
            SampleCmp, SampleCmpBias, SampleCmpGrad, SampleCmpLevel, SampleCmpLevelZero,
        ]
    };

    pub fn name(self) -> String {
        match self {
            Self::Index => "operator[]".into(),
            Self::Mips => ".mips".into(),
            Self::SampleIndex => ".sample".into(),
            other => format!("{other:?}"),
        }
    }

    pub fn samples(self) -> bool {
        self >= Self::Sample
    }

    pub fn compares(self) -> bool {
        self >= Self::SampleCmp
    }

    /// The mip or the sample that it reads. The coordinate's own derivative picks level 1.
    pub fn level(self, texture: Texture) -> u32 {
        match self {
            _ if texture.class == Class::Storage => 0,
            Self::Store | Self::Index | Self::SampleCmpLevelZero => 0,
            Self::Load | Self::Mips | Self::Sample | Self::SampleCmp => 1,
            Self::SampleGrad | Self::SampleLevel | Self::SampleCmpGrad | Self::SampleCmpLevel => 2,
            Self::SampleIndex | Self::SampleBias | Self::SampleCmpBias => 3,
        }
    }
}

impl Cell {
    pub fn all() -> impl Iterator<Item = Self> {
        LANGUAGES.into_iter().flat_map(|language| {
            Texture::all().flat_map(move |texture| {
                Operation::ALL.map(|operation| Self { language, texture, operation })
            })
        })
    }

    pub fn makes_sense(self) -> bool {
        let Self { texture, operation, .. } = self;
        match operation {
            Operation::Load | Operation::Index => !texture.is_cube(),
            Operation::Store => texture.class == Class::Storage,
            Operation::Mips => texture.class == Class::Sampled && !texture.is_cube(),
            Operation::SampleIndex => texture.class == Class::Multisampled,
            _ => texture.class == Class::Sampled && !(operation.compares() && texture.axes() == 3),
        }
    }

    /// Whether the language has words for it, sensible or not.
    pub fn can_be_written(self) -> bool {
        use Dimension::*;
        use Operation::*;
        let Self { language, texture: Texture { class, dimension }, operation } = self;
        match (language, operation) {
            (Language::Hlsl, _) => true,
            (_, Index | Mips | SampleIndex) => false,
            // There is no such `textureGrad`, and glslang itself drops the bias.
            (Language::Glsl, SampleCmpGrad | SampleCmpBias) => dimension != CubeArray,
            (Language::Glsl, _) => true,
            (_, SampleCmpBias | SampleCmpGrad | SampleCmpLevel) => false,
            (_, Load | Store | Sample | SampleLevel) if dimension == D1 => true,
            _ => !matches!((class, dimension), (_, D1 | D1Array) | (Class::Multisampled, D2Array)),
        }
    }
}
