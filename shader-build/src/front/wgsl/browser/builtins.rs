//! The built-in functions in which invocations work together.

use crate::front::wgsl::tokens::Tokens;

#[derive(Clone, Copy, PartialEq)]
pub enum Collective {
    Barrier,
    UniformLoad,
    /// Also a sample that takes its level from derivatives.
    Derivative,
    /// One whose result is the same throughout a subgroup.
    Reduction,
    /// One whose second argument is a distance between lanes, which they must agree on.
    RelativeShuffle,
    OtherSubgroup,
}

impl Collective {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.as_bytes().first()? {
            b'd' | b'f' | b't' | b'w' => match name {
                "workgroupBarrier" | "textureBarrier" => Self::Barrier,
                "workgroupUniformLoad" => Self::UniformLoad,
                "textureSample" | "textureSampleBias" | "textureSampleCompare" => Self::Derivative,
                "dpdx" | "dpdxCoarse" | "dpdxFine" | "dpdy" | "dpdyCoarse" | "dpdyFine"
                | "fwidth" | "fwidthCoarse" | "fwidthFine" => Self::Derivative,
                _ => return None,
            },
            b'q' => match name.strip_prefix("quad")? {
                "Broadcast" | "SwapX" | "SwapY" | "SwapDiagonal" => Self::OtherSubgroup,
                _ => return None,
            },
            b's' if name == "storageBarrier" => Self::Barrier,
            b's' => match name.strip_prefix("subgroup")? {
                "Add" | "All" | "And" | "Any" | "Ballot" | "Broadcast" | "BroadcastFirst"
                | "Max" | "Min" | "Mul" | "Or" | "Xor" => Self::Reduction,
                "ShuffleDown" | "ShuffleUp" | "ShuffleXor" => Self::RelativeShuffle,
                "Elect" | "ExclusiveAdd" | "ExclusiveMul" | "InclusiveAdd" | "InclusiveMul"
                | "Shuffle" => Self::OtherSubgroup,
                _ => return None,
            },
            _ => return None,
        })
    }

    pub fn is_of_subgroup(self) -> bool {
        matches!(self, Self::Reduction | Self::RelativeShuffle | Self::OtherSubgroup)
    }

    /// The name by which a `diagnostic` filter knows its demand. That of a barrier has none.
    pub fn rule(self) -> Option<&'static str> {
        match self {
            Self::Barrier | Self::UniformLoad => None,
            Self::Derivative => Some("derivative_uniformity"),
            _ => Some("subgroup_uniformity"),
        }
    }
}

/// Whether the word at `at` calls a subgroup function, or is the `builtin` of a subgroup's value.
pub fn needs_subgroups(tokens: Tokens, at: usize) -> bool {
    tokens.is(at + 1, b'(')
        && match tokens.text_of(at) {
            "builtin" => tokens.text_of(at + 2).contains("subgroup"),
            name => Collective::named(name).is_some_and(Collective::is_of_subgroup),
        }
}
