//! What stands in the parentheses of an `@if` or an `@elif`.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::front::wgsl::syntax::Fault;
use crate::front::wgsl::syntax::cursor::{Cursor, Parsed};
use crate::model::condition::Condition as Variants;

/// The most alternatives that a condition on run-time axes may have, when it is multiplied out.
const MAX_PATTERNS: usize = 4096;

/// The variants in which a flag is on, or in which it is off.
pub type FlagIs<'a> = &'a dyn Fn(&str, bool) -> Variants;

/// None if that has too many alternatives.
pub fn both(a: &Variants, b: &Variants) -> Option<Variants> {
    (a.0.len() * b.0.len() <= MAX_PATTERNS).then(|| a.and(b))
}

/// The names that conditions ask for, each with the bytes of its first use.
pub type Flags = BTreeMap<String, Range<usize>>;

pub enum Condition {
    Always(bool),
    Flag(String),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Condition {
    /// Reads one in its parentheses.
    pub fn parse(cursor: &mut Cursor, flags: &mut Flags) -> Parsed<Self> {
        cursor.expect("(")?;
        let mut operands = vec![Self::operand(cursor, flags)?];
        let operator = if cursor.peek() == "||" { "||" } else { "&&" };
        while cursor.eat(operator) {
            operands.push(Self::operand(cursor, flags)?);
        }
        if matches!(cursor.peek(), "&&" | "||") {
            return Err(Fault::new(cursor.bytes(), "mixing `&&` and `||` needs parentheses"));
        }
        cursor.eat(",");
        if !cursor.eat(")") {
            return Err(not_allowed(cursor));
        }
        Ok(if operator == "||" { Self::Any(operands) } else { Self::All(operands) })
    }

    fn operand(cursor: &mut Cursor, flags: &mut Flags) -> Parsed<Self> {
        if cursor.eat("!") {
            return Ok(Self::Not(Box::new(Self::operand(cursor, flags)?)));
        }
        if cursor.peek() == "(" {
            return Self::parse(cursor, flags);
        }
        let bytes = cursor.bytes();
        Ok(match cursor.name().map_err(|_| not_allowed(cursor))? {
            "true" => Self::Always(true),
            "false" => Self::Always(false),
            name => {
                flags.entry(name.to_owned()).or_insert(bytes);
                Self::Flag(name.to_owned())
            }
        })
    }

    /// The variants in which it comes out as `wanted`, unless they are too many to list.
    pub fn variants(&self, wanted: bool, flag_is: FlagIs) -> Option<Variants> {
        let (always, never) = (Variants::always(), Variants::default());
        match self {
            Self::Always(value) => Some(if *value == wanted { always } else { never }),
            Self::Flag(name) => Some(flag_is(name, wanted)),
            Self::Not(inner) => inner.variants(!wanted, flag_is),
            Self::All(operands) | Self::Any(operands) => {
                let mut each = operands.iter().map(|it| it.variants(wanted, flag_is));
                match matches!(self, Self::All(_)) == wanted {
                    true => each.try_fold(always, |all, it| both(&all, &it?)),
                    false => each.try_fold(never, |any, it| Some(any.or(&it?))),
                }
            }
        }
    }

    pub fn holds(&self, is_on: &dyn Fn(&str) -> bool) -> bool {
        match self {
            Self::Always(value) => *value,
            Self::Flag(name) => is_on(name),
            Self::Not(inner) => !inner.holds(is_on),
            Self::All(operands) => operands.iter().all(|it| it.holds(is_on)),
            Self::Any(operands) => operands.iter().any(|it| it.holds(is_on)),
        }
    }
}

fn not_allowed(cursor: &Cursor) -> Fault {
    Fault::new(cursor.bytes(), "a condition holds only names, `!`, `&&`, `||` and parentheses")
}
