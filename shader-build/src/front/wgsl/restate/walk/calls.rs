//! Calls of constructors, of built-in functions and of the shader's own.

use naga::{Scalar, ScalarKind};

use super::expressions::{Outcome, passed_on};
use super::{Call, Event, Operand, Phase, Trust, Walk, older_wgpu};
use crate::front::wgsl::restate::constant::{Value, bits, builtins};
use crate::front::wgsl::restate::construct;
use crate::front::wgsl::restate::edits::Snippet;
use crate::front::wgsl::restate::readings::Rewrite;
use crate::front::wgsl::restate::symbols::{SymbolId, SymbolKind};
use crate::front::wgsl::restate::types::{self, Type};
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind};

/// The common built-in functions that naga folds rightly, whose calls can stay as they were written.
const FOLDED_BY_NAGA: &[&str] = &[
    "abs",
    "atan",
    "ceil",
    "clamp",
    "cos",
    "degrees",
    "dot",
    "exp",
    "exp2",
    "floor",
    "fract",
    "length",
    "log",
    "log2",
    "max",
    "min",
    "normalize",
    "pow",
    "radians",
    "sin",
    "sqrt",
    "tan",
];

fn known(operands: &[Operand]) -> Option<Vec<(&Type, &Value)>> {
    operands.iter().map(|it| Some((&it.ty, it.value.as_ref()?))).collect()
}

fn is_vector(ty: &Type) -> bool {
    matches!(ty, Type::Lanes(2.., _))
}

