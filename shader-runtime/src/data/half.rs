//! The 16-bit float, which stable Rust lacks.

use core::cmp::Ordering;
use core::fmt;

use bytemuck::{Pod, Zeroable};

/// A 16-bit float. It converts from and to `f32`.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "f32", into = "f32"))]
#[repr(transparent)]
pub struct F16(u16);

// SAFETY: it is transparent over a `u16`.
unsafe impl Zeroable for F16 {}
// SAFETY: it is transparent over a `u16`.
unsafe impl Pod for F16 {}

impl F16 {
    const SIGN: u16 = 0x8000;
    const INFINITY: u16 = 0x7c00;
    const NAN: u16 = 0x7e00;
    const SMALLEST_NORMAL: f32 = 1.0 / (1 << 14) as f32;
    const SMALLEST: f32 = 1.0 / (1 << 24) as f32;
    /// The mantissa bits that `f32` has and this has not.
    const DROPPED_BITS: u32 = 13;
    /// The difference of the exponents' biases, where an `f32` keeps its exponent.
    const BIAS: u32 = (127 - 15) << 23;

    /// The nearest value, with ties to even. What is too large becomes infinity.
    pub const fn from_f32(value: f32) -> Self {
        let size = value.abs();
        let bits = if size.is_nan() {
            Self::NAN
        } else if size >= 65520.0 {
            Self::INFINITY
        } else if size < Self::SMALLEST_NORMAL {
            (size / Self::SMALLEST).round_ties_even() as u16
        } else {
            let wide = size.to_bits() - Self::BIAS;
            let odd = (wide >> Self::DROPPED_BITS) & 1;
            let under_half = (1 << (Self::DROPPED_BITS - 1)) - 1;
            ((wide + under_half + odd) >> Self::DROPPED_BITS) as u16
        };
        Self(if value.is_sign_negative() { bits | Self::SIGN } else { bits })
    }

    /// The same value, exactly.
    pub const fn to_f32(self) -> f32 {
        let size = match self.0 & !Self::SIGN {
            subnormal @ ..0x400 => subnormal as f32 * Self::SMALLEST,
            normal @ ..Self::INFINITY => {
                f32::from_bits(((normal as u32) << Self::DROPPED_BITS) + Self::BIAS)
            }
            Self::INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & Self::SIGN == 0 { size } else { -size }
    }

    /// The value with these IEEE 754 bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its IEEE 754 bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }
}

impl From<f32> for F16 {
    fn from(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl From<F16> for f32 {
    fn from(value: F16) -> Self {
        value.to_f32()
    }
}

impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl PartialOrd for F16 {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_halves() {
        let known = [
            (1.0, 0x3c00),
            (-2.0, 0xc000),
            (-0.0, 0x8000),
            (0.1, 0x2e66),
            (65504.0, 0x7bff),
            (65519.0, 0x7bff),
            (65520.0, 0x7c00),
            (-1e30, 0xfc00),
            (5.96e-8, 0x0001),
        ];
        for (value, bits) in known {
            assert_eq!(F16::from_f32(value).to_bits(), bits, "{value}");
        }
        assert!(F16::from_f32(f32::NAN).to_f32().is_nan());
    }

    #[test]
    fn every_half_is_the_nearest_to_its_neighbourhood() {
        for bits in 0..0x7bff {
            let (low, high) = (F16(bits).to_f32(), F16(bits + 1).to_f32());
            let middle = (low + high) / 2.0;
            let rounded = [low, middle.next_down(), middle, middle.next_up()].map(F16::from_f32);
            assert_eq!(rounded.map(F16::to_bits), [bits, bits, bits + bits % 2, bits + 1]);
        }
    }
}
