//! A module: split from its words, looked up by id, edited, and joined again.

mod edits;
mod instruction;

use std::cell::OnceCell;
use std::mem;

use naga::FastHashMap;
use rspirv::spirv::{Decoration, MAGIC_NUMBER, Op};

use self::edits::Changes;
pub use self::edits::Edits;
pub use self::instruction::{Id, Instruction, Line, Target, words_of};
use crate::model::settings::Version;

/// What is wrong with a module, as the end of a sentence.
pub type Defect = String;

/// The position in the header of the number that all ids are below.
const BOUND: usize = 3;

#[derive(Clone)]
pub struct Module {
    header: [u32; 5],
    instructions: Vec<Instruction>,
    first_function: usize,
    index: Index,
}

/// Each part is made on first use, since most of naga's modules need little of it.
#[derive(Clone, Default)]
struct Index {
    declared: OnceCell<FastHashMap<Id, usize>>,
    computed: OnceCell<FastHashMap<Id, usize>>,
    decorations: OnceCell<FastHashMap<(Target, Decoration), u32>>,
    names: OnceCell<FastHashMap<Target, String>>,
}

impl Module {
    pub fn new(header: [u32; 5], instructions: Vec<Instruction>) -> Self {
        let first_function = instructions.iter().take_while(|it| it.op != Op::Function).count();
        Self { header, instructions, first_function, index: Index::default() }
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Defect> {
        let (chunks, rest) = bytes.as_chunks();
        let words: Vec<_> = chunks.iter().copied().map(u32::from_le_bytes).collect();
        match words.first() {
            None if bytes.is_empty() => Err("it is empty".into()),
            Some(&MAGIC_NUMBER) if rest.is_empty() => Self::from_words(&words),
            Some(&MAGIC_NUMBER) => Err("it is truncated: its size is not a multiple of 4".into()),
            Some(magic) if magic.swap_bytes() == MAGIC_NUMBER => {
                Err("it is big-endian, and Vulkan takes only little-endian words here".into())
            }
            _ => Err("it does not start with SPIR-V's magic number".into()),
        }
    }

    /// It fails only where the words do not divide into instructions.
    pub fn from_words(words: &[u32]) -> Result<Self, Defect> {
        let (header, mut rest) =
            words.split_first_chunk().ok_or("it is truncated in its header")?;
        let (mut instructions, mut line) = (Vec::with_capacity(rest.len() / 4), None);
        while let Some(first) = rest.first() {
            let Some(own @ [_, ..]) = rest.split_off(..(first >> 16) as usize) else {
                let at = 4 * (words.len() - rest.len());
                return Err(format!("it is truncated or damaged at byte {at}"));
            };
            let instruction = Instruction::decode(own, line);
            if let (Op::Line, &[file, number @ (1..), ..]) = (instruction.op, &own[1..]) {
                line = Some((file, number));
            }
            instructions.push(instruction);
        }
        Ok(Self::new(*header, instructions))
    }

    pub fn words(&self) -> Vec<u32> {
        let mut words = self.header.to_vec();
        self.instructions.iter().for_each(|it| it.encode(&mut words));
        words
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.words().into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened()
    }

    /// Lets `pass` read the module as it is, and then makes the edits that it asked for.
    pub fn edit<T>(&mut self, pass: impl FnOnce(&Self, &mut Edits) -> T) -> T {
        let (instructions, bound) = (&self.instructions[..], self.bound());
        let mut edits = Edits { instructions, changes: Default::default(), bound };
        let outcome = pass(self, &mut edits);
        let Edits { changes, bound, .. } = edits;
        self.apply(changes, bound);
        outcome
    }

    fn apply(&mut self, changes: Changes, bound: Id) {
        if !changes.is_empty() {
            let mut old = mem::take(&mut self.instructions).into_iter();
            let (mut new, mut next) = (Vec::with_capacity(old.len() + changes.len()), 0);
            for (position, (before, itself)) in changes {
                new.extend(old.by_ref().take(position - next).chain(before).chain(itself));
                old.next();
                next = position + 1;
            }
            new.extend(old);
            self.header[BOUND] = bound;
            *self = Self::new(self.header, new);
        }
    }

    pub fn header(&self) -> [u32; 5] {
        self.header
    }

    pub fn version(&self) -> Version {
        let [_, major, minor, _] = self.header[1].to_be_bytes();
        Version(major, minor)
    }

    pub fn bound(&self) -> Id {
        self.header[BOUND]
    }

    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// All that comes before the first function.
    pub fn declarations(&self) -> &[Instruction] {
        &self.instructions[..self.first_function]
    }

    /// The functions.
    pub fn code(&self) -> &[Instruction] {
        &self.instructions[self.first_function..]
    }

    pub fn all(&self, op: Op) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().filter(move |it| it.op == op)
    }

