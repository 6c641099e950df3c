//! Names, operators, members and indices.

use naga::Scalar;

use super::{Event, Operand, Phase, Trust, Walk, older_wgpu};
use crate::front::wgsl::restate::constant::{Lanes, Number, Value, operators};
use crate::front::wgsl::restate::symbols::SymbolKind;
use crate::front::wgsl::restate::types::Type;
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind};

/// What an operation makes of its operands.
pub(super) struct Outcome {
    pub ty: Type,
    /// `None` if an operand is not known, or the operation is invalid.
    pub value: Option<Value>,
    pub trust: Trust,
}

/// For an operation that naga folds rightly on operands that it can compute with.
pub(super) fn passed_on(operands: &[Operand]) -> Trust {
    if operands.iter().all(|it| it.trust == Trust::Full) { Trust::Full } else { Trust::None }
}

fn constant(lanes: Option<Lanes>) -> Operand {
    let ty = lanes.map(|it| it.ty()).unwrap_or_default();
    Operand { phase: Phase::Constant, value: lanes.map(Value::Lanes), ..Operand::of_type(ty) }
}

impl<'a> Walk<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) -> Operand {
        let first = expression.tokens.start;
        match &expression.kind {
            ExpressionKind::Literal => constant(Lanes::literal(self.tokens.text_of(first))),
            ExpressionKind::Name(template) => match self.symbols.resolve(first) {
                _ if !template.is_empty() => Operand::default(),
                Some(id) => self.symbols[id].operand.clone(),
                None => match self.tokens.text_of(first).parse() {
                    Ok(value) => constant(Lanes::single(Scalar::BOOL, Number::Bool(value))),
                    Err(_) => Operand::default(),
                },
            },
            ExpressionKind::Brackets(inner) => self.expression(inner),
            ExpressionKind::Call { callee, arguments } => self.call(expression, callee, arguments),
            ExpressionKind::Unary(operator, inner) => self.unary(expression, operator, inner),
            ExpressionKind::Binary(operator, sides) => self.binary(expression, operator, sides),
            ExpressionKind::Index(sides) => self.index(expression, sides),
            ExpressionKind::Member(base) => self.member(expression, base),
        }
    }

    /// The operand for an operation. If that is no constant, those of its parts that are constants
    /// end here, and are settled.
    pub(super) fn conclude(
        &mut self,
        expression: &Expression,
        parts: &[Expression],
        operands: &mut [Operand],
        outcome: Outcome,
    ) -> Operand {
        let Outcome { ty, value, trust } = outcome;
        self.show(Event::Operation {
            whole: expression,
            operands,
            ty: &ty,
            has_value: value.is_some(),
        });
        let phase = operands.iter().map(|it| it.phase).max().unwrap_or(Phase::Constant);
        if phase == Phase::Constant && value.is_some() {
            return Operand { ty, phase, value, trust, space: None };
        }
        for (part, operand) in parts.iter().zip(operands.iter_mut()) {
            self.settle(part, operand, &Type::Unknown);
        }
        if phase == Phase::Constant {
            return Operand { phase, ..Operand::of_type(ty) };
        }
        let is_scalar = |it: &Operand| matches!(it.ty, Type::Lanes(1, _));
        let is_plain = trust != Trust::None && operands.iter().all(is_scalar);
        if phase == Phase::Override && self.function.is_some() && !is_plain {
            self.hide_overrides(expression);
            return Operand::of_type(ty.concrete());
        }
        let value = value.and_then(|value| value.convert(&ty, &ty.concrete()));
        if value.is_none() && operands.iter().all(|it| it.value.is_some()) {
            self.hide_lets(expression.tokens.clone());
        }
        Operand { phase, value, ..Operand::of_type(ty.concrete()) }
    }

    fn unary(&mut self, whole: &Expression, operator: &str, inner: &'a Expression<'a>) -> Operand {
        let mut operands = [self.expression(inner)];
        let [operand] = &operands;
        match (operator, operand.space) {
            ("&", Some(space)) => {
                return Operand::of_type(Type::Pointer(space, operand.ty.clone().into()));
            }
            ("&", None) => self.note_misuse(inner),
            ("*", _) if matches!(operand.ty, Type::Pointer(..)) => {
                return dereferenced(operand.clone());
            }
            ("--", _) => self.double_minuses.push(whole.tokens.start),
            _ => {}
        }
        let value = operand.value.as_ref().and_then(|it| operators::unary(operator, it.lanes()?));
        let ty = if matches!(operator, "&" | "*") { Type::Unknown } else { operand.ty.clone() };
        let outcome = Outcome { ty, value: value.map(Value::Lanes), trust: passed_on(&operands) };
        self.conclude(whole, std::slice::from_ref(inner), &mut operands, outcome)
    }

    fn binary(
        &mut self,
        whole: &Expression,
        operator: &str,
        sides: &'a [Expression<'a>; 2],
    ) -> Operand {
        let mut operands = [self.expression(&sides[0]), self.expression(&sides[1])];
        let [left, right] = &operands;
        if operator == "--" {
            self.double_minuses.push(sides[0].tokens.end);
        }
        self.guard_right_side(operator, &left.ty, &sides[1], right);
        let outcome = if matches!(operator, "&&" | "||") {
            short_circuit(operator, &operands)
        } else {
            let ty = operators::binary_type(operator, &left.ty, &right.ty);
            let values = left.value.as_ref().zip(right.value.as_ref()).filter(|_| ty.is_some());
            let has_matrix = operands.iter().any(|it| matches!(it.ty, Type::Matrix { .. }));
            let is_folded = !has_matrix && older_wgpu::folds_operator(operator, &left.ty);
            Outcome {
                ty: ty.unwrap_or_default(),
                value: values.and_then(|(left, right)| operators::binary(operator, left, right)),
                trust: if is_folded { passed_on(&operands) } else { Trust::None },
            }
        };
        self.conclude(whole, sides, &mut operands, outcome)
    }

    /// Hides a divisor or a count of bits that is an error in a constant, but not in a `let`.
    pub(super) fn guard_right_side(
        &mut self,
        operator: &str,
        left: &Type,
        syntax: &Expression,
        right: &Operand,
    ) {
        let Some(lanes) = right.value.as_ref().and_then(Value::lanes) else { return };
        let bits = left.scalar().map_or(16, |scalar| i128::from(scalar.width.min(4)) * 8);
        let is_refused = |number: &Number| match operator {
            "/" | "%" => [Number::Integer(0), Number::Float(0.0)].contains(number),
            "<<" | ">>" => number.integer().is_some_and(|count| count >= bits),
            _ => false,
        };
        if right.phase == Phase::RunTime && lanes.numbers().iter().any(is_refused) {
            self.hide_lets(syntax.tokens.clone());
        }
    }

    fn index(&mut self, whole: &Expression, sides: &'a [Expression<'a>; 2]) -> Operand {
        let mut operands = [dereferenced(self.expression(&sides[0])), self.expression(&sides[1])];
        let [base, index] = &operands;
        let ((ty, length), space) = (base.ty.element(), base.space);
        let number = index.value.as_ref().and_then(|it| it.lanes()?.integer());
        let inside = number.filter(|it| (0..i128::from(length.unwrap_or(u32::MAX))).contains(it));
        if index.phase == Phase::RunTime && inside != number {
            self.hide_lets(sides[1].tokens.clone());
        }
        // In the initializer of an override or of a global variable, naga gives it a concrete type.
        let trust = if base.ty.is_abstract() && self.function.is_none() {
            Trust::None
        } else {
            passed_on(&operands)
        };
        let base = base.value.as_ref().filter(|_| length.is_some());
        let value = base.zip(inside).and_then(|(base, at)| base.part(at as usize, &ty));
        let outcome = Outcome { ty, value, trust };
        Operand { space, ..self.conclude(whole, sides, &mut operands, outcome) }
    }

    fn member(&mut self, whole: &Expression, base: &'a Expression<'a>) -> Operand {
        let mut operands = [dereferenced(self.expression(base))];
        let [Operand { ty, value, space, .. }] = &operands;
        let (name, space) = (self.tokens.text_of(whole.tokens.end - 1), *space);
        let part = |(at, ty): (usize, Type)| (value.as_ref().and_then(|it| it.part(at, &ty)), ty);
        let found = match *ty {
            Type::Lanes(count @ 2.., scalar) => swizzle(name, count).map(|lanes| {
                let value = value.as_ref().and_then(|it| it.lanes()?.pick(&lanes));
                (value.map(Value::Lanes), Type::Lanes(lanes.len(), scalar))
            }),
            Type::Struct(id) => match &self.symbols[id].kind {
                SymbolKind::Struct { members, positions, .. } => {
                    positions.get(name).map(|at| part((*at, members[*at].clone())))
                }
                _ => None,
            },
            Type::Split(splitter, count, scalar) => {
                let mut halves = Type::halves(splitter, count, scalar).into_iter().enumerate();
                halves.find(|(_, half)| half.0 == name).map(|(at, half)| part((at, half.1)))
            }
            _ => None,
        };
        let (value, ty) = found.unwrap_or_default();
        let outcome = Outcome { ty, value, trust: passed_on(&operands) };
        Operand {
            space,
            ..self.conclude(whole, std::slice::from_ref(base), &mut operands, outcome)
        }
    }

    /// Takes note that `place` is written to, or has its address taken.
    pub(super) fn note_misuse(&mut self, place: &Expression) {
        if let Some(id) = self.symbols.meaning(place.root_token())
            && let SymbolKind::Let(it) = &mut self.symbols[id].kind
        {
            it.is_misused = true;
        }
    }
}

