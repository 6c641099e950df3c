//! Declarations and statements.
//!
//! Only the shape is checked here: naga judges words, numbers and what may stand where.

use super::cursor::{Cursor, Parsed};
use super::path;
use super::tree::{
    Attribute, Block, Clause, Declaration, Field, Function, Global, GlobalKind, Statement,
    StatementKind, Tree,
};
use crate::front::wgsl::tokens::{Kind, Tokens};

const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

pub fn parse(tokens: Tokens) -> Parsed<Tree> {
    let mut cursor = Cursor { tokens, at: 0 };
    let mut globals = Vec::new();
    while cursor.kind().is_some() {
        cursor.global(&mut globals)?;
    }
    Ok(Tree { globals })
}

impl<'a> Cursor<'a> {
    fn global(&mut self, globals: &mut Vec<Global<'a>>) -> Parsed {
        let start = self.at;
        let attributes = self.attributes()?;
        let keyword = self.peek();
        self.at += 1;
        let kind = match keyword {
            ";" if attributes.is_empty() => return Ok(()),
            "{" if !attributes.is_empty() => return self.until_brace(|it| it.global(globals)),
            "import" => return path::imports(self, false).map(drop),
            "enable" | "requires" => return self.list(";", |it| it.name().map(drop)),
            "diagnostic" => return self.arguments().and_then(|_| self.expect(";")),
            "struct" => {
                GlobalKind::Struct { name: self.name_token()?, members: self.fields("{", "}")? }
            }
            "fn" => GlobalKind::Function(self.function()?),
            "const_assert" => GlobalKind::Assertion(self.terminated(Self::expression)?),
            "var" | "const" | "override" | "alias" => {
                GlobalKind::Declaration(self.terminated(Self::declaration)?)
            }
            _ => {
                self.at -= 1;
                return Err(self.unexpected("a declaration"));
            }
        };
        globals.push(Global { tokens: start..self.at, attributes, kind });
        Ok(())
    }

    fn terminated<T>(&mut self, part: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let part = part(self)?;
        self.expect(";").map(|()| part)
    }

    fn name_token(&mut self) -> Parsed<usize> {
        self.name().map(|_| self.at - 1)
    }

