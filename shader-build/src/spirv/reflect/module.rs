//! A module's instructions, checked for shape and indexed by id.

use std::collections::HashMap;
use std::iter;

use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Decoration, MAGIC_NUMBER, Op, SourceLanguage, Word};

use super::constants;

pub const HEADER_WORDS: usize = 5;
/// Their numbers as generators, which outlast the stripping of debug information.
const DXC_AND_SLANG: [u32; 2] = [14, 40];
/// How deep types may lie in each other.
const MAX_TYPE_DEPTH: usize = 64;

/// Why a module is refused.
pub type Fault = String;

/// An id, or a member of the struct with that id.
pub type Target = (Word, Option<u32>);

#[derive(Default)]
pub struct Module {
    pub instructions: Vec<Instruction>,
    definitions: HashMap<Word, usize>,
    names: HashMap<Target, String>,
    /// With the first operand of each.
    decorations: HashMap<(Target, Decoration), Option<Operand>>,
    pub(super) integers: HashMap<Word, i64>,
    /// Compilers of HLSL and Slang write each row of a matrix as a SPIR-V column.
    pub(super) is_transposed: bool,
}

/// The words of each instruction. It stops before one that is cut short or has no length.
pub fn instructions(module: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = module.get(HEADER_WORDS..).unwrap_or_default();
    iter::from_fn(move || {
        let length = (rest.first()? >> 16) as usize;
        rest.split_off(..length).filter(|words| !words.is_empty())
    })
}

pub fn opcode(instruction: &[u32]) -> Option<Op> {
    Op::from_u32(instruction[0] & 0xffff)
}

/// The words of a file.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>, Fault> {
    let (chunks, rest) = bytes.as_chunks();
    let words: Vec<_> = chunks.iter().copied().map(u32::from_le_bytes).collect();
    match words.first() {
        None if bytes.is_empty() => Err("it is empty".into()),
        Some(&MAGIC_NUMBER) if rest.is_empty() => Ok(words),
        Some(&MAGIC_NUMBER) => Err("it is truncated: its size is not a multiple of 4".into()),
        Some(magic) if magic.swap_bytes() == MAGIC_NUMBER => {
            Err("it is big-endian, and Vulkan takes only little-endian words here".into())
        }
        _ => Err("it does not start with SPIR-V's magic number".into()),
    }
}

impl Module {
    pub fn parse(words: &[u32]) -> Result<Self, Fault> {
        let Some(&[_, version, generator, bound, _]) = words.first_chunk() else {
            return Err("it is truncated in its header".into());
        };
        if !matches!(version.to_be_bytes(), [0, 1, 0..=6, 0]) {
            return Err(format!("its version, {version:#x}, is not 1.0 to 1.6"));
        }
        let mut module = Self::default();
        parse_words(parseable(words)?, &mut module).map_err(|error| error.to_string())?;
        module.index(bound)?;
        module.check_shape()?;
        let by_rows = [SourceLanguage::HLSL, SourceLanguage::Slang].map(Operand::SourceLanguage);
        let mut languages = module.all(Op::Source).filter_map(|source| source.operands.first());
        let is_by_rows = languages.any(|language| by_rows.contains(language));
        drop(languages);
        module.is_transposed = is_by_rows || DXC_AND_SLANG.contains(&(generator >> 16));
        Ok(module)
    }