    /// The global variables.
    pub fn globals(&self) -> impl Iterator<Item = &Instruction> {
        self.declarations().iter().filter(|it| it.op == Op::Variable)
    }

    pub fn get(&self, id: Id) -> Result<&Instruction, Defect> {
        let index = &self.index;
        for (positions, part) in
            [(&index.declared, self.declarations()), (&index.computed, self.code())]
        {
            let defining = || part.iter().zip(0..).filter(|(it, _)| it.id != 0);
            let positions =
                positions.get_or_init(|| defining().map(|it| (it.0.id, it.1)).collect());
            if let Some(&position) = positions.get(&id) {
                return Ok(&part[position]);
            }
        }
        Err(format!("%{id} is never defined"))
    }

    /// The definition of the operand at `at`.
    pub fn operand(&self, it: &Instruction, at: usize) -> Result<&Instruction, Defect> {
        self.get(*it.args.get(at).filter(|_| it.is_id()(at)).ok_or_else(|| misplaced(it))?)
    }

    /// The type of what a variable holds.
    pub fn pointee(&self, variable: &Instruction) -> Result<&Instruction, Defect> {
        let pointer = self.get(variable.ty).ok().filter(|it| it.op == Op::TypePointer);
        self.operand(pointer.ok_or_else(|| misplaced(variable))?, 1)
    }

    /// The first operand of a decoration, or zero if it has none.
    pub fn decoration(&self, target: Target, kind: Decoration) -> Option<u32> {
        let decorations = self.index.decorations.get_or_init(|| {
            let all = self.declarations().iter().filter_map(Instruction::decoration);
            all.map(|(target, kind, value)| ((target, kind), value)).collect()
        });
        decorations.get(&(target, kind)).copied()
    }

    pub fn has(&self, target: Target, kind: Decoration) -> bool {
        self.decoration(target, kind).is_some()
    }

    pub fn name(&self, target: Target) -> Option<&str> {
        let named = |it: &Instruction| match (it.op, &it.args[..]) {
            (Op::Name, &[id, ..]) => Some(((id, None), it.text(1).0)),
            (Op::MemberName, &[id, member, ..]) => Some(((id, Some(member)), it.text(2).0)),
            _ => None,
        };
        let all = || self.declarations().iter().filter_map(named).collect();
        self.index.names.get_or_init(all).get(&target).map(|it| &**it).filter(|it| !it.is_empty())
    }
}

pub fn misplaced(it: &Instruction) -> Defect {
    format!("%{}, an Op{}, does not fit where it is used", it.id, it.name())
}

#[test]
fn any_words_that_divide_into_instructions_come_back_beside_an_edit() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut words = vec![MAGIC_NUMBER, 1, 2, 3, 4];
    // Every opcode, known or not, with too few, too many and senseless operands.
    for opcode in 0..7000 {
        let count = random.u32(1..6);
        words.push(count << 16 | opcode);
        words.extend((1..count).map(|_| random.u32(..4)));
    }
    let mut module = Module::from_words(&words).unwrap();
    module.edit(|module, edits| edits.add(&module.instructions()[0], Op::Return, &[]));
    words.insert(5, 1 << 16 | Op::Return as u32);
    assert_eq!(module.words(), words);
}
