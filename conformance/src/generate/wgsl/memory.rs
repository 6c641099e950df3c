//! The module's variables and constants, and what its buffers hold at the start.

use std::rc::Rc;

use super::Generator;
use super::declarations::Home;
use super::places::{Kind, Space, Variable};
use super::types::{Member, Scalar, Type, U32};
use crate::generate::{BUFFER_WORDS, CHECKED_WORDS, awkward_bits};

/// The uniform buffer has the same bytes as the input, so its struct lies within `input.words`.
const INPUT_WORDS: usize = 256;

impl Generator<'_> {
    /// Gives the words of the input, and those of the output.
    pub fn declare_buffers(&mut self) -> (Vec<u32>, Vec<u32>) {
        let members = (0..self.random.u8(1..=2)).map(|_| {
            let (name, ty) = (self.name("m"), self.any_numbers(Home::Storage));
            Member::new(&name, ty)
        });
        let members = members.collect();
        self.declare_struct(members);

        let members = self.any_members(Home::Uniform, 2);
        let uniform = self.declare_struct(members);
        let input = self.storage_struct(INPUT_WORDS, Vec::new());
        let atomics = self.atomic_members();
        let output = self.storage_struct(CHECKED_WORDS, atomics);
        let buffers = [
            ("output", &output, Space::Storage),
            ("input", &input, Space::ReadOnlyStorage),
            ("uniforms", &uniform, Space::Uniform),
        ];
        for (binding, (name, ty, space)) in buffers.into_iter().enumerate() {
            let text = format!("@group(0) @binding({binding}) var<{}>", space.arguments(None));
            self.declare(&format!("{text} {name}: {ty};"));
            // The program proper may use all but the leading words.
            let Type::Struct(buffer) = ty else { unreachable!() };
            for member in buffer.members.iter().filter(|it| it.name != "words") {
                let kind = Kind::Memory { space, root: name.to_owned() };
                let name = format!("{name}.{}", member.name);
                self.variables.push(Variable { name, ty: member.ty.clone(), kind });
            }
        }

        let mut input = self.contents(&[input, uniform]);
        input[INPUT_WORDS - 1] = 0;
        let mut initial = self.contents(&[output]);
        initial[..CHECKED_WORDS].fill(1);
        (input, initial)
    }

    fn storage_struct(&mut self, words: usize, atomics: Vec<Member>) -> Type {
        let mut members = vec![Member::new("words", Type::Array(Rc::new(U32), words as u32))];
        members.extend(self.any_members(Home::Storage, 2));
        members.extend(atomics);
        if self.random.bool() {
            let element = self.any_type(Home::Storage, 1);
            members.push(Member::new("rest", Type::RuntimeArray(Rc::new(element))));
        }
        self.declare_struct(members)
    }

    fn atomic_members(&mut self) -> Vec<Member> {
        let atomic = Type::Atomic(self.any_integer());
        match self.random.u8(..4) {
            0 => vec![Member::new(&self.name("m"), atomic)],
            1 => vec![Member::new(&self.name("m"), Type::Array(Rc::new(atomic), 2))],
            _ => Vec::new(),
        }
    }

    /// A buffer with a value of each of `types` at its start, and noise in their padding.
    fn contents(&mut self, types: &[Type]) -> Vec<u32> {
        let mut bytes = vec![0; BUFFER_WORDS * 4];
        self.random.fill(&mut bytes);
        types.iter().for_each(|ty| self.fill(ty, &mut bytes));
        bytemuck::pod_collect_to_vec(&bytes)
    }

    fn fill(&mut self, ty: &Type, bytes: &mut [u8]) {
        match ty {
            Type::Numbers(Scalar::F32, 1) => {
                bytes[..4].copy_from_slice(&self.tame_number().to_le_bytes());
            }
            Type::Numbers(Scalar::F16, 1) => {
                bytes[..2].copy_from_slice(&half_bits(self.tame_number()).to_le_bytes());
            }
            Type::Numbers(_, 1) | Type::Atomic(_) => {
                bytes[..4].copy_from_slice(&awkward_bits(self.random).to_le_bytes());
            }
            Type::Struct(it) => {
                for (member, offset) in it.members.iter().zip(it.offsets()) {
                    self.fill(&member.ty, &mut bytes[offset as usize..]);
                }
            }
            _ => {
                let part = ty.parts().remove(0);
                let is_endless = matches!(ty, Type::RuntimeArray(_));
                let count = if is_endless { usize::MAX } else { ty.components().len() };
                for bytes in bytes.chunks_exact_mut(part.stride() as usize).take(count) {
                    self.fill(&part, bytes);
                }
            }
        }
    }

    pub fn declare_globals(&mut self) {
        for _ in 0..self.random.u8(1..=3) {
            let name = self.name("CONSTANT");
            let text = self.constant_declaration(name);
            self.declare(&text);
        }
        if self.one_in(5) {
            let (name, ty) = (self.name("setting"), self.any_numbers(Home::Anywhere));
            let ty = ty.parts().pop().unwrap_or(ty);
            let value = self.constant(&ty, 1);
            self.declare(&format!("override {name}: {ty} = {value};"));
            self.variables.push(Variable { name, ty, kind: Kind::Override });
        }
        for _ in 0..self.random.u8(1..=2) {
            let (name, ty) = (self.name("own"), self.any_type(Home::Anywhere, 2));
            let spelt = self.spell(&ty);
            let value = self.random.bool().then(|| format!(" = {}", self.constant(&ty, 2)));
            self.declare(&format!("var<private> {name}: {spelt}{};", value.unwrap_or_default()));
            self.variables.push(Variable::memory(name, ty, Space::Private));
        }
        if self.random.bool() {
            let (name, mut ty) = (self.name("common"), self.any_type(Home::Anywhere, 2));
            let mut members = self.atomic_members();
            if !members.is_empty() {
                members.push(Member::new(&self.name("m"), ty));
                ty = self.declare_struct(members);
            }
            let spelt = self.spell(&ty);
            self.declare(&format!("var<workgroup> {name}: {spelt};"));
            self.variables.push(Variable::memory(name, ty, Space::Workgroup));
        }
    }
}

/// The bits of the `f16` that equals `value`, which is zero or a normal one.
fn half_bits(value: f32) -> u16 {
    let bits = value.to_bits();
    let magnitude = ((bits & 0x7fff_ffff) >> 13).saturating_sub((127 - 15) << 10);
    (bits >> 16 & 0x8000 | magnitude) as u16
}