    fn index(&mut self, bound: u32) -> Result<(), Fault> {
        let mut depths = HashMap::new();
        for (index, instruction) in self.instructions.iter().enumerate() {
            if let Some(id) = instruction.result_id {
                if id == 0 || id >= bound || self.definitions.insert(id, index).is_some() {
                    return Err(format!("the id %{id} is out of bounds or is defined twice"));
                }
                let value = constants::fold(instruction, self);
                self.integers.extend(value.map(|value| (id, value)));
            }
            match (instruction.class.opcode, &instruction.operands[..]) {
                (Op::Name | Op::MemberName, operands) => {
                    if let Some((target, [Operand::LiteralString(name)])) = target(operands) {
                        self.names.insert(target, name.clone());
                    }
                }
                (Op::Decorate | Op::MemberDecorate, operands) => {
                    if let Some((target, [Operand::Decoration(kind), rest @ ..])) = target(operands)
                    {
                        self.decorations.insert((target, *kind), rest.first().cloned());
                    }
                }
                (Op::DecorationGroup, _) => {
                    return Err("it has decoration groups, which SPIR-V has deprecated: \
                                `spirv-opt --flatten-decorations` removes them"
                        .into());
                }
                // Nothing here follows a pointer from inside a type, so those may form cycles.
                (Op::TypePointer, _) => _ = depths.insert(instruction.result_id, 0),
                (Op::TypeForwardPointer, _) => _ = depths.insert(ids(instruction).next(), 0),
                (op, _) if op.is_type() => {
                    let mut depth = 0;
                    for part in ids(instruction) {
                        let is_earlier = self.definitions.get(&part).is_some_and(|at| *at < index);
                        let known = depths.get(&Some(part)).copied().or(is_earlier.then_some(0));
                        depth = depth
                            .max(1 + known.ok_or(format!("%{part} is used before it is defined"))?);
                    }
                    if depth > MAX_TYPE_DEPTH {
                        return Err(format!(
                            "types are nested deeper than the limit of {MAX_TYPE_DEPTH}"
                        ));
                    }
                    depths.insert(instruction.result_id, depth);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Finds a file that was cut between two instructions, or damaged.
    fn check_shape(&self) -> Result<(), Fault> {
        let (mut in_function, mut in_block) = (false, false);
        for instruction in &self.instructions {
            let op = instruction.class.opcode;
            let is_in_place = match op {
                Op::Function => !std::mem::replace(&mut in_function, true),
                Op::FunctionEnd => std::mem::take(&mut in_function) && !in_block,
                Op::Label => in_function && !std::mem::replace(&mut in_block, true),
                _ if is_terminator(op) => std::mem::take(&mut in_block),
                _ => true,
            };
            if !is_in_place {
                return Err(format!("an Op{} is out of place", instruction.class.opname));
            }
            let mut used = ids(instruction).chain(instruction.result_type);
            if let Some(id) = used.find(|id| !self.definitions.contains_key(id)) {
                return Err(format!("%{id} is never defined, so it is truncated or damaged"));
            }
        }
        match (in_function, self.all(Op::MemoryModel).count(), self.all(Op::EntryPoint).next()) {
            (true, ..) => Err("it is truncated inside a function".into()),
            (.., None) => Err("it has no entry point".into()),
            (_, 1, _) => Ok(()),
            _ => Err("it needs one OpMemoryModel".into()),
        }
    }

    pub fn all(&self, op: Op) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().filter(move |instruction| instruction.class.opcode == op)
    }

    pub fn get(&self, id: Word) -> Result<&Instruction, Fault> {
        let index = self.definitions.get(&id).ok_or_else(|| format!("%{id} is never defined"))?;
        Ok(&self.instructions[*index])
    }

    /// The definition of the operand at `index`.
    pub fn operand(&self, instruction: &Instruction, index: usize) -> Result<&Instruction, Fault> {
        let id = instruction.operands.get(index).and_then(Operand::id_ref_any);
        self.get(id.ok_or_else(|| malformed(instruction))?)
    }

    pub fn type_of(&self, value: &Instruction) -> Result<&Instruction, Fault> {
        self.get(value.result_type.ok_or_else(|| malformed(value))?)
    }

    /// The type of what a variable holds.
    pub fn pointee(&self, variable: &Instruction) -> Result<&Instruction, Fault> {
        let pointer = self.type_of(variable)?;
        match pointer.class.opcode {
            Op::TypePointer => self.operand(pointer, 1),
            _ => Err(malformed(variable)),
        }
    }

    pub fn name(&self, target: Target) -> Option<&str> {
        self.names.get(&target).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn has(&self, target: Target, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(target, decoration))
    }

    pub fn decoration(&self, target: Target, decoration: Decoration) -> Option<&Operand> {
        self.decorations.get(&(target, decoration))?.as_ref()
    }

    pub fn number(&self, target: Target, decoration: Decoration) -> Option<u32> {
        literal(self.decoration(target, decoration)?)
    }

    /// The value of a constant that is a length or a size.
    pub fn count(&self, constant: &Instruction) -> Result<u32, Fault> {
        let value = self.integers.get(&id(constant)).and_then(|value| (*value).try_into().ok());
        value.filter(|count| *count > 0).ok_or_else(|| {
            let name =
                self.name(whole(constant)).map_or(format!("%{}", id(constant)), String::from);
            format!("the length `{name}` is not a whole number above zero")
        })
    }
}

fn is_terminator(op: Op) -> bool {
    rspirv::grammar::reflect::is_block_terminator(op)
        || matches!(
            op,
            Op::TerminateInvocation
                | Op::TerminateRayKHR
                | Op::IgnoreIntersectionKHR
                | Op::EmitMeshTasksEXT
        )
}

/// A copy without what makes rspirv's parser panic or fail on valid input: an instruction that is
/// cut short, and an `OpSpecConstantOp` that takes more than plain ids.
fn parseable(words: &[u32]) -> Result<Vec<u32>, Fault> {
    let (mut copy, mut read) = (words[..HEADER_WORDS].to_vec(), HEADER_WORDS);
    for instruction in instructions(words) {
        read += instruction.len();
        match (opcode(instruction), instruction) {
            (Some(Op::SpecConstantOp), &[_, ty, id, op, ref operands @ ..])
                if !Op::from_u32(op).is_some_and(|op| constants::is_folded(op, operands.len())) =>
            {
                copy.extend([3 << 16 | Op::Undef as u32, ty, id]);
            }
            _ => copy.extend(instruction),
        }
    }
    if read < words.len() {
        return Err(format!("it is truncated or damaged at byte {}", read * 4));
    }
    Ok(copy)
}

impl Consumer for Module {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.instructions.push(instruction);
        ParseAction::Continue
    }
}

fn target(operands: &[Operand]) -> Option<(Target, &[Operand])> {
    match operands {
        [Operand::IdRef(id), Operand::LiteralBit32(member), rest @ ..] => {
            Some(((*id, Some(*member)), rest))
        }
        [Operand::IdRef(id), rest @ ..] => Some(((*id, None), rest)),
        _ => None,
    }
}

/// Zero, which is no id, for an instruction with no result.
pub fn id(instruction: &Instruction) -> Word {
    instruction.result_id.unwrap_or(0)
}

pub fn whole(instruction: &Instruction) -> Target {
    (id(instruction), None)
}

pub fn member(structure: &Instruction, index: usize) -> Target {
    (id(structure), Some(index as u32))
}

pub fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

pub fn literal(operand: &Operand) -> Option<u32> {
    match operand {
        Operand::LiteralBit32(value) => Some(*value),
        _ => None,
    }
}

pub fn malformed(instruction: &Instruction) -> Fault {
    format!(
        "%{}, an Op{}, does not fit where it is used",
        id(instruction),
        instruction.class.opname
    )
}
