//! Expressions, with C's precedence. WGSL forbids the mixtures in which its own would differ.

use super::cursor::{Cursor, Parsed};
use super::tree::{Expression, ExpressionKind};
use crate::front::wgsl::tokens::Kind;

/// `--` is one token, but can also be two operators.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" | "--" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

impl<'a> Cursor<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Expression<'a>> {
        self.binds_tighter_than(0)
    }

    fn binds_tighter_than(&mut self, outer: u8) -> Parsed<Expression<'a>> {
        let mut left = self.operand()?;
        loop {
            let may_be_infix = match self.kind() {
                Some(Kind::Symbol(symbol)) => !matches!(symbol, b',' | b')' | b';'),
                kind => kind == Some(Kind::Operator),
            };
            let own = may_be_infix.then(|| precedence(self.peek())).flatten();
            let Some(own) = own.filter(|own| *own > outer) else { return Ok(left) };
            let (start, operator) = (left.tokens.start, self.peek());
            self.at += 1;
            let operands = Box::new([left, self.binds_tighter_than(own)?]);
            left = self.since(start, ExpressionKind::Binary(operator, operands));
        }
    }

    pub(super) fn operand(&mut self) -> Parsed<Expression<'a>> {
        let start = self.at;
        let mut operand = match self.kind() {
            Some(Kind::Word) if self.is_at_name() => self.name_or_call()?,
            Some(Kind::Literal) => {
                self.at += 1;
                self.since(start, ExpressionKind::Literal)
            }
            Some(Kind::Symbol(b'(')) => {
                self.at += 1;
                let inner = Box::new(self.expression()?);
                self.expect(")")?;
                self.since(start, ExpressionKind::Brackets(inner))
            }
            _ if self.eat_any(&["-", "!", "~", "*", "&", "--", "&&"]) => {
                let inner = Box::new(self.operand()?);
                return Ok(
                    self.since(start, ExpressionKind::Unary(self.tokens.text_of(start), inner))
                );
            }
            _ => return Err(self.unexpected("an expression")),
        };
        loop {
            let kind = if self.eat_symbol(b'.') {
                self.name()?;
                ExpressionKind::Member(Box::new(operand))
            } else if self.eat_symbol(b'[') {
                let index = self.expression()?;
                self.expect("]")?;
                ExpressionKind::Index(Box::new([operand, index]))
            } else {
                return Ok(operand);
            };
            operand = self.since(start, kind);
        }
    }

    fn name_or_call(&mut self) -> Parsed<Expression<'a>> {
        let name = self.type_name()?;
        if !self.tokens.is(self.at, b'(') {
            return Ok(name);
        }
        let (start, arguments) = (name.tokens.start, self.arguments()?);
        Ok(self.since(start, ExpressionKind::Call { callee: Box::new(name), arguments }))
    }

    /// A name or a path, with its template.
    pub(super) fn type_name(&mut self) -> Parsed<Expression<'a>> {
        let start = self.at;
        self.name()?;
        while self.kind() == Some(Kind::Operator) && self.eat("::") {
            self.name()?;
        }
        let template = self.template()?;
        Ok(self.since(start, ExpressionKind::Name(template)))
    }

    pub(super) fn template(&mut self) -> Parsed<Vec<Expression<'a>>> {
        let is_open = self.eat_if(self.kind() == Some(Kind::TemplateOpen));
        if is_open { self.collect(">", Self::expression) } else { Ok(Vec::new()) }
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expression<'a>>> {
        self.expect("(")?;
        self.collect(")", Self::expression)
    }

    fn since(&self, start: usize, kind: ExpressionKind<'a>) -> Expression<'a> {
        Expression { tokens: start..self.at, kind }
    }
}