/// A pointer stands for what it points to before `[` and `.`, as it does after `*`.
fn dereferenced(operand: Operand) -> Operand {
    match operand.ty {
        Type::Pointer(space, held) => {
            Operand { space: Some(space), ..Operand::of_type(Type::clone(&held)) }
        }
        _ => operand,
    }
}

/// The right side need have no value if the left one decides. In a function, naga evaluates it all
/// the same, and takes the result for no constant.
fn short_circuit(operator: &str, operands: &[Operand; 2]) -> Outcome {
    let [left, right] = operands;
    let decides = left.value.as_ref().and_then(|it| it.lanes()?.at(0).boolean());
    let are_booleans = left.ty == Type::BOOL && right.ty == Type::BOOL;
    let value = match decides.filter(|_| are_booleans).map(|it| it == (operator == "||")) {
        Some(true) => left.value.clone(),
        Some(false) => right.value.clone(),
        None => None,
    };
    let least = if right.value.is_some() { Trust::ToHold } else { Trust::None };
    Outcome { ty: Type::BOOL, value, trust: passed_on(operands).max(least) }
}

fn swizzle(name: &str, count: usize) -> Option<Vec<usize>> {
    let spelt_with = |letters: &str| name.chars().map(|it| letters[..count].find(it)).collect();
    let lanes: Option<Vec<_>> = spelt_with("xyzw");
    lanes.or_else(|| spelt_with("rgba")).filter(|lanes| lanes.len() <= 4)
}
