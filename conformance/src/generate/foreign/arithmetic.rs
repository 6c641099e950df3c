//! Arithmetic on numbers of 16, 32 and 64 bits, and conversions between them.
//!
//! Both languages leave more open than WGSL does, so a divisor is positive, a remainder is of a
//! number that is not negative, a shift is shorter than its type, and a float is a small whole
//! number or a half, which every conversion holds.

use fastrand::Rng;

use super::{Kind, Language, Scalar, UINT};
use crate::generate::draft::{lines, piece};
use crate::generate::{BUFFER_WORDS, Program, awkward_bits, fill_holes, pick};

/// In a template, `{}` is an operand of the result's type and `{T}` is that type. `{7}` is that
/// number, `{bits}` is one less than the type's width and `{max}` is the largest signed value.
/// `{integer}` and `{float}` are operands of any such type, and `{signed}` and `{unsigned}` those
/// of the same width. `{select}` chooses by a comparison. `‖` parts GLSL from HLSL.
const INTEGERS: &[&str] = &[
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} / (({} & {127}) + {1}))",
    "(({} & {max}) % (({} & {max}) | {1}))",
    "({} & {})",
    "({} | {})",
    "({} ^ {})",
    "(~{})",
    "(-{})",
    "({} << ({} & {bits}))",
    "({} >> ({} & {bits}))",
    "({} >> {3})",
    "min({}, {})",
    "max({}, {})",
    "clamp({}, {3}, {20000})",
    "{T}({integer})",
    "{T}({integer})",
    "{T}({signed})",
    "{T}({unsigned})",
    "{T}(abs({float}))",
    "{select}",
];
const SIGNED: &[&str] = &["abs({} | {1})", "{T}({float})"];

/// DXC writes invalid SPIR-V for the sign of any other integer.
const INT: &[&str] = &["sign({})"];

/// Operands are within 8, and so is each result. `{small}` is an integer from 0 to 7.
const FLOATS: &[&str] = &[
    "(-{})",
    "abs({})",
    "min({}, {})",
    "max({}, {})",
    "clamp({}, {1}, {5})",
    "{T}(sign({}))",
    "{T}({float})",
    "{T}({small})",
    "{select}",
];

/// HLSL has none of these for a `double`, which therefore seldom gets one.
const ROUNDED: &[&str] = &[
    "(trunc({} + {}) * {0.5})",
    "(floor({} - {}) * {0.5})",
    "ceil({} * {} * {0.125})",
    "trunc({} / {2})",
    "fract({})‖frac({})",
    "roundEven({})‖round({})",
    "step({}, {})",
    "trunc(fma({}, {}, {}) * {0.0625})‖trunc(mad({}, {}, {}) * {0.0625})",
    "trunc(mix({}, {}, {0.5}))‖trunc(lerp({}, {}, {0.5}))",
];

/// Each is wrong if a `double` is ever cut to a `float`.
const DOUBLES: &[&str] =
    &["(({} + {1073741824}) - {1073741824})", "(({} * {16777217}) / {16777217})"];

struct Generator<'a> {
    random: &'a mut Rng,
    language: Language,
    scalars: Vec<Scalar>,
    variables: Vec<(String, Scalar, u32)>,
}

pub fn arithmetic(random: &mut Rng, language: Language) -> Program {
    let scalars = Scalar::some(random, &[&[16, 16, 32], &[64, 64, 32], &[16, 32, 64]]);
    let mut generator = Generator { random, language, scalars, variables: Vec::new() };
    let body: String = (0..14).map(|line| lines(&generator.statement(line))).collect();
    let buffers = match language {
        Language::Glsl => {
            "layout(binding = 0) buffer Results { uint results[]; };
layout(binding = 1) readonly buffer Words { uint words[]; };
"
        }
        Language::Hlsl => {
            "RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> words : register(t1);
"
        }
    };
    let put = "void put(uint word, uint value) { results[word] = results[word] * 31u + value; }\n";
    let text = format!("{}{buffers}{put}{}", language.header(), language.main(&body));
    let input = (0..BUFFER_WORDS).map(|_| awkward_bits(random)).collect();
    Program::unnamed(&text, input, vec![1; BUFFER_WORDS])
}

