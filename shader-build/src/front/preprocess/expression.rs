//! Integer expressions, as in `#if` and the length of an array.

use super::token::Token;

const MAX_NESTING: usize = 64;

/// Binary operators, loosest first.
pub const OPERATORS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// `None` where it is malformed, or hangs on a name for which `lookup` has no value.
pub fn evaluate(tokens: &[Token], lookup: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut parser = Parser { tokens, lookup, depth: 0, is_malformed: false };
    let value = parser.choice();
    value.filter(|_| parser.tokens.is_empty() && !parser.is_malformed)
}

struct Parser<'a> {
    tokens: &'a [Token],
    lookup: &'a dyn Fn(&str) -> Option<i64>,
    depth: usize,
    is_malformed: bool,
}

impl Parser<'_> {
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.tokens.first().is_some_and(|token| token.is(text));
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<i64>) -> Option<i64> {
        if self.depth == MAX_NESTING {
            (self.tokens, self.is_malformed) = (&[], true);
            return None;
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    fn choice(&mut self) -> Option<i64> {
        let condition = self.binary(0);
        if !self.eat("?") {
            return condition;
        }
        let accepted = self.nested(Self::choice);
        self.is_malformed |= !self.eat(":");
        let rejected = self.nested(Self::choice);
        if condition? != 0 { accepted } else { rejected }
    }

    fn binary(&mut self, loosest: usize) -> Option<i64> {
        let mut left = self.unary();
        while let [operator, rest @ ..] = self.tokens
            && let Some(level) = OPERATORS.iter().position(|set| set.contains(&&*operator.text))
            && level >= loosest
        {
            self.tokens = rest;
            left = apply(&operator.text, left, self.binary(level + 1));
        }
        left
    }

    fn unary(&mut self) -> Option<i64> {
        let Some(token) = self.tokens.split_off_first() else {
            self.is_malformed = true;
            return None;
        };
        match &*token.text {
            "(" => {
                let value = self.nested(Self::choice);
                self.is_malformed |= !self.eat(")");
                value
            }
            "!" => self.nested(Self::unary).map(|value| i64::from(value == 0)),
            "~" => self.nested(Self::unary).map(|value| !value),
            "-" => self.nested(Self::unary)?.checked_neg(),
            "+" => self.nested(Self::unary),
            name if token.is_name() => (self.lookup)(name),
            number => {
                let digits = number.trim_end_matches(['u', 'U', 'l', 'L']);
                match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
                    Some(digits) => i64::from_str_radix(digits, 16).ok(),
                    None if digits.starts_with('0') => i64::from_str_radix(digits, 8).ok(),
                    None => digits.parse().ok(),
                }
            }
        }
    }
}

fn apply(operator: &str, left: Option<i64>, right: Option<i64>) -> Option<i64> {
    let either = |wanted: bool| [left, right].into_iter().flatten().any(|v| (v != 0) == wanted);
    match operator {
        "||" if either(true) => return Some(1),
        "&&" if either(false) => return Some(0),
        _ => {}
    }
    let (left, right) = (left?, right?);
    match operator {
        "||" => Some(0),
        "&&" => Some(1),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&" => Some(left & right),
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    }
}

#[cfg(test)]
mod tests {
    use super::super::token::tokens;
    use super::*;

    #[test]
    fn what_is_unknown_spreads_only_where_it_matters() {
        for (text, wanted) in [
            ("1 + 2 * 3 - 4 - 1", Some(2)),
            ("(0x10 >> 2 == 4u) + 010", Some(9)),
            ("!N ? 1 : -N", Some(-5)),
            ("open && 0", Some(0)),
            ("open || N", Some(1)),
            ("open && 1", None),
            ("1 / 0", None),
            ("0 && (1", None),
            ("", None),
        ] {
            let tokens: Vec<_> = tokens(text, 0).collect();
            assert_eq!(evaluate(&tokens, &|name| (name == "N").then_some(5)), wanted, "{text}");
        }
    }
}
