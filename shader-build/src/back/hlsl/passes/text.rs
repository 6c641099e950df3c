//! What text passes are written with.

use std::ops::Range;

use naga::{ArraySize, GlobalVariable, Module, TypeInner};

/// HLSL as naga wrote it.
pub struct Listing<'a> {
    pub text: String,
    /// What it was written from.
    pub module: &'a Module,
    /// The module before any pass.
    pub source: &'a Module,
    pub registers: &'a naga::back::hlsl::BindingMap,
}

/// Replacements for ranges of a text. They may come in any order, but must not overlap.
pub type Edits = Vec<(Range<usize>, String)>;

impl Listing<'_> {
    pub fn apply(&mut self, mut edits: Edits) {
        if edits.is_empty() {
            return;
        }
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut edited = String::with_capacity(self.text.len() + 32 * edits.len());
        let mut copied = 0;
        for (range, replacement) in edits {
            edited.push_str(&self.text[copied..range.start]);
            edited.push_str(&replacement);
            copied = range.end;
        }
        edited.push_str(&self.text[copied..]);
        self.text = edited;
    }

    /// How many of the module's types `wanted` holds for. It is cheaper than a search of the text.
    pub fn count_types(&self, wanted: impl Fn(&TypeInner) -> bool) -> usize {
        self.module.types.iter().filter(|(_, ty)| wanted(&ty.inner)).count()
    }

    /// The clause that puts a resource in its register of this class.
    pub fn register(&self, class: char, global: &GlobalVariable) -> String {
        let target = global.binding.and_then(|it| self.registers.get(&it).copied());
        let target = target.unwrap_or_default();
        format!("register({class}{}, space{})", target.register, target.space)
    }

    /// Each storage buffer of the module, with the line that declares it and its name there.
    pub fn byte_buffers(&self) -> impl Iterator<Item = (&GlobalVariable, Range<usize>, &str)> {
        const TYPE: &str = "ByteAddressBuffer ";
        let globals = self.module.global_variables.iter().map(|(_, global)| global);
        let buffers = globals.filter(|it| matches!(it.space, naga::AddressSpace::Storage { .. }));
        buffers.zip(self.text.match_indices(TYPE)).map(|(global, (at, _))| {
            (global, line_at(&self.text, at), word_at(&self.text, at + TYPE.len()))
        })
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The name or number that starts at `start`.
pub fn word_at(text: &str, start: usize) -> &str {
    let length = text[start..].bytes().take_while(|byte| is_word_byte(*byte)).count();
    &text[start..start + length]
}

/// The name or number that ends at `end`.
pub fn word_before(text: &str, end: usize) -> &str {
    let length = text[..end].bytes().rev().take_while(|byte| is_word_byte(*byte)).count();
    &text[end - length..end]
}

/// Where `prefix` starts a word.
pub fn word_starts<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = usize> + 'a {
    let starts = text.match_indices(prefix).map(|(at, _)| at);
    starts.filter(|at| *at == 0 || !is_word_byte(text.as_bytes()[at - 1]))
}

/// The line that holds `at`, with its line break.
pub fn line_at(text: &str, at: usize) -> Range<usize> {
    text[..at].rfind('\n').map_or(0, |end| end + 1)..end_of(text, at, "\n")
}

/// Where the first `pattern` after `from` ends.
pub fn end_of(text: &str, from: usize, pattern: &str) -> usize {
    text[from..].find(pattern).map_or(text.len(), |at| from + at + pattern.len())
}

/// Where the operand that starts at `start` ends: at one of `stops` outside its own brackets, or
/// at the bracket that closes around it.
pub fn operand_end(text: &str, start: usize, stops: &[u8]) -> usize {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth == 0 => return at,
            b')' | b']' => depth -= 1,
            _ if depth == 0 && stops.contains(&byte) => return at,
            _ => {}
        }
    }
    text.len()
}

/// What follows the name of an array of resources.
pub fn brackets(size: ArraySize) -> String {
    match size {
        ArraySize::Constant(length) => format!("[{length}]"),
        _ => "[]".to_owned(),
    }
}

/// Runs a pass that reads nothing but the text.
#[cfg(test)]
pub fn edit(pass: super::TextPass, text: &str) -> String {
    let (module, registers) = (&Module::default(), &Default::default());
    let mut listing = Listing { text: text.to_owned(), module, source: module, registers };
    pass(&mut listing);
    listing.text
}
