//! What an outcome means, beside the reference's words.

use conformance::generate::first_difference;
use conformance::run::Outcome;

/// Words of the refusals for what a target does lack. Any other refusal of a valid program is a fault.
const LACKS: &[&str] = &[
    "has no 16-bit",
    "has no 64-bit",
    "of 64-bit floats cannot be written as HLSL",
    "which wgpu's Vulkan device lacks",
];

pub enum Verdict {
    Agreed,
    /// The target, or the driver here, lacks something that the program uses.
    Lacking,
    Refused(String),
    Failed(String),
    Differed {
        word: usize,
        found: u32,
        right: u32,
    },
}

impl Verdict {
    pub fn of(right: &[u32], outcome: Outcome) -> Self {
        match outcome {
            Outcome::Ran(found) => first_difference(right, &found).map_or(Self::Agreed, |word| {
                Self::Differed { word, found: found[word], right: right[word] }
            }),
            _ if outcome.is_beyond_driver() => Self::Lacking,
            Outcome::Refused(said) if LACKS.iter().any(|it| said.contains(it)) => Self::Lacking,
            Outcome::Refused(said) => Self::Refused(said),
            Outcome::Failed(said) => Self::Failed(said),
        }
    }

    pub fn is_fault(&self) -> bool {
        !matches!(self, Self::Agreed | Self::Lacking)
    }

    /// Whether both may have one cause, so that shrinking does not drift to another fault.
    pub fn is_like(&self, other: &Self) -> bool {
        let gist = |said: &str| {
            let first = said.lines().next().unwrap_or_default();
            first.chars().filter(char::is_ascii_alphabetic).take(60).collect::<String>()
        };
        match (self, other) {
            (Self::Refused(one), Self::Refused(other)) => gist(one) == gist(other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}
