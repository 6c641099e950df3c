//! Blocks, and the statements that hold no others.

use super::Generator;
use super::declarations::{Home, is_small};
use super::floats::{Range, TAME, Value};
use super::places::{Kind, Path, Place, Space, Variable};
use super::types::{Scalar, Type};
use crate::generate::draft::lines;

impl Generator<'_> {
    /// Up to `most` statements in a scope of their own, with up to `depth` levels inside them.
    pub fn block(&mut self, most: u32, depth: u32) -> String {
        let scope = self.variables.len();
        let mut text = self.shadow();
        let count = self.random.u32(1..=most);
        text += &self.statements(count, depth);
        text + &self.close_scope(scope)
    }

    pub fn statements(&mut self, count: u32, depth: u32) -> String {
        (0..count).map(|_| lines(&self.statement(depth))).collect()
    }

    /// Checks what the variables from `scope` onwards hold, and forgets them.
    pub fn close_scope(&mut self, scope: usize) -> String {
        let mut closed = self.variables.split_off(scope);
        closed.retain(|it| matches!(it.kind, Kind::Memory { .. }) && it.ty.is_constructible());
        closed.iter().map(|it| lines(&self.check(&it.name, &it.ty))).collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let chosen = match self.random.u8(..20) {
            0..6 if depth > 0 => Some(self.control_flow(depth - 1)),
            0..3 => self.jump(),
            6..9 => {
                let name = self.name("v");
                Some(self.declaration(name))
            }
            9 | 10 => self.assignment(),
            11 | 12 => self.compound_assignment(),
            13 => self.call_statement(),
            14 => self.atomic_statement(),
            _ => None,
        };
        chosen.unwrap_or_else(|| {
            let ty = match self.one_in(5) {
                true => self.any_type(Home::Anywhere, 1),
                false => self.any_numbers(Home::Anywhere),
            };
            let depth = self.random.u32(1..=3);
            let everything = Range { max: f64::MAX, grain: 0.0 };
            let value = match self.one_in(6) {
                true => self.as_constant(|it| it.within(&ty, everything, depth)),
                false => self.within(&ty, everything, depth),
            };
            self.check(&value.text, &ty)
        })
    }

    /// Sometimes a declaration that hides an outer one.
    fn shadow(&mut self) -> String {
        let mut outer = self.visible();
        outer.retain(|it| !it.name.contains('.'));
        match self.random.choice(outer).filter(|_| self.one_in(6)) {
            Some(variable) => lines(&self.declaration(variable.name)),
            None => String::new(),
        }
    }

    pub fn declaration(&mut self, name: String) -> String {
        let form = self.random.u8(..8);
        if form == 0 {
            return self.constant_declaration(name);
        }
        let is_memory = |it: &Kind| it.memory().is_some();
        if form <= 2
            && let Some(place) = self.place(&is_memory, &|_| true, Path::Addressable, 2)
        {
            let (space, root) = place.kind.memory().unwrap();
            let kind = Kind::Pointer { space, root: root.to_owned() };
            let text = format!("let {name} = &{};", place.text);
            self.variables.push(Variable { name, ty: place.ty, kind });
            return text;
        }
        let ty = self.any_type(Home::Anywhere, 2);
        let rest = match form {
            7 => format!(": {}", self.spell(&ty)),
            _ => self.initializer(&ty),
        };
        let text = format!("{} {name}{rest};", if form <= 4 { "let" } else { "var" });
        self.variables.push(match form {
            ..=4 => Variable { name, ty, kind: Kind::Value },
            _ => Variable::memory(name, ty, Space::Function),
        });
        text
    }

    pub fn constant_declaration(&mut self, name: String) -> String {
        let ty = self.any_type(Home::Anywhere, 2);
        let text = format!("const {name}{};", self.as_constant(|it| it.initializer(&ty)));
        self.variables.push(Variable { name, ty, kind: Kind::Constant });
        text
    }

    fn initializer(&mut self, ty: &Type) -> String {
        match self.random.bool() {
            true => format!(": {} = {}", self.spell(ty), self.converted(ty, 2)),
            false => format!(" = {}", self.stored(ty, 2)),
        }
    }

    fn assignment(&mut self) -> Option<String> {
        let is_whole = |it: &Type| it.is_constructible() && is_small(it);
        let in_output = |it: &Kind| matches!(it.memory(), Some((Space::Storage, _)));
        let allowed: &dyn Fn(&Kind) -> bool =
            if self.random.bool() { &in_output } else { &Kind::is_writable };
        let place = self.place(allowed, &is_whole, Path::Any, 2)?;
        Some(format!("{} = {};", place.text, self.converted(&place.ty, 2)))
    }

    fn compound_assignment(&mut self) -> Option<String> {
        if self.one_in(3) {
            return self.compound_float_assignment();
        }
        let is_integers = |it: &Type| matches!(it, Type::Numbers(scalar, _) if !scalar.is_float());
        let Place { text, ty, .. } = self.place(&Kind::is_writable, &is_integers, Path::Any, 2)?;
        let Type::Numbers(scalar, width) = ty else { unreachable!() };
        let operators: &[_] = match scalar {
            Scalar::Bool => &["&", "|"],
            _ => &["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"],
        };
        if width == 1 && scalar.is_integer() && self.one_in(4) {
            return Some(format!("{text}{};", self.pick(&["++", "--"])));
        }
        let operator = self.pick(operators);
        let narrower = Type::Numbers(scalar, self.pick(&[1, width]));
        let operand = match operator {
            "/" | "%" => self.run_time(&narrower, 1),
            "<<" | ">>" => self.run_time(&Type::Numbers(Scalar::U32, width), 1),
            "+" | "-" | "*" => self.converted(&narrower, 2),
            _ => self.converted(&ty, 2),
        };
        Some(format!("{text} {operator}= {operand};"))
    }

    /// The result is not tame, so the same line checks it and puts a tame value in its place.
    fn compound_float_assignment(&mut self) -> Option<String> {
        let is_floats = |it: &Type| matches!(it, Type::Numbers(scalar, _) | Type::Matrix(scalar, ..) if scalar.is_float());
        let Place { text, ty, .. } = self.place(&Kind::is_writable, &is_floats, Path::Fixed, 0)?;
        let (Type::Numbers(scalar, width) | Type::Matrix(scalar, width, _)) = ty else {
            unreachable!()
        };
        let change = match self.random.u8(..5) {
            0 => format!("+= {}", self.converted(&ty, 2)),
            1 => format!("-= {}", self.converted(&ty, 2)),
            2 if width > 1 => format!("*= {}", self.stored(&Type::Matrix(scalar, width, width), 1)),
            3 if matches!(ty, Type::Numbers(..)) => format!("{}= 2", self.pick(&["/", "%"])),
            _ => format!("*= {}", self.converted(&Type::Numbers(scalar, 1), 2)),
        };
        let tame = match ty {
            Type::Matrix(..) => self.as_constant(|it| it.stored(&ty, 0)),
            _ => self.narrow(Value { text: text.clone(), range: TAME.products() }, TAME).text,
        };
        Some(format!("{text} {change}; {} {text} = {tame};", self.check(&text, &ty)))
    }

    fn atomic_statement(&mut self) -> Option<String> {
        let place = self.place(&|_| true, &|it| matches!(it, Type::Atomic(_)), Path::Any, 2)?;
        let Type::Atomic(scalar) = place.ty else { unreachable!() };
        let function = self.pick(&["Store", "Add", "Sub", "Xor"]);
        let value = self.converted(&Type::Numbers(scalar, 1), 2);
        Some(format!("atomic{function}(&{}, {value});", place.text))
    }

    pub fn atomic_value(&mut self, scalar: Scalar, depth: u32) -> Option<String> {
        let place = self.place(&|_| true, &|it| *it == Type::Atomic(scalar), Path::Any, depth)?;
        let is_in_buffer = matches!(place.kind.memory(), Some((Space::Storage, _)));
        let place = place.text;
        let value = self.converted(&Type::Numbers(scalar, 1), depth);
        let functions = ["Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Exchange"];
        Some(match self.random.u8(..5) {
            0 => format!("atomicLoad(&{place})"),
            // This may fail for no reason, but on a processor with one invocation it never does.
            1 => format!("atomicCompareExchangeWeak(&{place}, 0, {value}).old_value"),
            // vkd3d gives the old value for the flag of DXIL's `cmpxchg`, which workgroup memory takes.
            2 if is_in_buffer => {
                format!("{scalar}(atomicCompareExchangeWeak(&{place}, {value}, 1).exchanged)")
            }
            _ => format!("atomic{}(&{place}, {value})", self.pick(&functions)),
        })
    }
}
