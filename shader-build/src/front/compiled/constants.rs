//! The values of the scalars and vectors that a GLSL, HLSL or Slang source declares as global constants.
//!
//! A compiler folds these away, so they are worked out here from the tokens. That takes literals,
//! earlier constants, operators, casts and constructors. A constant that needs more is left out.

use std::collections::HashMap;

use shader_runtime::Scalar;

use super::declarations::Declarations;
use crate::front::preprocess::{OPERATORS, Token};
use crate::model::interface::{Constant, Declaration};
use crate::model::settings::Value;
use crate::model::shader::Language;

const MAX_NESTING: usize = 64;

/// Of two operands, the one that comes later here gives its type to the other.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Kind {
    Bool,
    I32,
    U32,
    /// A float with no suffix in HLSL, which has the precision of a double.
    Literal,
    F32,
    F64,
}

/// A double holds every integer of 32 bits.
#[derive(Clone)]
struct Known {
    kind: Kind,
    lanes: Vec<f64>,
}

/// Each of `sources` comes after those that it imports.
pub fn constants(sources: &[&Declarations], language: Language) -> Vec<Constant> {
    let is_hlsl = language != Language::Glsl;
    let (mut known, mut found) = (HashMap::new(), Vec::new());
    let all = || {
        let each = sources.iter().enumerate();
        each.flat_map(|(file, source)| source.variables.iter().map(move |it| (file, *source, it)))
    };
    // Only the compiler knows which is meant by a name that two files declare.
    let mut files = HashMap::new();
    for (file, source, variable) in all() {
        files.entry(source.text(variable.name)).or_insert(Some(file)).take_if(|it| *it != file);
    }
    for (_, source, variable) in all() {
        let (lead, name) = (&variable.lead, source.text(variable.name));
        let is_constant = source.has(lead, "const")
            && source.has(lead, "static") == is_hlsl
            && !source.tokens(lead).iter().any(|it| it.is("constant_id") || it.is("unsigned"))
            && files[name].is_some()
            && variable.dimensions.is_empty()
            && !variable.is_in_namespace
            && source.type_token(lead).is_some_and(|ty| source.flat.is_certain(ty..ty + 1))
            && source.flat.is_certain(lead.start..variable.tail.end);
        let tokens = source.tokens(&variable.tail);
        let mut parser = Parser { tokens, known: &known, is_hlsl, depth: 0 };
        let ty = parser.type_of(source.type_name(variable)).filter(|_| is_constant);
        let Some(value) = ty.and_then(|ty| parser.initializer(ty)) else { continue };
        let (scalar, component): (_, fn(f64) -> Value) = match value.kind {
            Kind::Bool => (Scalar::Bool, |it| Value::Bool(it != 0.0)),
            Kind::I32 => (Scalar::I32, |it| Value::Integer(it as i64)),
            Kind::U32 => (Scalar::U32, |it| Value::Integer(it as i64)),
            // By way of its shortest text, so that 0.1 stays 0.1.
            Kind::F32 => {
                (Scalar::F32, |it| Value::Float((it as f32).to_string().parse().unwrap_or(it)))
            }
            Kind::Literal | Kind::F64 => (Scalar::F64, Value::Float),
        };
        let place = source.place(variable.name);
        found.push(Constant {
            declaration: Declaration { name: name.to_owned(), docs: String::new(), place },
            scalar,
            components: value.lanes.iter().copied().map(component).collect(),
        });
        known.insert(name, value);
    }
    found
}

struct Parser<'a> {
    tokens: &'a [Token],
    known: &'a HashMap<&'a str, Known>,
    is_hlsl: bool,
    depth: usize,
}

