//! What is in scope, and paths into it such as `output.m3[i % 2u].x`.

use super::Generator;
use super::types::{Scalar, Type, U32};

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Function,
    Private,
    Workgroup,
    Storage,
    ReadOnlyStorage,
    Uniform,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Constant,
    Override,
    /// A `let`, a parameter or a loop's counter.
    Value,
    /// `root` names the variable that it is part of, by which WGSL judges whether pointers alias.
    Memory {
        space: Space,
        root: String,
    },
    Pointer {
        space: Space,
        root: String,
    },
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// For a pointer, what it points to.
    pub ty: Type,
    pub kind: Kind,
}

/// A variable, or a part of one.
pub struct Place {
    pub text: String,
    pub ty: Type,
    pub kind: Kind,
}

/// How far a path may go, and with what.
#[derive(Clone, Copy, PartialEq)]
pub enum Path {
    Any,
    /// With literal indices, so that it can be written twice.
    Fixed,
    /// Not to a component of a vector, which has no address.
    Addressable,
}

impl Space {
    /// What stands between the brackets of a `var`, or with a `pointee`, of a `ptr`.
    pub fn arguments(self, pointee: Option<&str>) -> String {
        let name = ["function", "private", "workgroup", "storage", "storage", "uniform"];
        let access = (self == Self::Storage).then_some("read_write");
        let arguments = [Some(name[self as usize]), pointee, access];
        arguments.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Kind {
    pub fn memory(&self) -> Option<(Space, &str)> {
        match self {
            Self::Memory { space, root } | Self::Pointer { space, root } => Some((*space, root)),
            _ => None,
        }
    }

    pub fn is_writable(&self) -> bool {
        !matches!(self.memory(), None | Some((Space::ReadOnlyStorage | Space::Uniform, _)))
    }

    pub fn is_run_time(&self) -> bool {
        !matches!(self, Self::Constant | Self::Override)
    }
}

impl Variable {
    pub fn memory(name: String, ty: Type, space: Space) -> Self {
        Self { kind: Kind::Memory { space, root: name.clone() }, name, ty }
    }
}

impl Path {
    fn reaches(self, ty: &Type, wanted: &dyn Fn(&Type) -> bool) -> bool {
        let goes_in = self != Self::Addressable || !matches!(ty, Type::Numbers(..));
        wanted(ty) || goes_in && ty.parts().iter().any(|part| self.reaches(part, wanted))
    }
}

impl Generator<'_> {
    /// The variables that can be named here.
    pub fn visible(&self) -> Vec<Variable> {
        let is_usable = |(index, variable): &(usize, &Variable)| {
            let is_hidden = self.variables[index + 1..].iter().any(|it| it.name == variable.name);
            let is_lent = matches!(&variable.kind, Kind::Memory { root, .. } if self.body.borrowed.contains(root));
            !is_hidden && !is_lent && (!self.is_constant || variable.kind == Kind::Constant)
        };
        self.variables.iter().enumerate().filter(is_usable).map(|(_, it)| it.clone()).collect()
    }

    /// A random place of a `wanted` type, in a variable of an `allowed` kind.
    pub fn place(
        &mut self,
        allowed: &dyn Fn(&Kind) -> bool,
        wanted: &dyn Fn(&Type) -> bool,
        path: Path,
        depth: u32,
    ) -> Option<Place> {
        let mut variables = self.visible();
        variables.retain(|it| allowed(&it.kind) && path.reaches(&it.ty, wanted));
        // The later of two draws, since the nearest variables would otherwise go unused.
        let index =
            self.random.choice(0..variables.len())?.max(self.random.usize(..variables.len()));
        let Variable { name: mut text, mut ty, kind } = variables.swap_remove(index);
        if let Kind::Memory { root, .. } = &kind {
            self.body.touched.push(root.clone());
        }
        let mut is_pointer = matches!(kind, Kind::Pointer { .. });
        loop {
            let mut parts: Vec<_> = ty.parts().into_iter().enumerate().collect();
            parts.retain(|(_, part)| path.reaches(part, wanted));
            let is_vector = matches!(ty, Type::Numbers(..));
            let is_end = parts.is_empty() || is_vector && path == Path::Addressable;
            let is_end = wanted(&ty) && (is_end || self.random.bool());
            // A part of what a pointer points to can also be named without the `*`.
            if std::mem::take(&mut is_pointer) && (is_end || self.random.bool()) {
                text = format!("(*{text})");
            }
            if is_end {
                return Some(Place { text, ty, kind });
            }
            let (member, part) = self.pick(&parts);
            text += &self.accessor(&ty, member, path, depth);
            ty = part;
        }
    }

    /// What follows a value of `ty` to give one of its parts; for a struct, its `member`.
    pub fn accessor(&mut self, ty: &Type, member: usize, path: Path, depth: u32) -> String {
        let length = match ty {
            Type::Struct(it) => return format!(".{}", it.members[member].name),
            Type::RuntimeArray(_) => 3,
            _ => ty.components().len(),
        };
        let fixed = self.random.usize(..length);
        if matches!(ty, Type::Numbers(..)) && !self.one_in(3) {
            return format!(".{}", &self.pick(&["xyzw", "rgba"])[fixed..=fixed]);
        }
        if path == Path::Fixed || depth == 0 || self.random.bool() {
            return format!("[{fixed}{}]", self.pick(&["", "", "i", "u"]));
        }
        match self.random.bool() {
            true => format!("[{} % {length}]", self.stored(&U32, depth - 1)),
            false => {
                let index = self.stored(&Type::Numbers(Scalar::I32, 1), depth - 1);
                format!("[abs({index} % {length})]")
            }
        }
    }
}