impl Generator<'_> {
    /// Declares or changes a variable, and checks it.
    fn statement(&mut self, line: u32) -> String {
        let mut integers = self.variables.clone();
        integers.retain(|(_, scalar, _)| scalar.kind != Kind::Float);
        let (text, (name, scalar, width)) = match self.random.choice(integers) {
            Some(variable) if self.random.u8(..4) == 0 => {
                let operator = pick(self.random, &["+", "-", "*", "^", "|"]);
                let operand = self.value(variable.1, variable.2, 2);
                (format!("{} {operator}= {operand};", variable.0), variable)
            }
            _ => {
                let (scalar, width) = (self.any(|_| true), pick(self.random, &[1, 1, 2, 3, 4]));
                let (ty, value) = (self.language.name(scalar, width), self.value(scalar, width, 2));
                self.variables.push((format!("v{line}"), scalar, width));
                (format!("{ty} v{line} = {value};"), self.variables.last().unwrap().clone())
            }
        };
        let terms = (0..width).map(|lane| {
            let part = if width == 1 { name.clone() } else { format!("{name}[{lane}]") };
            let word = match scalar {
                Scalar { kind: Kind::Float, .. } => format!("uint(int(float({part}) * 2.0))"),
                Scalar { bits: 64, .. } => format!("(uint({part}) + uint({part} >> 32) * 11u)"),
                _ => format!("uint({part})"),
            };
            format!("{word} * {}u", 2 * lane + 1)
        });
        let check = format!("put({line}u, {});", terms.collect::<Vec<_>>().join(" + "));
        format!("{text}\n{}", lines(&check))
    }

    fn any(&mut self, wanted: impl Fn(Kind) -> bool) -> Scalar {
        let scalars: Vec<_> = self.scalars.iter().copied().filter(|it| wanted(it.kind)).collect();
        pick(self.random, &scalars)
    }

    /// `scalar`, in each component of `width`.
    fn splat(&self, text: &str, scalar: Scalar, width: u32) -> String {
        let [one, all] = [1, width].map(|width| self.language.name(scalar, width));
        match self.language {
            _ if width == 1 => format!("{one}({text})"),
            Language::Glsl => format!("{all}({one}({text}))"),
            Language::Hlsl => format!("(({all}){one}({text}))"),
        }
    }

    fn value(&mut self, scalar: Scalar, width: u32, depth: u32) -> String {
        let text = match depth {
            0 => self.leaf(scalar, width),
            _ => self.operation(scalar, width, depth - 1),
        };
        piece(&self.language.name(scalar, width), &self.splat("1", scalar, width), &text)
    }

    fn leaf(&mut self, scalar: Scalar, width: u32) -> String {
        let mut variables = self.variables.clone();
        variables.retain(|it| (it.1, it.2) == (scalar, width));
        if let Some((name, ..)) = self.random.choice(variables).filter(|_| self.random.bool()) {
            return name;
        }
        let ty = self.language.name(scalar, width);
        if width > 1 {
            let components: Vec<_> = (0..width).map(|_| self.leaf(scalar, 1)).collect();
            return format!("{ty}({})", components.join(", "));
        }
        let is_literal = self.random.u8(..4) == 0;
        let mut word = || match is_literal {
            true => format!("{}u", awkward_bits(self.random)),
            false => format!("words[{}]", self.random.u8(..)),
        };
        match scalar {
            Scalar { kind: Kind::Float, .. } => {
                format!("{ty}(float({} % 33u) * 0.5 - 8.0)", word())
            }
            Scalar { bits: 64, .. } => {
                format!("{ty}(uint64_t({}) << 32 | uint64_t({}))", word(), word())
            }
            _ => format!("{ty}({})", word()),
        }
    }

    fn operation(&mut self, scalar: Scalar, width: u32, depth: u32) -> String {
        let templates = match scalar.kind {
            Kind::Signed if scalar.bits == 32 => [INTEGERS, SIGNED, INT].concat(),
            Kind::Signed => [INTEGERS, SIGNED].concat(),
            Kind::Unsigned => INTEGERS.to_vec(),
            Kind::Float if scalar.bits == 64 && self.random.u8(..16) == 0 => {
                [FLOATS, ROUNDED].concat()
            }
            Kind::Float if scalar.bits == 64 => [FLOATS, DOUBLES, DOUBLES].concat(),
            Kind::Float => [FLOATS, ROUNDED].concat(),
        };
        let template = pick(self.random, &templates);
        let (glsl, hlsl) = template.split_once('‖').unwrap_or((template, template));
        let template = if self.language == Language::Glsl { glsl } else { hlsl };
        let text = fill_holes(template, |hole| {
            let operand = match hole {
                "" => scalar,
                "integer" => self.any(|it| it != Kind::Float),
                "float" => self.any(|it| it == Kind::Float),
                "signed" => Scalar { kind: Kind::Signed, ..scalar },
                "unsigned" => Scalar { kind: Kind::Unsigned, ..scalar },
                "T" => return self.language.name(scalar, width),
                "select" => return self.select(scalar, width, depth),
                "small" => {
                    let integer = self.any(|it| it != Kind::Float);
                    let value = self.value(integer, width, depth);
                    return format!("{value} & {}", self.splat("7", integer, width));
                }
                "bits" => return self.splat(&(scalar.bits - 1).to_string(), scalar, width),
                "max" => {
                    let all = self.splat("0", Scalar { bits: scalar.bits, ..UINT }, 1);
                    return self.splat(&format!("~{all} >> 1"), scalar, width);
                }
                number => return self.splat(number, scalar, width),
            };
            self.value(operand, width, depth)
        });
        // HLSL gives some results a wider type than their operands.
        match self.language {
            Language::Glsl => format!("({text})"),
            Language::Hlsl => format!("{}({text})", self.language.name(scalar, width)),
        }
    }

    fn select(&mut self, scalar: Scalar, width: u32, depth: u32) -> String {
        let compared = self.any(|_| true);
        let [left, right] = [(); 2].map(|()| self.value(compared, width, depth));
        let [accept, reject] = [(); 2].map(|()| self.value(scalar, width, 0));
        let comparisons = [("<", "lessThan"), (">=", "greaterThanEqual"), ("!=", "notEqual")];
        let (operator, function) = pick(self.random, &comparisons);
        match self.language {
            _ if width == 1 => format!("({left} {operator} {right} ? {accept} : {reject})"),
            Language::Glsl => format!("mix({reject}, {accept}, {function}({left}, {right}))"),
            Language::Hlsl => format!("select({left} {operator} {right}, {accept}, {reject})"),
        }
    }
}
