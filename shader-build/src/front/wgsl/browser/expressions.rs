//! The rules for operators, for the range of constants, and for the arguments of built-in functions.

use std::ops::Range;

use naga::{Scalar, ScalarKind};

use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::restate::{
    Event, Number, Operand, Phase, SymbolKind, Symbols, Type, Value,
};
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind};

/// Chrome's limit.
const MAX_DEPTH: usize = 512;
const LARGEST_F16: f64 = 65504.0;

pub fn check(symbols: &Symbols, event: Event) -> Option<Flaw> {
    match event {
        Event::Operation { whole, operands, ty, has_value } => {
            let flaw = match &whole.kind {
                ExpressionKind::Binary(operator, sides) => operators(whole, operator, sides),
                ExpressionKind::Call { arguments, .. } => {
                    let name = symbols.tokens.text_of(whole.tokens.start);
                    let is_builtin = symbols.meaning(whole.tokens.start).is_none();
                    let call = Call { symbols, name, arguments, operands, has_value };
                    let refused = if is_builtin { call.check() } else { None };
                    refused.map(|(what, help)| Flaw::new(&whole.tokens, what, help))
                }
                _ => return None,
            };
            flaw.or_else(|| overflows(operands, ty).then(|| too_large(&whole.tokens)))
        }
        Event::Constant(whole, operand, ty) => {
            let scalar = ty.scalar().filter(|_| operand.ty.is_abstract())?;
            exceeds(operand.value.as_ref()?, scalar).then(|| too_large(&whole.tokens))
        }
        Event::Assignment(target, Type::Opaque(name, _)) if &**name == "atomic" => {
            Some(Flaw::new(&target.tokens, "an assignment to an atomic", "call `atomicStore`"))
        }
        Event::Attribute(attribute, types) if attribute.name == "workgroup_size" => {
            let has = |scalar| types.contains(&Type::Lanes(1, scalar));
            let what = "a workgroup size with both signed and unsigned numbers";
            (has(Scalar::I32) && has(Scalar::U32))
                .then(|| Flaw::new(&attribute.tokens, what, "convert them with `u32(…)`"))
        }
        _ => None,
    }
}

/// The tree has C's precedence, and so tells which operators meet with no brackets between them.
fn operators(whole: &Expression, outer: &str, sides: &[Expression; 2]) -> Option<Flaw> {
    let is_bitwise = |it| matches!(it, "&" | "|" | "^");
    let compares = |it| matches!(it, "==" | "!=" | "<" | ">" | "<=" | ">=");
    for side in sides {
        let ExpressionKind::Binary(inner, _) = side.kind else { continue };
        let needs_brackets = match outer {
            "<<" | ">>" => true,
            "&" | "|" | "^" => inner != outer,
            "&&" | "||" => is_bitwise(inner) || (inner == "&&" && outer == "||"),
            _ => compares(outer) && compares(inner),
        };
        if needs_brackets {
            let what = format!("`{inner}` beside `{outer}` with no brackets");
            let help = "put brackets round this part, which keeps the meaning that it has now";
            return Some(Flaw::new(&side.tokens, &what, help));
        }
    }
    let chain = std::iter::successors(Some(whole), |it| match &it.kind {
        ExpressionKind::Binary(_, sides) => Some(&sides[0]),
        _ => None,
    });
    (whole.tokens.len() > 2 * MAX_DEPTH && chain.count() == MAX_DEPTH + 2).then(|| {
        Flaw::new(&whole.tokens, "more than 512 operators in a row", "split it up with `let`")
    })
}

pub fn too_large(tokens: &Range<usize>) -> Flaw {
    let help = "the largest `f32` is `0x1.fffffep+127`, `f16` `65504` and `i32` `2147483647`; \
                a `u32` needs its `u`";
    Flaw::new(tokens, "a number that is too large for its type", help)
}

fn as_float(number: &Number) -> f64 {
    number.float().or(number.integer().map(|it| it as f64)).unwrap_or_default()
}

/// naga rounds or wraps some abstract numbers that `scalar` cannot hold.
fn exceeds(value: &Value, scalar: Scalar) -> bool {
    let range = match scalar {
        Scalar::F32 => f64::from(f32::MIN)..=f32::MAX.into(),
        Scalar::F16 => -LARGEST_F16..=LARGEST_F16,
        Scalar::I32 => f64::from(i32::MIN)..=i32::MAX.into(),
        _ => return false,
    };
    matches!(value, Value::Lanes(it) if it.numbers().iter().any(|it| !range.contains(&as_float(it))))
}