    fn attributes(&mut self) -> Parsed<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.eat_symbol(b'@') {
            let (start, name) = (self.at - 1, self.peek());
            if !self.eat_if(self.kind() == Some(Kind::Word)) {
                return Err(self.unexpected("an attribute"));
            }
            let has_arguments = self.peek() == "(" && name != "else";
            let arguments = if has_arguments { self.arguments()? } else { Vec::new() };
            attributes.push(Attribute { tokens: start..self.at, name, arguments });
        }
        Ok(attributes)
    }

    fn function(&mut self) -> Parsed<Function<'a>> {
        let name = self.name_token()?;
        let parameters = self.fields("(", ")")?;
        let (result_attributes, result) = match self.eat("->") {
            true => (self.attributes()?, Some(self.type_name()?)),
            false => (Vec::new(), None),
        };
        let open = self.tokens.skip_attributes(self.at);
        Ok(Function { name, parameters, result_attributes, result, open, body: self.block()? })
    }

    /// Members or parameters.
    fn fields(&mut self, open: &str, close: &str) -> Parsed<Vec<Field<'a>>> {
        self.expect(open)?;
        self.collect(close, |it| {
            let (attributes, name) = (it.attributes()?, it.name_token()?);
            it.expect(":")?;
            Ok(Field { attributes, name, ty: it.type_name()? })
        })
    }

    /// What follows `var`, `let` and their like.
    fn declaration(&mut self) -> Parsed<Declaration<'a>> {
        Ok(Declaration {
            keyword: self.at - 1,
            template: self.template()?,
            name: self.name_token()?,
            ty: self.eat(":").then(|| self.type_name()).transpose()?,
            value: self.eat("=").then(|| self.expression()).transpose()?,
        })
    }

    fn block(&mut self) -> Parsed<Block<'a>> {
        self.attributes()?;
        self.expect("{")?;
        let mut statements = Vec::new();
        self.until_brace(|it| {
            if !it.eat_symbol(b';') {
                statements.push(it.statement()?);
            }
            Ok(())
        })?;
        Ok(statements)
    }

    fn until_brace(&mut self, mut element: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        while !self.eat_symbol(b'}') {
            if self.kind().is_none() {
                return Err(self.unexpected("`}`"));
            }
            element(self)?;
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed<Statement<'a>> {
        self.attributes()?;
        let (start, keyword) = (self.at, self.peek());
        self.at += 1;
        let kind = match keyword {
            "{" => {
                self.at = start;
                StatementKind::Block(self.block()?)
            }
            "continuing" => StatementKind::Block(self.block()?),
            "loop" => StatementKind::Loop(self.block()?),
            "while" => StatementKind::For {
                start: None,
                condition: Some(self.expression()?),
                update: None,
                body: self.block()?,
            },
            "switch" => self.switch()?,
            "if" => self.if_chain()?,
            "for" => self.for_loop()?,
            "break" if self.eat("if") => StatementKind::BreakIf(self.terminated(Self::expression)?),
            "return" if self.eat(";") => StatementKind::Return(None),
            "return" => StatementKind::Return(Some(self.terminated(Self::expression)?)),
            "break" => self.expect(";").map(|()| StatementKind::Break)?,
            "continue" => self.expect(";").map(|()| StatementKind::Continue)?,
            "discard" => self.expect(";").map(|()| StatementKind::Discard)?,
            "const_assert" => StatementKind::Assertion(self.terminated(Self::expression)?),
            _ => {
                self.at = start;
                self.terminated(Self::simple_statement)?
            }
        };
        Ok(Statement { tokens: start..self.at, kind })
    }

    /// A declaration, an assignment or a call.
    fn simple_statement(&mut self) -> Parsed<StatementKind<'a>> {
        if self.eat_any(&["let", "var", "const"]) {
            return self.declaration().map(StatementKind::Declaration);
        }
        let target = self.operand()?;
        let operator = self.peek();
        if self.eat_any(ASSIGNMENTS) {
            Ok(StatementKind::Assignment { target, operator, value: Some(self.expression()?) })
        } else if self.eat_any(&["++", "--"]) {
            Ok(StatementKind::Assignment { target, operator, value: None })
        } else if self.tokens.is(self.at - 1, b')') {
            Ok(StatementKind::Call(target))
        } else {
            Err(self.unexpected("`=`"))
        }
    }

    fn if_chain(&mut self) -> Parsed<StatementKind<'a>> {
        let mut arms = Vec::new();
        let otherwise = loop {
            arms.push((self.expression()?, self.block()?));
            if !self.eat("else") {
                break Vec::new();
            }
            if !self.eat("if") {
                break self.block()?;
            }
        };
        Ok(StatementKind::If { arms, otherwise })
    }

    fn for_loop(&mut self) -> Parsed<StatementKind<'a>> {
        let simple = |it: &mut Self| {
            let (start, kind) = (it.at, it.simple_statement()?);
            Ok(Box::new(Statement { tokens: start..it.at, kind }))
        };
        self.expect("(")?;
        Ok(StatementKind::For {
            start: self.part_of_for(";", simple)?,
            condition: self.part_of_for(";", Self::expression)?,
            update: self.part_of_for(")", simple)?,
            body: self.block()?,
        })
    }

    fn part_of_for<T>(&mut self, end: &str, part: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        let part = (self.peek() != end).then(|| self.attributes().and_then(|_| part(self)));
        let part = part.transpose()?;
        self.expect(end).map(|()| part)
    }

    fn switch(&mut self) -> Parsed<StatementKind<'a>> {
        let selector = self.expression()?;
        self.attributes()?;
        self.expect("{")?;
        let mut clauses = Vec::new();
        self.until_brace(|it| it.clause().map(|clause| clauses.push(clause)))?;
        Ok(StatementKind::Switch { selector, clauses })
    }

    fn clause(&mut self) -> Parsed<Clause<'a>> {
        self.attributes()?;
        let mut values = Vec::new();
        if !self.eat("default") {
            self.expect("case")?;
            loop {
                if !self.eat("default") {
                    values.push(self.expression()?);
                }
                if !self.eat(",") || matches!(self.peek(), ":" | "{" | "@") {
                    break;
                }
            }
        }
        self.eat(":");
        Ok(Clause { values, body: self.block()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::front::wgsl::tokens::scan;

    const EVERY_FORM: &str = "
        import package::a::{b, c::d as e}; @if(X) import super::super::f; import g::h;
        enable f16, clip_distances; requires pointer_composite_access; diagnostic(off, a.b);
        alias A = array<vec3<f32>, 4>; const_assert 1 < 2; override O: f32 = 1.0;
        @group(0) @binding(g::N) var<storage, read> v: array<S>;
        struct S { @if(X) @size(16) a: f32, @else b: package::a::T, }
        @compute @workgroup_size(1, 2) fn f(@location(0) a: u32, b: u32) -> @location(0) f32 {
            let x = -v[a].b.c + *(&y); var z: i32; const w = f(1, vec2<f32>(2));
            @if(X) z = 1; @elif(!Y) z += 2; @else z++;
            _ = x; (*p).a <<= 2; g::call(); ;
            if !x { discard; } else if y { return; } else { return 1; }
            switch z { case 1, 2: {} @if(X) case 3 {} default {} }
            for (var i = 0; i != 2; i--) { continue; }
            while x { break; }
            loop { { const_assert x; } continuing { break if x; } }
        }";

    /// Each token is left out, and written twice, in turn. What naga would refuse may pass here,
    /// but not a missing mark at which linking cuts.
    #[test]
    fn it_agrees_with_the_wesl_crate() {
        let words: Vec<_> = scan(EVERY_FORM).iter().map(|it| &EVERY_FORM[it.span()]).collect();
        let edits = (0..words.len()).flat_map(|at| [(at, at + 1), (at + 1, at)]);
        for (end, start) in edits.chain([(0, 0)]) {
            let text = [&words[..end], &words[start..]].concat().join(" ");
            let ours = parse(Tokens { text: &text, list: &scan(&text) }).is_ok();
            let theirs = text.parse::<wesl::syntax::TranslationUnit>().is_ok();
            let is_mark_lost = end < start && ";,(){}[]".contains(words[end]);
            assert!(ours == theirs || ours && !is_mark_lost, "token {end} of {text}");
            assert!(theirs || end != start);
        }
    }
}
