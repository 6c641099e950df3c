//! The syntax of a whole file, with the parts that naga never sees.
//!
//! Linking cuts a file at its `;` and its brackets, so a slip in code that is left out could take
//! good code with it. Only the shape is checked here: naga judges words, numbers and precedence.

use super::cursor::{Cursor, Parsed};
use super::path;
use crate::front::wgsl::tokens::{Kind, Tokens};

/// `--` and `&&` are one token each, but can also be two operators.
const PREFIXES: &[&str] = &["-", "!", "~", "*", "&", "--", "&&"];
const INFIXES: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&&",
    "||", "--",
];
const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

pub fn check(tokens: Tokens) -> Parsed {
    let mut cursor = Cursor { tokens, at: 0 };
    while cursor.kind().is_some() {
        cursor.global()?;
    }
    Ok(())
}

impl Cursor<'_> {
    fn global(&mut self) -> Parsed {
        let start = self.at;
        self.attributes()?;
        let (keyword, has_attributes) = (self.peek(), self.at > start);
        self.at += 1;
        match keyword {
            ";" if !has_attributes => return Ok(()),
            "{" if has_attributes => return self.until_brace(Self::global),
            "import" => return path::imports(self, false).map(drop),
            "enable" | "requires" => return self.list(";", |it| it.name().map(drop)),
            "struct" => return self.name().and_then(|_| self.fields("{", "}")),
            "fn" => return self.function(),
            "diagnostic" => self.arguments()?,
            "const_assert" => self.expression()?,
            "var" | "const" | "override" | "alias" => self.declaration()?,
            _ => {
                self.at -= 1;
                return Err(self.unexpected("a declaration"));
            }
        }
        self.expect(";")
    }

    fn attributes(&mut self) -> Parsed {
        while self.eat("@") {
            let is_bare = self.peek() == "else";
            if !self.eat_if(self.kind() == Some(Kind::Word)) {
                return Err(self.unexpected("an attribute"));
            }
            if self.peek() == "(" && !is_bare {
                self.arguments()?;
            }
        }
        Ok(())
    }

    fn function(&mut self) -> Parsed {
        self.name()?;
        self.fields("(", ")")?;
        if self.eat("->") {
            self.attributes()?;
            self.type_name()?;
        }
        self.block(Self::statement)
    }

    /// Members or parameters.
    fn fields(&mut self, open: &str, close: &str) -> Parsed {
        self.expect(open)?;
        self.list(close, |it| {
            it.attributes()?;
            it.name()?;
            it.expect(":")?;
            it.type_name()
        })
    }

    /// What follows `var`, `let` and their like.
    fn declaration(&mut self) -> Parsed {
        self.template()?;
        self.name()?;
        if self.eat(":") {
            self.type_name()?;
        }
        if self.eat("=") { self.expression() } else { Ok(()) }
    }

    fn block(&mut self, element: fn(&mut Self) -> Parsed) -> Parsed {
        self.attributes()?;
        self.expect("{")?;
        self.until_brace(element)
    }

    fn until_brace(&mut self, element: fn(&mut Self) -> Parsed) -> Parsed {
        while !self.eat("}") {
            if self.kind().is_none() {
                return Err(self.unexpected("`}`"));
            }
            element(self)?;
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed {
        if self.eat(";") {
            return Ok(());
        }
        self.attributes()?;
        let keyword = self.peek();
        self.at += 1;
        match keyword {
            "{" => return self.until_brace(Self::statement),
            "loop" | "continuing" => return self.block(Self::statement),
            "while" => return self.expression().and_then(|()| self.block(Self::statement)),
            "switch" => return self.expression().and_then(|()| self.block(Self::clause)),
            "if" => return self.if_chain(),
            "for" => return self.for_loop(),
            "break" if self.eat("if") => self.expression()?,
            "return" if self.peek() != ";" => self.expression()?,
            "break" | "return" | "continue" | "discard" => {}
            "const_assert" => self.expression()?,
            _ => {
                self.at -= 1;
                self.simple_statement()?;
            }
        }
        self.expect(";")
    }

    /// A declaration, an assignment or a call.
    fn simple_statement(&mut self) -> Parsed {
        if self.eat_any(&["let", "var", "const"]) {
            return self.declaration();
        }
        self.operand()?;
        if self.eat_any(ASSIGNMENTS) {
            return self.expression();
        }
        let is_whole = self.eat_any(&["++", "--"]) || self.tokens.is(self.at - 1, b')');
        if is_whole { Ok(()) } else { Err(self.unexpected("`=`")) }
    }

    fn if_chain(&mut self) -> Parsed {
        loop {
            self.expression()?;
            self.block(Self::statement)?;
            if !self.eat("else") {
                return Ok(());
            }
            if !self.eat("if") {
                return self.block(Self::statement);
            }
        }
    }

    fn for_loop(&mut self) -> Parsed {
        self.expect("(")?;
        let (simple, condition): (fn(&mut Self) -> Parsed, _) =
            (Self::simple_statement, Self::expression);
        for (part, end) in [(simple, ";"), (condition, ";"), (simple, ")")] {
            if self.peek() != end {
                self.attributes()?;
                part(self)?;
            }
            self.expect(end)?;
        }
        self.block(Self::statement)
    }

    fn clause(&mut self) -> Parsed {
        self.attributes()?;
        if !self.eat("default") {
            self.expect("case")?;
            loop {
                if !self.eat("default") {
                    self.expression()?;
                }
                if !self.eat(",") || matches!(self.peek(), ":" | "{" | "@") {
                    break;
                }
            }
        }
        self.eat(":");
        self.block(Self::statement)
    }

    fn expression(&mut self) -> Parsed {
        self.operand()?;
        while self.kind() != Some(Kind::TemplateClose) && self.eat_any(INFIXES) {
            self.operand()?;
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed {
        while self.eat_any(PREFIXES) {}
        if self.eat("(") {
            self.expression()?;
            self.expect(")")?;
        } else if self.is_at_name() {
            self.type_name()?;
            if self.peek() == "(" {
                self.arguments()?;
            }
        } else if !self.eat_if(self.kind() == Some(Kind::Literal)) {
            return Err(self.unexpected("an expression"));
        }
        loop {
            if self.eat(".") {
                self.name()?;
            } else if self.eat("[") {
                self.expression()?;
                self.expect("]")?;
            } else {
                return Ok(());
            }
        }
    }

    /// A name or a path, with its template.
    fn type_name(&mut self) -> Parsed {
        self.name()?;
        while self.eat("::") {
            self.name()?;
        }
        self.template()
    }

    fn template(&mut self) -> Parsed {
        let is_open = self.eat_if(self.kind() == Some(Kind::TemplateOpen));
        if is_open { self.list(">", Self::expression) } else { Ok(()) }
    }

    fn arguments(&mut self) -> Parsed {
        self.expect("(")?;
        self.list(")", Self::expression)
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
            let ours = check(Tokens { text: &text, list: &scan(&text) }).is_ok();
            let theirs = text.parse::<wesl::syntax::TranslationUnit>().is_ok();
            let is_mark_lost = end < start && ";,(){}[]".contains(words[end]);
            assert!(ours == theirs || ours && !is_mark_lost, "token {end} of {text}");
            assert!(theirs || end != start);
        }
    }
}
