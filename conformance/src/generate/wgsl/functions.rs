//! Functions, calls to them, and the entry point.
//!
//! WGSL forbids two ways to the same memory in one call, if either writes. So a function that takes
//! a pointer into a module's variable has *borrowed* that variable, and never names it.

use super::Generator;
use super::control_flow::Jumps;
use super::declarations::Home;
use super::places::{Kind, Path, Space, Variable};
use super::types::{BOOL, Type};
use crate::generate::draft::lines;

#[derive(Clone)]
pub struct Function {
    name: String,
    parameters: Vec<Variable>,
    result: Option<Type>,
    /// The variables that it names, or that what it calls names.
    touched: Vec<String>,
}

/// The function that is being written.
#[derive(Default)]
pub struct Body {
    pub borrowed: Vec<String>,
    pub touched: Vec<String>,
    pub jumps: Jumps,
    result: Option<Type>,
    /// Drivers inline every call, so many would be slow to compile.
    calls_left: u32,
}

impl Generator<'_> {
    pub fn declare_function(&mut self) {
        let result = match self.random.u8(..5) {
            0 => None,
            1 => Some(self.any_type(Home::Anywhere, 2)),
            2 => Some(BOOL),
            _ => Some(Type::Numbers(self.any_integer(), 1)),
        };
        let jumps = Jumps { can_return: true, ..Jumps::default() };
        self.body = Body { result: result.clone(), jumps, calls_left: 1, ..Body::default() };
        let (name, scope) = (self.name("function"), self.variables.len());
        let parameters: Vec<_> = (0..self.random.u8(..=3)).map(|_| self.parameter()).collect();
        let list = parameters.iter().map(|Variable { name, ty, kind }| {
            let ty = self.spell(ty);
            match kind.memory() {
                Some((space, _)) => format!("{name}: ptr<{}>", space.arguments(Some(&ty))),
                None => format!("{name}: {ty}"),
            }
        });
        let list = list.collect::<Vec<_>>().join(", ");
        let arrow = result.as_ref().map(|ty| format!(" -> {}", self.spell(ty))).unwrap_or_default();
        self.body.touched.clear();
        self.variables.extend(parameters.iter().cloned());
        let count = self.random.u32(1..=3);
        let mut body = self.statements(count, 1);
        let last = self.return_statement();
        body += &self.close_scope(scope);
        body += &match self.one_in(8) {
            true => format!("loop {{ {last} }}"),
            false => last,
        };
        self.declare(&format!("fn {name}({list}){arrow} {{\n{body}\n}}"));
        let touched = std::mem::take(&mut self.body).touched;
        self.functions.push(Function { name, parameters, result, touched });
    }

    fn parameter(&mut self) -> Variable {
        let name = self.name("p");
        let form = self.random.u8(..4);
        let is_global = |it: &Kind| it.memory().is_some();
        if form < 2
            && let Some(place) = self.place(&is_global, &|_| true, Path::Addressable, 0)
        {
            let (space, root) = place.kind.memory().unwrap();
            // Two ways to memory that nothing writes are allowed.
            if place.kind.is_writable() {
                self.body.borrowed.push(root.to_owned());
            }
            let kind = Kind::Pointer { space, root: root.to_owned() };
            return Variable { name, ty: place.ty, kind };
        }
        let kind = match form {
            2 => Kind::Pointer { space: Space::Function, root: name.clone() },
            _ => Kind::Value,
        };
        Variable { name, ty: self.any_type(Home::Anywhere, 1), kind }
    }

    pub fn return_statement(&mut self) -> String {
        match self.body.result.clone() {
            Some(ty) => format!("return {};", self.converted(&ty, 2)),
            None => "return;".to_owned(),
        }
    }

    pub fn declare_main(&mut self) {
        self.body = Body { calls_left: 4, ..Body::default() };
        let globals = self.variables.clone();
        let mut body = String::new();
        for function in self.functions.clone() {
            for parameter in &function.parameters {
                if let Some((Space::Function, _)) = parameter.kind.memory() {
                    body += &lines(&self.local_holding(&parameter.ty));
                }
            }
        }
        body += &self.statements(3, 3);
        for function in self.functions.clone() {
            self.body.calls_left += 1;
            body += &lines(&self.checked_call(&function).unwrap_or_default());
        }
        body += &lines(&self.barrier());
        body += &self.statements(3, 1);
        body += &self.close_scope(globals.len());
        for Variable { name, ty, kind } in globals {
            match (kind.memory(), &ty) {
                (Some((Space::Private | Space::Workgroup, _)), _) if ty.is_constructible() => {
                    body += &lines(&self.check(&name, &ty));
                }
                (Some(_), Type::RuntimeArray(_)) => {
                    let length = format!("arrayLength(&{name})");
                    body += &lines(&self.check(&length, &super::types::U32));
                }
                _ => {}
            }
        }
        self.module += &format!("@compute @workgroup_size(1)\nfn main() {{\n{body}}}\n");
    }

    /// Declares a variable that is a `ty` or has one in it, for a pointer to point to.
    fn local_holding(&mut self, ty: &Type) -> String {
        let name = self.name("v");
        let ty = if self.one_in(3) { Type::Array(ty.clone().into(), 2) } else { ty.clone() };
        let text = format!("var {name} = {};", self.stored(&ty, 1));
        self.variables.push(Variable::memory(name, ty, Space::Function));
        text
    }

    /// Only the entry point's own statements are sure to be in uniform control flow.
    fn barrier(&mut self) -> String {
        let is_shared = |it: &Kind| matches!(it, Kind::Memory { space: Space::Workgroup, .. });
        let is_wanted = |it: &Type| it.is_constructible();
        match self.place(&is_shared, &is_wanted, Path::Addressable, 0) {
            Some(place) if self.one_in(3) => {
                self.check(&format!("workgroupUniformLoad(&{})", place.text), &place.ty)
            }
            Some(_) if self.one_in(3) => {
                self.pick(&["workgroupBarrier();", "storageBarrier();"]).to_owned()
            }
            _ => String::new(),
        }
    }

    pub fn call_for(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let mut functions = self.functions.clone();
        functions.retain(|it| it.result.as_ref() == Some(ty));
        let function = self.random.choice(functions)?;
        self.call(&function, depth)
    }

    pub fn call_statement(&mut self) -> Option<String> {
        let function = self.random.choice(self.functions.clone())?;
        self.checked_call(&function)
    }

    fn checked_call(&mut self, function: &Function) -> Option<String> {
        let call = self.call(function, 1)?;
        Some(match &function.result {
            Some(ty) if !self.one_in(6) => self.check(&call, ty),
            _ => call + ";",
        })
    }

    fn call(&mut self, function: &Function, depth: u32) -> Option<String> {
        if self.is_constant || function.touched.iter().any(|it| self.body.borrowed.contains(it)) {
            return None;
        }
        self.body.calls_left = self.body.calls_left.checked_sub(1)?;
        let (mut arguments, mut lent) = (Vec::new(), Vec::new());
        for Variable { ty, kind, .. } in &function.parameters {
            let Some((space, root)) = kind.memory() else {
                arguments.push(self.converted(ty, depth));
                continue;
            };
            let fits = |it: &Kind| match it.memory() {
                Some((Space::Function, other)) => {
                    space == Space::Function && !lent.iter().any(|it| it == other)
                }
                other => other == Some((space, root)),
            };
            let place = self.place(&fits, &|it| it == ty, Path::Addressable, depth)?;
            lent.push(place.kind.memory()?.1.to_owned());
            arguments.push(format!("&{}", place.text));
        }
        self.body.touched.extend(function.touched.iter().cloned());
        Some(format!("{}({})", function.name, arguments.join(", ")))
    }
}
