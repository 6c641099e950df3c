//! One instruction, with its operands as plain words.

use std::sync::LazyLock;

use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandKind as Kind};
use rspirv::spirv::{BuiltIn, Capability, Decoration, GlslStd450Op, Op, StorageClass};

/// Zero stands for none.
pub type Id = u32;

/// An id, or a member of the struct with that id.
pub type Target = (Id, Option<u32>);

/// An `OpString` and a line in that file.
pub type Line = Option<(Id, u32)>;

/// One that does not fit rspirv's grammar is an `OpNop`, with all of its words in `args`.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Id,
    pub id: Id,
    /// The instruction set of an `OpExtInst`.
    pub set: Id,
    /// The operands after those three.
    pub args: Vec<u32>,
    /// From the last `OpLine`, which holds past the end of its block for want of a better one.
    pub line: Line,
}

#[derive(Clone, Copy)]
struct Grammar {
    op: Op,
    name: &'static str,
    /// Whether it has a type, an id and a set.
    head: [bool; 3],
    args: &'static [LogicalOperand],
}

/// By opcode. rspirv searches its own table from the start for every instruction.
static GRAMMAR: LazyLock<Vec<Option<Grammar>>> = LazyLock::new(|| {
    let mut table = Vec::new();
    for it in INSTRUCTION_TABLE.iter() {
        let (head, args) = match it.operands {
            [ty, _, rest @ ..] if matches!(ty.kind, Kind::IdResultType) => match it.opcode {
                Op::ExtInst | Op::ExtInstWithForwardRefsKHR => ([true; 3], &rest[1..]),
                _ => ([true, true, false], rest),
            },
            [id, rest @ ..] if matches!(id.kind, Kind::IdResult) => ([false, true, false], rest),
            all => ([false; 3], all),
        };
        let op = it.opcode;
        table.resize(table.len().max(op as usize + 1), None);
        table[op as usize].get_or_insert(Grammar { op, name: it.opname, head, args });
    }
    table
});