impl<'a> Walk<'a> {
    pub(super) fn call(
        &mut self,
        whole: &'a Expression<'a>,
        callee: &'a Expression<'a>,
        arguments: &'a [Expression<'a>],
    ) -> Operand {
        let (name, id) =
            (self.tokens.text_of(callee.tokens.start), self.symbols.resolve(callee.tokens.start));
        if let Some(id) = id.filter(|id| matches!(self.symbols[*id].kind, SymbolKind::Function(_)))
        {
            return self.own_function(whole, id, arguments);
        }
        let mut operands: Vec<_> = arguments.iter().map(|it| self.expression(it)).collect();
        let template = match &callee.kind {
            ExpressionKind::Name(template) => &template[..],
            _ => &[],
        };
        if let (None, "bitcast", [ty], [operand]) = (id, name, template, &operands[..]) {
            let ty = self.type_name(ty);
            let value = operand.value.as_ref().and_then(|it| bits::bitcast(&it.lanes()?, &ty));
            let outcome = Outcome { ty, value: value.map(Value::Lanes), trust: Trust::None };
            return self.conclude(whole, arguments, &mut operands, outcome);
        }
        let is_bare = id.is_none() && template.is_empty();
        let ty = match self.type_name(callee) {
            Type::Unknown if is_bare => {
                construct::inferred_type(name, operands.iter().map(|it| &it.ty))
            }
            Type::Unknown | Type::Opaque(..) => None,
            ty => Some(ty),
        };
        match ty {
            Some(ty) => self.constructor(whole, ty, arguments, &mut operands),
            None => self.builtin(whole, if is_bare { name } else { "" }, arguments, &mut operands),
        }
    }

    fn own_function(
        &mut self,
        syntax: &'a Expression<'a>,
        callee: SymbolId,
        arguments: &'a [Expression<'a>],
    ) -> Operand {
        let SymbolKind::Function(signature) = &self.symbols[callee].kind else {
            return Operand::default();
        };
        let (parameters, result) = (signature.parameters.clone(), signature.result.clone());
        let wanted = parameters.iter().chain(std::iter::repeat(&Type::Unknown));
        let arguments: Vec<_> =
            arguments.iter().zip(wanted).map(|(it, ty)| (it, self.whole(it, ty).ty)).collect();
        if let Some(caller) = self.function
            && parameters.iter().any(|it| matches!(it, Type::Pointer(..) | Type::Opaque(..)))
        {
            // The copy that is called depends on where a `let` leads.
            for root in arguments.iter().map(|(it, _)| it.root_token()) {
                if self.symbols.meaning(root).is_some_and(|id| self.symbols[id].is_place_let()) {
                    let (at, tokens) = (syntax.tokens.start, root..root + 1);
                    self.rewrites.push(Rewrite { at, tokens, opens_structs: false });
                }
            }
            self.calls.push(Call { caller, callee, syntax, arguments });
        }
        Operand::of_type(result)
    }

    fn constructor(
        &mut self,
        whole: &Expression,
        ty: Type,
        arguments: &[Expression],
        operands: &mut [Operand],
    ) -> Operand {
        let value = known(operands).and_then(|it| construct::construct(&ty, &it, &self.symbols));
        let phase = operands.iter().map(|it| it.phase).max().unwrap_or(Phase::Constant);
        if let Type::Array(element, _) = &ty {
            // naga cannot convert an abstract array to the type of the arrays beside it.
            let unlike = operands
                .iter_mut()
                .filter(|it| matches!(it.ty, Type::Array(..)) && it.ty != **element);
            unlike.for_each(|it| it.trust = Trust::None);
        }
        if phase != Phase::Constant {
            let element =
                if matches!(ty, Type::Array(..)) { ty.element().0 } else { Type::Unknown };
            arguments
                .iter()
                .zip(operands.iter_mut())
                .for_each(|(it, operand)| self.settle(it, operand, &element));
        }
        let joins_vectors =
            is_vector(&ty) && operands.len() > 1 && operands.iter().any(|it| is_vector(&it.ty));
        let trust = match (&ty, &*operands) {
            (_, []) if ty.is_abstract() => Trust::None,
            (_, []) => Trust::ToHold,
            (Type::Array(..) | Type::Struct(_), all) => {
                all.iter().map(|it| it.trust).fold(Trust::Full, Trust::max)
            }
            (Type::Matrix { .. }, [_]) => Trust::None,
            _ if joins_vectors => passed_on(operands).max(Trust::ToHold),
            _ => passed_on(operands),
        };
        if phase == Phase::Constant {
            return self.conclude(whole, arguments, operands, Outcome { ty, value, trust });
        }
        if phase == Phase::Override && joins_vectors && self.function.is_none() {
            self.spell_out_lanes(arguments, operands);
        }
        // naga's writers make one constant of a constructor whose parts are `let`s of constants.
        let is_unsafe = is_vector(&ty) && (trust == Trust::None || self.has_overrides);
        let value = value.filter(|_| !is_unsafe);
        let result = self.conclude(whole, &[], operands, Outcome { ty, value, trust });
        let trust = if result.value.is_some() { trust.min(Trust::ToHold) } else { Trust::Full };
        Operand { trust, ..result }
    }

    /// naga takes only a `u32` where a subgroup function names a lane.
    fn make_unsigned(&mut self, lane: &Expression) {
        let cast = Snippet::new("u32(").keep(lane.tokens.clone()).text(")");
        self.edits.replace(lane.tokens.clone(), cast);
    }

    /// The function to call for `frexp`. For `f16`, naga's own gives an `i16` as the exponent.
    pub(super) fn frexp_for(&mut self, argument: &Type) -> String {
        let &Type::Lanes(count, Scalar::F16) = argument else { return "frexp".to_owned() };
        let declare = || {
            let [function, result] =
                ["frexp", "FrexpResult"].map(|it| self.edits.new_name(self.tokens, it));
            let [half, float, integer] = ["f16", "f32", "i32"]
                .map(|it| if count > 1 { format!("vec{count}<{it}>") } else { it.to_owned() });
            self.edits.append(Snippet::new(format!(
                "struct {result} {{ fract: {half}, exp: {integer} }}
                 fn {function}(value: {half}) -> {result} {{
                     let wide = frexp({float}(value));
                     return {result}({half}(wide.fract), wide.exp);
                 }}"
            )));
            function
        };
        self.half_frexps.entry(count).or_insert_with(declare).clone()
    }

    fn builtin(
        &mut self,
        whole: &'a Expression<'a>,
        name: &str,
        arguments: &[Expression],
        operands: &mut [Operand],
    ) -> Operand {
        let ty = builtins::result_type(name, &operands.iter().map(|it| &it.ty).collect::<Vec<_>>());
        if let Some(result) = builtins::call(name, &known(operands).unwrap_or_default()) {
            let is_folded = FOLDED_BY_NAGA.contains(&name)
                && older_wgpu::folds_builtin(name, operands.first().map(|it| &it.ty));
            let trust = if is_folded { passed_on(operands) } else { Trust::None };
            let (ty, value) =
                result.map_or((ty.unwrap_or_default(), None), |(ty, value)| (ty, Some(value)));
            let result = self.conclude(whole, arguments, operands, Outcome { ty, value, trust });
            if let ("frexp", [Operand { ty: ty @ Type::Lanes(_, Scalar::F16), .. }]) =
                (name, &*operands)
                && result.phase != Phase::Constant
            {
                let (at, name) = (whole.tokens.start, self.frexp_for(ty));
                self.edits.replace(at..at + 1, Snippet::new(name));
            }
            if let ("mix", Phase::Override, None) = (name, result.phase, self.function)
                && matches!(result.ty, Type::Lanes(1, scalar) if scalar.kind == ScalarKind::Float)
                && let Ok(arguments) = arguments.try_into()
            {
                self.spell_out_mix(whole, arguments);
            }
            return result;
        }
        self.show(Event::Operation { whole, operands, ty: &Type::Unknown, has_value: false });
        for (argument, operand) in arguments.iter().zip(operands.iter_mut()) {
            self.settle(argument, operand, &Type::Unknown);
        }
        match (name, arguments) {
            (_, [_, ..]) if name.starts_with("atomic") => {
                if let Type::Pointer(_, held) = &operands[0].ty
                    && let Type::Opaque(_, template) = &**held
                    && let ([Type::Lanes(1, scalar)], Some(function)) =
                        (&template[..], self.function)
                {
                    self.atomics.push((function, whole, *scalar));
                }
            }
            // naga lacks it. The elected lane is the first of those that are active.
            ("subgroupElect", []) => {
                self.edits.replace(
                    whole.tokens.clone(),
                    Snippet::new("(subgroupExclusiveAdd(1u) == 0u)"),
                );
                return Operand::of_type(Type::BOOL);
            }
            ("subgroupShuffleXor" | "subgroupShuffleUp" | "subgroupShuffleDown", [_, lanes])
                if operands[1].ty.is_abstract() =>
            {
                self.make_unsigned(lanes);
            }
            ("subgroupBroadcast" | "subgroupShuffle" | "quadBroadcast", [_, lane]) => {
                let may_be_signed = match operands[1].ty {
                    Type::Lanes(1, scalar) => types::is_integer(scalar) && scalar != Scalar::U32,
                    ref other => *other == Type::Unknown,
                };
                if may_be_signed {
                    self.make_unsigned(lane);
                }
            }
            _ => {}
        }
        Operand::of_type(ty.unwrap_or_default())
    }
}
