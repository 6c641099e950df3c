//! The built-in functions that may be off by a little.
//!
//! Their arguments are numbers that the generator knows, so it can work out the result, and shift
//! it to the middle of a step before it is rounded down: `floor(sin(x) * 64 + 0.375)`.

use std::ops::RangeInclusive;

use super::Generator;
use super::floats::{Range, Value};
use super::types::{Scalar, Type};

/// In eighths.
type Domain = RangeInclusive<i8>;

/// A function that works on each component by itself.
struct Componentwise(&'static str, &'static [Domain], fn(&[f64]) -> f64);

const COMPONENTWISE: &[Componentwise] = &[
    Componentwise("sin", &[-24..=24], |x| x[0].sin()),
    Componentwise("cos", &[-24..=24], |x| x[0].cos()),
    Componentwise("tan", &[-8..=8], |x| x[0].tan()),
    Componentwise("asin", &[-7..=7], |x| x[0].asin()),
    Componentwise("acos", &[-7..=7], |x| x[0].acos()),
    Componentwise("atan", &[-40..=40], |x| x[0].atan()),
    Componentwise("atan2", &[1..=24, -24..=-1], |x| x[0].atan2(x[1])),
    Componentwise("atan2", &[-24..=-1, 1..=24], |x| x[0].atan2(x[1])),
    Componentwise("sinh", &[-16..=16], |x| x[0].sinh()),
    Componentwise("cosh", &[-16..=16], |x| x[0].cosh()),
    Componentwise("tanh", &[-16..=16], |x| x[0].tanh()),
    Componentwise("asinh", &[-16..=24], |x| x[0].asinh()),
    Componentwise("acosh", &[9..=40], |x| x[0].acosh()),
    Componentwise("atanh", &[-6..=6], |x| x[0].atanh()),
    Componentwise("exp", &[-16..=14], |x| x[0].exp()),
    Componentwise("exp2", &[-16..=20], |x| x[0].exp2()),
    Componentwise("log", &[1..=64], |x| x[0].ln()),
    Componentwise("log2", &[1..=64], |x| x[0].log2()),
    Componentwise("pow", &[4..=16, -16..=16], |x| x[0].powf(x[1])),
    Componentwise("sqrt", &[1..=120], |x| x[0].sqrt()),
    Componentwise("inverseSqrt", &[1..=64], |x| x[0].sqrt().recip()),
    Componentwise("degrees", &[-1..=1], |x| x[0].to_degrees()),
    Componentwise("radians", &[-120..=120], |x| x[0].to_radians()),
    Componentwise("smoothstep", &[-16..=0, 4..=24, -20..=28], |x| {
        let t = ((x[2] - x[0]) / (x[1] - x[0])).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }),
];

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Generator<'_> {
    pub fn inexact(&mut self, scalar: Scalar, width: u32) -> Value {
        let (name, arguments, results) = match self.one_in(5) {
            true => self.geometric(width),
            false => {
                let Componentwise(name, domains, function) =
                    self.random.choice(COMPONENTWISE).unwrap();
                let arguments: Vec<_> = domains.iter().map(|it| self.numbers(it, width)).collect();
                let results = (0..width as usize)
                    .map(|lane| function(&arguments.iter().map(|it| it[lane]).collect::<Vec<_>>()));
                let results = results.collect();
                (*name, arguments, results)
            }
        };
        let arguments = arguments.iter().map(|numbers| match self.random.u8(..4) {
            0 => written(numbers, ""),
            1.. if !self.is_constant && !self.one_in(4) => {
                let ty = Type::Numbers(scalar, numbers.len() as u32);
                self.hidden(&written(numbers, ""), &ty)
            }
            _ => written(numbers, scalar.suffix()),
        });
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        let scale = if scalar == Scalar::F16 { 4.0 } else { 64.0 };
        let shifts =
            results.iter().map(|it| ((0.5 - (it * scale).rem_euclid(1.0)) * 8.0).round() / 8.0);
        let shifts = written(&shifts.collect::<Vec<_>>(), scalar.suffix());
        let text = format!("floor({name}({arguments}) * {scale} + {shifts})");
        Value { text, range: Range::whole(9.0 * scale) }
    }

    /// A function of whole vectors, its arguments and its result.
    fn geometric(&mut self, width: u32) -> (&'static str, Vec<Vec<f64>>, Vec<f64>) {
        let length = if width == 1 { self.random.u32(1..=4) } else { width };
        let (a, b) = (self.numbers(&(1..=8), length), self.numbers(&(-8..=-1), length));
        let norm = |it: &[f64]| dot(it, it).sqrt();
        let combined =
            |p: f64, q: f64| a.iter().zip(&b).map(|(a, b)| p * a + q * b).collect::<Vec<_>>();
        let (result, name, arguments) = match (width, self.random.u8(..3)) {
            (1, 0) => (vec![norm(&b)], "length", vec![b]),
            (1, _) => (vec![norm(&combined(1.0, -1.0))], "distance", vec![a, b]),
            (_, 0) => (combined(0.0, norm(&b).recip()), "normalize", vec![b]),
            (_, 1) => (combined(1.0, -2.0 * dot(&a, &b)), "reflect", vec![a, b]),
            _ => {
                let (ratio, cosine) = (0.5, dot(&a, &b));
                let root = (1.0 - ratio * ratio * (1.0 - cosine * cosine)).sqrt();
                (combined(ratio, -(ratio * cosine + root)), "refract", vec![a, b, vec![ratio]])
            }
        };
        (name, arguments, result)
    }

    fn numbers(&mut self, domain: &Domain, count: u32) -> Vec<f64> {
        (0..count).map(|_| f64::from(self.random.i8(domain.clone())) / 8.0).collect()
    }
}

fn written(numbers: &[f64], suffix: &str) -> String {
    let list = numbers.iter().map(|it| format!("{it:?}{suffix}")).collect::<Vec<_>>().join(", ");
    if numbers.len() == 1 { list } else { format!("vec{}({list})", numbers.len()) }
}