impl Parser<'_> {
    fn type_of(&self, name: &str) -> Option<(Kind, usize)> {
        let stem = name.trim_end_matches(['2', '3', '4']);
        let kind = match (stem, self.is_hlsl || stem == name) {
            ("bool", true) | ("bvec", false) => Kind::Bool,
            ("int", true) | ("ivec", false) => Kind::I32,
            ("uint", true) | ("uvec", false) => Kind::U32,
            ("float", true) | ("vec", false) => Kind::F32,
            ("double", true) | ("dvec", false) => Kind::F64,
            _ => return None,
        };
        Some((kind, name[stem.len()..].parse().unwrap_or(1))).filter(|(_, size)| *size <= 4)
    }

    fn eat(&mut self, text: &str) -> Option<()> {
        self.tokens.first().filter(|token| token.is(text))?;
        self.tokens.split_off_first().map(drop)
    }

    fn initializer(&mut self, ty: (Kind, usize)) -> Option<Known> {
        self.eat("=")?;
        let value = match self.eat("{") {
            Some(()) => self.list(ty, "}"),
            None => self.choice().and_then(|value| self.convert(&value, ty)),
        };
        value.filter(|_| self.tokens.is_empty())
    }

    /// The arguments of a constructor, up to its closing bracket.
    fn list(&mut self, (kind, size): (Kind, usize), close: &str) -> Option<Known> {
        let mut lanes = Vec::new();
        while self.eat(close).is_none() {
            let value = self.choice()?;
            lanes.extend(self.convert(&value, (kind, value.lanes.len()))?.lanes);
            self.eat(",");
        }
        self.convert(&Known { kind, lanes }, (kind, size))
    }

    fn convert(&self, value: &Known, (kind, size): (Kind, usize)) -> Option<Known> {
        let lane = |it: f64| match kind {
            Kind::Bool => Some(f64::from(it != 0.0)),
            Kind::I32 if value.kind <= Kind::U32 => Some((it as i64 as i32).into()),
            Kind::U32 if value.kind <= Kind::U32 => Some((it as i64 as u32).into()),
            Kind::I32 => (it.abs() < 2147483648.0).then_some(it.trunc()),
            Kind::U32 => (0.0..4294967296.0).contains(&it).then_some(it.trunc()),
            // glslang folds floats as doubles, and rounds only when it writes one.
            Kind::F32 => {
                (it as f32).is_finite().then(|| if self.is_hlsl { (it as f32).into() } else { it })
            }
            Kind::Literal | Kind::F64 => it.is_finite().then_some(it),
        };
        let lanes = match value.lanes[..] {
            [only] => vec![only; size],
            _ => value.lanes.get(..size)?.to_vec(),
        };
        Some(Known { kind, lanes: lanes.into_iter().map(lane).collect::<Option<_>>()? })
    }

    /// Both with one type, which is at least `least`.
    fn balance(&self, left: &Known, right: &Known, least: Kind) -> Option<(Known, Known)> {
        let later = |a, b| if a > b { a } else { b };
        let ty =
            (later(later(left.kind, right.kind), least), left.lanes.len().max(right.lanes.len()));
        self.convert(left, ty).zip(self.convert(right, ty))
    }

    fn choice(&mut self) -> Option<Known> {
        let condition = self.binary(0)?;
        if self.eat("?").is_none() {
            return Some(condition);
        }
        let accepted = self.nested(Self::choice)?;
        self.eat(":")?;
        let rejected = self.nested(Self::choice)?;
        let (accepted, rejected) = self.balance(&accepted, &rejected, Kind::Bool)?;
        let [condition] = condition.lanes[..] else { return None };
        Some(if condition != 0.0 { accepted } else { rejected })
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Option<Known>) -> Option<Known> {
        self.depth += 1;
        let value = (self.depth < MAX_NESTING).then(|| parse(self))?;
        self.depth -= 1;
        value
    }

    fn binary(&mut self, loosest: usize) -> Option<Known> {
        let mut left = self.unary()?;
        while let [operator, rest @ ..] = self.tokens
            && let Some(level) = OPERATORS.iter().position(|set| set.contains(&&*operator.text))
            && level >= loosest
        {
            self.tokens = rest;
            let right = self.binary(level + 1)?;
            left = self.apply(&operator.text, &left, &right)?;
        }
        Some(left)
    }

    fn apply(&self, operator: &str, left: &Known, right: &Known) -> Option<Known> {
        // The amount of a shift has no say in its type.
        let is_shift = matches!(operator, "<<" | ">>") && right.kind <= Kind::U32;
        let right = &Known { kind: if is_shift { Kind::I32 } else { right.kind }, ..right.clone() };
        let (left, right) = self.balance(left, right, Kind::I32)?;
        let is_test = ["==", "!=", "<", ">", "<=", ">=", "&&", "||"].contains(&operator);
        let lane = |(&a, &b): (&f64, &f64)| match operator {
            "==" => Some(f64::from(a == b)),
            "!=" => Some(f64::from(a != b)),
            "<" => Some(f64::from(a < b)),
            ">" => Some(f64::from(a > b)),
            "<=" => Some(f64::from(a <= b)),
            ">=" => Some(f64::from(a >= b)),
            "&&" => Some(f64::from(a != 0.0 && b != 0.0)),
            "||" => Some(f64::from(a != 0.0 || b != 0.0)),
            _ if left.kind <= Kind::U32 => integer(operator, a as i128, b as i128, left.kind),
            "+" => Some(a + b),
            "-" => Some(a - b),
            "*" => Some(a * b),
            "/" => Some(a / b),
            _ => None,
        };
        let lanes: Vec<_> = left.lanes.iter().zip(&right.lanes).map(lane).collect::<Option<_>>()?;
        // The languages compare vectors in different ways.
        let size = Some(lanes.len()).filter(|size| !is_test || *size == 1)?;
        let kind = if is_test { Kind::Bool } else { left.kind };
        self.convert(&Known { kind, lanes }, (kind, size))
    }

    fn unary(&mut self) -> Option<Known> {
        let token = self.tokens.split_off_first()?;
        let whole = |number| Known { kind: Kind::I32, lanes: vec![number] };
        let mut with = |operator, number| {
            let operand = self.nested(Self::unary)?;
            self.apply(operator, &whole(number), &operand)
        };
        match &*token.text {
            "-" => with("*", -1.0),
            "+" => with("*", 1.0),
            "!" => with("==", 0.0),
            "~" => with("^", -1.0),
            "true" | "false" => {
                Some(Known { kind: Kind::Bool, lanes: vec![token.is("true").into()] })
            }
            "(" => match self.tokens {
                [ty, close, rest @ ..] if close.is(")") && self.type_of(&ty.text).is_some() => {
                    self.tokens = rest;
                    let operand = self.nested(Self::unary)?;
                    self.convert(&operand, self.type_of(&ty.text)?)
                }
                _ => self.nested(Self::choice).filter(|_| self.eat(")").is_some()),
            },
            name if token.is_name() => match self.type_of(name) {
                Some(ty) => self.eat("(").and_then(|()| self.nested(|it| it.list(ty, ")"))),
                None => self.known.get(name).cloned(),
            },
            number => self.literal(&number.to_ascii_lowercase()),
        }
    }

    fn literal(&self, text: &str) -> Option<Known> {
        let digits = text.trim_end_matches('u');
        let whole = match digits.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => u32::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
        };
        let (kind, number) = match (whole, text.strip_suffix("lf"), text.strip_suffix('f')) {
            (Ok(number), ..) if digits != text => (Kind::U32, number.into()),
            (Ok(number), ..) if i32::try_from(number).is_ok() => (Kind::I32, number.into()),
            // GLSL keeps the bits as an `int`, and HLSL has a wider type for the literal.
            (Ok(number), ..) => (if self.is_hlsl { Kind::U32 } else { Kind::I32 }, number.into()),
            _ if !text.contains(['.', 'e']) => return None,
            (_, Some(digits), _) => (Kind::F64, digits.parse().ok()?),
            (_, _, Some(digits)) => (Kind::F32, digits.parse().ok()?),
            _ => (if self.is_hlsl { Kind::Literal } else { Kind::F32 }, text.parse().ok()?),
        };
        self.convert(&Known { kind, lanes: vec![number] }, (kind, 1))
    }
}

/// `None` where the result is undefined, or hangs on how wide a literal is.
fn integer(operator: &str, a: i128, b: i128, kind: Kind) -> Option<f64> {
    let exact = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a.checked_div(b)?,
        "%" if a >= 0 && b > 0 => a % b,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" if (0..32).contains(&b) => a << b,
        ">>" if (0..32).contains(&b) => a >> b,
        _ => return None,
    };
    if kind == Kind::U32 {
        Some((exact as u32).into())
    } else {
        i32::try_from(exact).ok().map(f64::from)
    }
}
