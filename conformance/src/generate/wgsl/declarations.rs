//! Names, random types, and the structs and aliases that declare them.

use std::rc::Rc;

use super::Generator;
use super::types::{Member, Scalar, Struct, Type};
use crate::generate::draft::lines;

/// Names that WGSL allows, and that mean something in a target's language or to a translator.
const AWKWARD_NAMES: &str = "float2 half kernel device constant thread texture sample linear \
    uint int4 vector matrix in out inout buffer flat mul lerp frac asuint rsqrt metal \
    GL_ES gl_Position M_PI_F NAN INFINITY FLT_MAX INT_MAX assert line point cbuffer register_ \
    _e1 _e12 local loop_init main_ naga_div naga_mod inner type_1 a__b größe not equal and or";

/// The rules that a type must meet, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Home {
    Anywhere,
    Storage,
    Uniform,
}

impl Generator<'_> {
    pub fn name(&mut self, prefix: &str) -> String {
        let mut name = self.pick(&AWKWARD_NAMES.split(' ').collect::<Vec<_>>()).to_owned();
        if !self.one_in(12) || self.names.contains(&name) {
            name = format!("{prefix}{}", self.names.len());
        }
        self.names.push(name.clone());
        name
    }

    pub fn declare(&mut self, text: &str) {
        self.module += &lines(text);
    }

    /// One of the ways to write `ty`.
    pub fn spell(&mut self, ty: &Type) -> String {
        if self.one_in(16) {
            let (name, meaning) = (self.name("Alias"), self.spell(ty));
            self.declare(&format!("alias {name} = {meaning};"));
            return name;
        }
        let is_short = !self.one_in(4);
        match ty {
            Type::Numbers(scalar, width @ 2..) if is_short && *scalar != Scalar::Bool => {
                format!("vec{width}{}", scalar.suffix())
            }
            Type::Numbers(scalar, width @ 2..) => {
                format!("vec{width}<{}>", self.spell(&Type::Numbers(*scalar, 1)))
            }
            Type::Matrix(scalar, columns, rows) if is_short => {
                format!("mat{columns}x{rows}{}", scalar.suffix())
            }
            Type::Array(element, length) if is_short => {
                format!("array<{}, {length}>", self.spell(element))
            }
            Type::Array(element, length) if self.one_in(3) => {
                let name = self.name("LENGTH");
                self.declare(&format!("const {name} = {length}; const_assert {name} > 0;"));
                format!("array<{}, {name}>", self.spell(element))
            }
            Type::Array(element, length) => {
                format!("array<{}, {}u - 1>", self.spell(element), length + 1)
            }
            _ => ty.to_string(),
        }
    }

    /// A scalar or a vector.
    pub fn any_numbers(&mut self, home: Home) -> Type {
        let scalar = match self.random.u8(..7) {
            0 if home == Home::Anywhere => Scalar::Bool,
            0..4 => self.any_integer(),
            _ => self.any_float(),
        };
        Type::Numbers(scalar, self.pick(&[1, 1, 2, 3, 3, 4]))
    }

    /// A constructible type, small enough to check whole.
    pub fn any_type(&mut self, home: Home, depth: u32) -> Type {
        let ty = match self.random.u8(..if depth == 0 { 6 } else { 10 }) {
            0..5 => self.any_numbers(home),
            5 => Type::Matrix(self.any_float(), self.random.u32(2..=4), self.random.u32(2..=4)),
            6 | 7 => {
                let element = self.any_type(home, depth - 1);
                if home == Home::Uniform && !element.stride().is_multiple_of(16) {
                    return self.any_type(home, depth);
                }
                Type::Array(Rc::new(element), self.random.u32(1..=3))
            }
            _ if home == Home::Anywhere && !self.one_in(4) => self.pick(&self.structs.clone()),
            _ => {
                let members = self.any_members(home, depth - 1);
                self.declare_struct(members)
            }
        };
        if is_small(&ty) { ty } else { self.any_numbers(home) }
    }

    pub fn any_members(&mut self, home: Home, depth: u32) -> Vec<Member> {
        let members = (0..self.random.u8(1..=3)).map(|_| {
            let mut member = Member::new(&self.name("m"), self.any_type(home, depth));
            if home == Home::Uniform && matches!(member.ty, Type::Array(..) | Type::Struct(_)) {
                member.align = member.align.max(16);
                member.size = member.size.next_multiple_of(16);
            }
            if self.one_in(7) && member.align <= 16 {
                member.align *= self.pick(&[2, 4]);
            }
            if self.one_in(7) {
                member.size += self.pick(&[4, 8, 12, 20]);
            }
            member
        });
        members.collect()
    }

    pub fn declare_struct(&mut self, members: Vec<Member>) -> Type {
        let name = self.name("Struct");
        let mut text = format!("struct {name} {{\n");
        for Member { name, ty, align, size } in &members {
            if *align != ty.align() {
                text += &format!("@align({align}) ");
            }
            if *size != ty.size() {
                text += &format!("@size({size}) ");
            }
            text += &format!("{name}: {},\n", self.spell(ty));
        }
        self.declare(&(text + "}"));
        let ty = Type::Struct(Rc::new(Struct { name, members }));
        if ty.is_constructible() && is_small(&ty) {
            self.structs.push(ty.clone());
        }
        ty
    }
}

pub fn is_small(ty: &Type) -> bool {
    ty.scalar_count() <= 16 && ty.size() <= 192
}