/// A text as an operand, which ends with at least one zero byte.
pub fn words_of(text: &str) -> Vec<u32> {
    let bytes = [text.as_bytes(), &[0; 4]].concat();
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

impl Instruction {
    pub fn new(op: Op, ty: Id, id: Id, args: &[u32]) -> Self {
        Self { op, ty, id, set: 0, args: args.to_vec(), line: None }
    }

    /// `words` are at least one, and as many as the first says.
    pub(super) fn decode(words: &[u32], line: Line) -> Self {
        let split = || {
            let Grammar { op, head, .. } = (*GRAMMAR.get(usize::from(words[0] as u16))?)?;
            let mut rest = &words[1..];
            let mut take = |is_there| match is_there {
                true => rest.split_off_first().copied().filter(|id| *id != 0),
                false => Some(0),
            };
            let (ty, id, set) = (take(head[0])?, take(head[1])?, take(head[2])?);
            (op != Op::Nop).then(|| Self { op, ty, id, set, args: rest.to_vec(), line })
        };
        split().unwrap_or_else(|| Self::new(Op::Nop, 0, 0, words))
    }

    pub fn encode(&self, words: &mut Vec<u32>) {
        if self.op != Op::Nop {
            words.push((self.word_count() as u32) << 16 | self.op as u32);
            let mut put = |id| {
                if id != 0 {
                    words.push(id)
                }
            };
            put(self.ty);
            put(self.id);
            put(self.set);
        }
        words.extend_from_slice(&self.args);
    }

    pub fn word_count(&self) -> usize {
        let count = |id| usize::from(id != 0);
        1 + count(self.ty) + count(self.id) + count(self.set) + self.args.len()
    }

    /// Its name without the `Op`.
    pub fn name(&self) -> &'static str {
        GRAMMAR[self.op as usize].map_or("", |it| it.name)
    }

    /// Tells by position whether an operand is an id. It takes a `switch` to be on 32 bits.
    pub(super) fn is_id(&self) -> impl Fn(usize) -> bool + use<> {
        let (op, args) = (self.op, GRAMMAR[self.op as usize].map_or(&[][..], |it| it.args));
        move |at| match args.get(at).or(args.last()).map(|it| it.kind) {
            _ if op == Op::EntryPoint => at == 1,
            Some(Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics) => true,
            Some(Kind::PairIdRefIdRef) => true,
            Some(Kind::PairLiteralIntegerIdRef) => at % 2 == 1,
            Some(Kind::ImageOperands) => at >= args.len(),
            _ => false,
        }
    }

    /// The operands that are ids: of values, types, blocks and functions.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        let is_id = self.is_id();
        self.args.iter().enumerate().filter(move |(at, _)| is_id(*at)).map(|(_, id)| *id)
    }

    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let is_id = self.is_id();
        self.args.iter_mut().enumerate().filter(move |(at, _)| is_id(*at)).map(|(_, id)| id)
    }

    /// The blocks that a terminator branches to.
    pub fn targets(&self) -> impl Iterator<Item = Id> {
        let skipped = match self.op {
            Op::Branch => 0,
            Op::BranchConditional | Op::Switch => 1,
            _ => usize::MAX,
        };
        self.ids().skip(skipped)
    }

    /// The text that starts at operand `at`, and the operands after it.
    pub fn text(&self, at: usize) -> (String, &[u32]) {
        let words = self.args.get(at..).unwrap_or_default();
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<u8> = bytes.take_while(|byte| *byte != 0).collect();
        let rest = words.get(bytes.len() / 4 + 1..).unwrap_or_default();
        (String::from_utf8_lossy(&bytes).into_owned(), rest)
    }

    pub fn whole(&self) -> Target {
        (self.id, None)
    }

    pub fn member(&self, index: usize) -> Target {
        (self.id, Some(index as u32))
    }

    /// What a decoration is on, its kind, and its first operand or zero.
    pub fn decoration(&self) -> Option<(Target, Decoration, u32)> {
        let (target, kind, rest) = match (self.op, &self.args[..]) {
            (Op::Decorate | Op::DecorateId, [id, kind, rest @ ..]) => ((*id, None), kind, rest),
            (Op::MemberDecorate, [id, at, kind, rest @ ..]) => ((*id, Some(*at)), kind, rest),
            _ => return None,
        };
        Some((target, Decoration::from_u32(*kind)?, rest.first().copied().unwrap_or(0)))
    }

    pub fn built_in(&self) -> Option<(Target, BuiltIn)> {
        let (target, Decoration::BuiltIn, value) = self.decoration()? else { return None };
        Some((target, BuiltIn::from_u32(value)?))
    }

    pub fn capability(&self) -> Option<Capability> {
        (self.op == Op::Capability).then(|| Capability::from_u32(self.args[0]))?
    }

    pub fn is_extension(&self, name: &str) -> bool {
        self.op == Op::Extension && self.text(0).0 == name
    }

    /// Of a variable or a pointer type.
    pub fn class(&self) -> Option<StorageClass> {
        let has_one = matches!(self.op, Op::Variable | Op::TypePointer);
        has_one.then(|| StorageClass::from_u32(self.args[0]))?
    }

    /// Whether it is the type of an image that is used without a sampler.
    pub fn is_storage_image(&self) -> bool {
        self.op == Op::TypeImage && self.args[5] == 2
    }

    /// It takes the set to be GLSL.std.450.
    pub fn extended(&self) -> Option<GlslStd450Op> {
        (self.op == Op::ExtInst).then(|| GlslStd450Op::from_u32(self.args[0]))?
    }

    /// Where an image instruction has its mask of optional operands.
    pub fn image_mask_position(&self) -> Option<usize> {
        self.position(Kind::ImageOperands)
    }

    /// Whether it is a reduction or a scan, and so names which.
    pub fn has_group_operation(&self) -> bool {
        self.position(Kind::GroupOperation).is_some()
    }

    fn position(&self, kind: Kind) -> Option<usize> {
        GRAMMAR[self.op as usize]?.args.iter().position(|it| it.kind == kind)
    }

    pub fn is_atomic(&self) -> bool {
        (Op::AtomicLoad..=Op::AtomicXor).contains(&self.op) || self.op == Op::AtomicFAddEXT
    }

    pub fn is_subgroup(&self) -> bool {
        (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&self.op)
    }
}