/// Whether an abstract float among the operands becomes a type that cannot hold it.
fn overflows(operands: &[Operand], result: &Type) -> bool {
    operands.iter().any(|operand| {
        let Some(value @ Value::Lanes(lanes)) = &operand.value else { return false };
        if lanes.scalar.kind != ScalarKind::AbstractFloat || !exceeds(value, Scalar::F16) {
            return false;
        }
        // The other members of a struct say nothing of this one's type.
        if matches!(result, Type::Struct(_)) {
            return exceeds(value, Scalar::F32);
        }
        let types = [result].into_iter().chain(operands.iter().map(|it| &it.ty));
        let stated = types.filter_map(Type::scalar).find(|it| it.kind == ScalarKind::Float);
        let is_concrete = operands.iter().any(|it| it.phase != Phase::Constant);
        stated.or(is_concrete.then_some(Scalar::F32)).is_some_and(|it| exceeds(value, it))
    })
}

/// Whether a value comes from a `let`, which naga takes for a constant.
pub fn names_a_let(symbols: &Symbols, value: &Expression) -> bool {
    let mut named = value.tokens.clone().filter_map(|at| symbols.meaning(at));
    named.any(|id| matches!(symbols[id].kind, SymbolKind::Let(_)))
}

struct Call<'a> {
    symbols: &'a Symbols<'a>,
    name: &'a str,
    arguments: &'a [Expression<'a>],
    operands: &'a [Operand],
    has_value: bool,
}

/// What is refused, and the help.
type Refused = Option<(&'static str, &'static str)>;

impl Call<'_> {
    /// The lanes of an argument, if it is a constant.
    fn constant(&self, index: usize) -> Vec<f64> {
        let operand = self.operands.get(index).filter(|it| it.phase == Phase::Constant);
        let lanes = operand.and_then(|it| it.value.as_ref()?.lanes());
        lanes.map(|it| it.numbers().iter().map(as_float).collect()).unwrap_or_default()
    }

    fn is_outside(&self, index: usize, range: Range<f64>) -> bool {
        self.constant(index).iter().any(|it| !range.contains(it))
    }

    fn check(&self) -> Refused {
        let bounds = |first: usize| self.constant(first).into_iter().zip(self.constant(first + 1));
        match self.name {
            "clamp" if bounds(1).any(|(low, high)| low > high) => {
                Some(("a `clamp` whose lower bound is above its upper one", "swap them"))
            }
            "smoothstep" if bounds(0).any(|(low, high)| low == high) => {
                Some(("a `smoothstep` whose edges are equal", "call `step`"))
            }
            "ldexp" => {
                let end = match self.operands.first()?.ty.scalar()? {
                    Scalar::F32 => 129.0,
                    Scalar::F16 => 17.0,
                    _ => return None,
                };
                let refused = ("an exponent that is too large for its type", "make it smaller");
                self.is_outside(1, f64::MIN..end).then_some(refused)
            }
            "bitcast" | "pack2x16float" | "unpack2x16float" | "quantizeToF16" => {
                let help = "use a large number, or give the argument a name with `let`";
                (!self.has_value && !self.constant(0).is_empty())
                    .then_some(("a constant that is infinite or not a number", help))
            }
            "subgroupBallot" if self.arguments.is_empty() => {
                Some(("a `subgroupBallot` with no argument", "pass it `true`"))
            }
            "subgroupBroadcast" | "quadBroadcast"
                if names_a_let(self.symbols, self.arguments.get(1)?) =>
            {
                Some(("a broadcast from a lane that is no constant", "declare it with `const`"))
            }
            "quadBroadcast" if self.is_outside(1, 0.0..4.0) => {
                Some(("a lane that no quad has", "lanes go from 0 to 3"))
            }
            "subgroupBroadcast"
            | "subgroupShuffle"
            | "subgroupShuffleXor"
            | "subgroupShuffleUp"
            | "subgroupShuffleDown"
                if self.is_outside(1, 0.0..128.0) =>
            {
                Some(("a lane that no subgroup has", "lanes go from 0 to 127"))
            }
            name => self.sample(name.strip_prefix("texture")?),
        }
    }

    fn sample(&self, name: &str) -> Refused {
        let extra = match name {
            "Sample" | "Gather" => 0,
            "SampleBias" | "SampleLevel" | "SampleCompare" | "SampleCompareLevel"
            | "GatherCompare" => 1,
            "SampleGrad" => 2,
            _ => return None,
        };
        let (at, texture) = self.operands.iter().enumerate().find_map(|(at, it)| match &it.ty {
            Type::Opaque(texture, _) => Some((at, &**texture)),
            _ => None,
        })?;
        // After the texture come its sampler and the coordinates.
        let offset = at + 3 + usize::from(texture.ends_with("_array")) + extra;
        if matches!(name, "SampleGrad" | "SampleBias")
            && (texture.contains("depth") || texture.contains("1d"))
        {
            Some(("this kind of sample from a depth or 1D texture", "call `textureSampleLevel`"))
        } else if offset < self.operands.len()
            && (texture.contains("cube") || texture.contains("1d"))
        {
            Some(("an offset into a cube or 1D texture", "add it to the coordinates"))
        } else {
            let refused = ("an offset outside -8 to 7", "add it to the coordinates");
            self.is_outside(offset, -8.0..8.0).then_some(refused)
        }
    }
}
