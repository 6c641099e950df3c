//! Random GLSL and HLSL, for what WGSL cannot say: 16-bit and 64-bit numbers, and other layouts.

mod arithmetic;
mod layouts;

use fastrand::Rng;

pub use arithmetic::arithmetic;
pub use layouts::layouts;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Glsl,
    Hlsl,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
struct Scalar {
    kind: Kind,
    bits: u32,
}

const UINT: Scalar = Scalar { kind: Kind::Unsigned, bits: 32 };

impl Scalar {
    /// The three of each width.
    fn all(widths: &[u32]) -> Vec<Self> {
        let kinds = [Kind::Signed, Kind::Unsigned, Kind::Float];
        widths.iter().flat_map(|&bits| kinds.map(|kind| Self { kind, bits })).collect()
    }

    /// Those of 32 bits and of some other widths. Most programs have no `double`, which Metal lacks.
    fn some(random: &mut Rng, widths: &[&[u32]]) -> Vec<Self> {
        let mut scalars = Self::all(super::pick(random, widths));
        if random.bool() {
            scalars.retain(|it| *it != Self { kind: Kind::Float, bits: 64 });
        }
        scalars
    }
}

impl Language {
    /// The name of a vector or, with a width of 1, of a scalar.
    fn name(self, Scalar { kind, bits }: Scalar, width: u32) -> String {
        let stem = ["int", "uint", "float"][kind as usize];
        let scalar = match (kind, bits) {
            (_, 32) => stem.to_owned(),
            (Kind::Float, 64) => "double".to_owned(),
            _ => format!("{stem}{bits}_t"),
        };
        match self {
            _ if width == 1 => scalar,
            Self::Glsl if bits == 32 => format!("{}vec{width}", ["i", "u", ""][kind as usize]),
            Self::Glsl => format!("{}{bits}vec{width}", &stem[..1]),
            Self::Hlsl => format!("{scalar}{width}"),
        }
    }

    fn header(self) -> &'static str {
        match self {
            Self::Glsl => {
                "#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
"
            }
            Self::Hlsl => "",
        }
    }

    fn main(self, body: &str) -> String {
        let attribute = if self == Self::Hlsl { "[numthreads(1, 1, 1)]\n" } else { "" };
        format!("{attribute}void main() {{\n{body}}}\n")
    }
}
