//! A shader's variants as data: their axes, and what each of them declares.
//!
//! A combination of values is one number, its key, in which each axis has a few bits. Whatever only
//! some variants declare has a [`Condition`] on that number. So the data grows with the
//! declarations, however many combinations there are.

use core::fmt;

use crate::{Resource, VertexFormat};

/// Holds for a key if, for one of the pairs, `key & mask == value`.
pub type Condition = &'static [(u128, u128)];

/// Whether `condition` holds for `key`.
pub const fn holds(mut condition: &[(u128, u128)], key: u128) -> bool {
    while let [(mask, value), rest @ ..] = condition {
        if key & *mask == *value {
            return true;
        }
        condition = rest;
    }
    false
}

/// All the variants of one shader.
#[derive(Debug)]
pub struct Variants {
    /// Each with its name, the place of its lowest bit in a key, and its values.
    pub axes: &'static [(&'static str, u32, &'static [&'static str])],
    /// The keys of those that were built ahead.
    pub built: &'static [u128],
    /// The bits of the axes that are chosen at run time.
    pub run_time: u128,
    /// The combinations that the settings skip.
    pub skipped: Condition,
    /// Empty if all variants declare the same.
    pub resources: &'static [VariantResource],
    /// Likewise.
    pub inputs: &'static [VariantInput],
    /// The bytes of immediates. Likewise.
    pub immediates: &'static [(Condition, u32)],
}

/// A resource that some variants declare.
#[derive(Debug)]
pub struct VariantResource {
    /// Which variants do.
    pub when: Condition,
    /// The index of its group.
    pub group: u32,
    /// Stands for its name, its binding and its whole type.
    pub id: u64,
    /// What a layout needs to know.
    pub resource: Resource,
}

/// A vertex attribute that some variants read. They are listed in the order of their buffers.
#[derive(Debug)]
pub struct VariantInput {
    /// Which variants do.
    pub when: Condition,
    /// An index into the interface's entry points.
    pub entry_point: usize,
    /// Equal for the attributes of one buffer.
    pub buffer: usize,
    /// Whether that buffer steps per instance.
    pub per_instance: bool,
    /// Where the shader reads it.
    pub location: u32,
    /// How it is stored.
    pub format: VertexFormat,
}

impl Variants {
    /// Those of a shader that has no axes.
    pub const ONE: Self = Self {
        axes: &[],
        built: &[0],
        run_time: 0,
        skipped: &[],
        resources: &[],
        inputs: &[],
        immediates: &[],
    };

    /// The built variant with this key or else one that differs from it only in run-time axes.
    /// `None` if the settings leave the combination out.
    pub const fn nearest(&self, key: u128) -> Option<usize> {
        let (mut index, mut nearest) = (0, None);
        while index < self.built.len() {
            if self.built[index] == key {
                return Some(index);
            } else if nearest.is_none() && (self.built[index] ^ key) & !self.run_time == 0 {
                nearest = Some(index);
            }
            index += 1;
        }
        if holds(self.skipped, key) { None } else { nearest }
    }

    /// As in `FOG=true, TAPS=5`.
    pub(crate) fn describe(&self, key: u128) -> String {
        let each = self.axes.iter().map(|&(name, shift, values)| {
            let index = key.unbounded_shr(shift) as usize & (values.len().next_power_of_two() - 1);
            format!("{name}={}", values.get(index).unwrap_or(&"?"))
        });
        each.collect::<Vec<_>>().join(", ")
    }
}

/// Why a variant cannot be run. It names the entry points and the value of each of their axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariantError {
    pub(crate) subject: String,
    pub(crate) reason: String,
}

impl fmt::Display for VariantError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot use {}: {}", self.subject, self.reason)
    }
}

impl core::error::Error for VariantError {}
