//! Random compute shaders whose results their language defines, so that every implementation must
//! give the same words.
//!
//! A seed always gives the same program. It follows the conventions of [`crate::run`], and folds
//! each value that it checks into a word of its own with `put(word, value)`, so a word that
//! differs leads to one line.

mod draft;
mod foreign;
mod shrink;
mod wgsl;

use fastrand::Rng;

use crate::run::Case;
use draft::Draft;
use foreign::Language;

/// The words of each buffer.
const BUFFER_WORDS: usize = 1024;

/// The output starts with this many words for `put`. Structs in the program's own layout follow.
const CHECKED_WORDS: usize = 128;

pub struct Program {
    name: String,
    draft: Draft,
    input: Vec<u32>,
    initial: Vec<u32>,
}

impl Program {
    /// Of each ten seeds, six give WGSL, and two each give GLSL and HLSL.
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let (extension, program) = match seed % 10 {
            6 => ("comp", foreign::arithmetic(random, Language::Glsl)),
            7 => ("comp", foreign::layouts(random, Language::Glsl)),
            8 => ("comp.hlsl", foreign::arithmetic(random, Language::Hlsl)),
            9 => ("comp.hlsl", foreign::layouts(random, Language::Hlsl)),
            _ => ("wgsl", wgsl::program(random)),
        };
        Self { name: format!("seed_{seed}.{extension}"), ..program }
    }

    fn unnamed(marked: &str, input: Vec<u32>, initial: Vec<u32>) -> Self {
        Self { name: String::new(), draft: Draft::new(marked), input, initial }
    }

    pub fn case(&self) -> Case {
        Case {
            name: self.name.clone(),
            source: self.draft.to_string(),
            input: self.input.clone(),
            initial: self.initial.clone(),
            workgroups: [1; 3],
        }
    }

    /// A small case for which `shows_fault` still holds. That must reject a case that the
    /// reference does not run, as the shrinker also tries leaving out what is still used.
    pub fn shrink(&self, mut shows_fault: impl FnMut(&Case) -> bool) -> Case {
        let with = |source: &str| Case { source: source.to_owned(), ..self.case() };
        let small = shrink::shrink(self.draft.clone(), |source| shows_fault(&with(source)));
        with(&small.to_string())
    }
}

/// The first word in which two outputs differ. No language here promises the sign of a zero, so
/// that is ignored in the structs, where floats are stored as they are.
pub fn first_difference(right: &[u32], found: &[u32]) -> Option<usize> {
    let unsigned = |word: u32| [word >> 16, word & 0xffff].map(|it| it * u32::from(it != 0x8000));
    (0..BUFFER_WORDS).find(|&word| match word < CHECKED_WORDS {
        true => right[word] != found[word],
        false => unsigned(right[word]) != unsigned(found[word]),
    })
}

fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}

/// An integer's bits, which are often small or at the edge of a range.
fn awkward_bits(random: &mut Rng) -> u32 {
    const EDGES: &[u32] = &[0, 1, 31, 32, 33, 255, 0x8000, 0xffff, 0x7fff_ffff, 1 << 31, u32::MAX];
    match random.u8(..4) {
        0 => pick(random, EDGES),
        1 => random.i32(-9..40).cast_unsigned(),
        _ => random.u32(..),
    }
}

/// Replaces each `{hole}` of `template`, from left to right.
fn fill_holes(template: &str, mut fill: impl FnMut(&str) -> String) -> String {
    let mut parts = template.split(['{', '}']);
    let mut text = parts.next().unwrap().to_owned();
    while let Some(hole) = parts.next() {
        text += &fill(hole);
        text += parts.next().unwrap();
    }
    text
}
