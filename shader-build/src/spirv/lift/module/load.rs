//! From words to a [`Module`].
//!
//! A `.spv` file can hold anything. So this checks what the passes rely on to finish: an id is
//! defined once and before its use, and types and constants nest to a limited depth.

use naga::{FastHashMap, FastHashSet, Scalar, ScalarKind};
use rspirv::binary::{Assemble, Consumer, ParseAction, parse_words};
use rspirv::dr::{self, Operand};
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{Decoration, Dim, Op, StorageClass};

use super::{
    Block, EntryPoint, Function, Global, Id, Image, Instruction, Member, Module, Result, Type,
};

const MAX_ID: Id = 1 << 22;
const MAX_DEPTH: u32 = 255;

pub fn load(words: &[u32]) -> Result<Module> {
    let mut loader = Loader::default();
    let words = unwrap_operations(words, &mut loader.operations);
    let parsed = parse_words(words, &mut loader);
    if let Some(refusal) = loader.refusal {
        return Err(refusal);
    }
    match parsed {
        Ok(()) if loader.function.is_none() => Ok(loader.module),
        Ok(()) => loader.malformed("it ends inside a function"),
        Err(error) => loader.malformed(&error.to_string()),
    }
}

/// Makes each `OpSpecConstantOp` the instruction that it wraps, and notes its id. rspirv cannot
/// parse one with a varying number of operands.
fn unwrap_operations(words: &[u32], ids: &mut FastHashSet<Id>) -> Vec<u32> {
    let (header, mut rest) = words.split_at(words.len().min(5));
    let mut unwrapped = header.to_vec();
    while let Some(&first) = rest.first() {
        let count = (first >> 16).max(1) as usize;
        let instruction;
        (instruction, rest) = rest.split_at(count.min(rest.len()));
        match *instruction {
            [_, ty, id, op, ref operands @ ..] if first & 0xffff == Op::SpecConstantOp as u32 => {
                ids.insert(id);
                unwrapped.extend([(count as u32 - 1) << 16 | op & 0xffff, ty, id]);
                unwrapped.extend(operands);
            }
            _ => unwrapped.extend(instruction),
        }
    }
    unwrapped
}

#[derive(Default)]
struct Loader {
    /// The specialization constants that are made of others.
    operations: FastHashSet<Id>,
    module: Module,
    function: Option<Function>,
    block: Option<Block>,
    /// Every id that is defined, with how deeply its type or constant nests.
    depths: FastHashMap<Id, u32>,
    members: FastHashMap<(Id, u32), Member>,
    extended_sets: FastHashMap<Id, String>,
    refusal: Option<super::Refusal>,
}

impl Consumer for Loader {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: dr::ModuleHeader) -> ParseAction {
        self.module.last_id.set(header.bound.min(MAX_ID));
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> ParseAction {
        self.refusal = self.add(&instruction).err();
        if self.refusal.is_some() { ParseAction::Stop } else { ParseAction::Continue }
    }
}

impl Loader {
    fn malformed<T>(&self, why: &str) -> Result<T> {
        self.module.refuse(format!("the SPIR-V is malformed: {why}"))
    }

    fn add(&mut self, raw: &dr::Instruction) -> Result {
        let mut args = Vec::new();
        raw.operands.iter().for_each(|operand| operand.assemble_into(&mut args));
        let op = raw.class.opcode;
        // A forward pointer stays a type of its own, which is refused at the line that uses it.
        let result = if op == Op::TypeForwardPointer { Some(args[0]) } else { raw.result_id };
        let id = result.unwrap_or(0);
        if op == Op::TypePointer && self.module.ty(id) == Type::Other(Op::TypeForwardPointer) {
            return Ok(());
        }
        if result.is_some()
            && (id == 0 || id > self.module.last_id.get() || self.depths.contains_key(&id))
        {
            return self.malformed(&format!("id {id} is out of range or defined twice"));
        }
        let (ty, line) = (raw.result_type.unwrap_or(0), self.module.line.get());
        let instruction = Instruction { op, ty, id, args, line };
        let mut depth = 0;
        let is_constant = op.is_constant() || self.operations.contains(&id);
        if op.is_type() || is_constant || (op == Op::Undef && self.function.is_none()) {
            depth = self.depth(raw)?;
            self.add_declaration(instruction);
        } else if !self.add_annotation(&instruction, &raw.operands) {
            self.add_code(instruction)?;
        }
        self.depths.insert(id, depth);
        Ok(())
    }

    fn depth(&self, raw: &dr::Instruction) -> Result<u32> {
        let mut deepest = 0;
        for operand in raw.operands.iter().filter_map(Operand::id_ref_any) {
            match self.depths.get(&operand) {
                Some(&depth) => deepest = deepest.max(depth),
                None if raw.class.opcode == Op::TypeForwardPointer => {}
                None => return self.malformed(&format!("id {operand} is not defined")),
            }
        }
        if deepest >= MAX_DEPTH {
            return self.module.refuse(format!("a type or constant nests over {MAX_DEPTH} deep"));
        }
        Ok(deepest + 1)
    }

    /// Takes what describes the code and is no part of it.
    fn add_annotation(&mut self, instruction: &Instruction, operands: &[Operand]) -> bool {
        let Instruction { op, id, ref args, .. } = *instruction;
        let module = &mut self.module;
        let text = || {
            let text = operands.iter().find(|operand| matches!(operand, Operand::LiteralString(_)));
            text.map_or("", Operand::unwrap_literal_string).to_owned()
        };
        let decoration = |at: usize| {
            Decoration::from_u32(args[at])
                .map(|kind| (kind, args.get(at + 1).copied().unwrap_or(0)))
        };
        match op {
            // A line holds past the end of its block, for want of a better one.
            Op::Line if args[1] > 0 => module.line.set(Some((args[0], args[1]))),
            Op::String => drop(module.files.insert(id, text())),
            Op::Name => drop(module.names.insert(args[0], text())),
            Op::MemberName => self.members.entry((args[0], args[1])).or_default().name = text(),
            Op::Decorate | Op::DecorateId => {
                module.decorations.entry(args[0]).or_default().0.extend(decoration(1));
            }
            Op::MemberDecorate => {
                let member = self.members.entry((args[0], args[1])).or_default();
                member.decorations.0.extend(decoration(2));
            }
            Op::ExtInstImport => drop(self.extended_sets.insert(id, text())),
            Op::EntryPoint => module.entry_points.push(EntryPoint {
                name: text(),
                model: operands[0].unwrap_execution_model(),
                function: args[1],
                variables: operands[3..].iter().filter_map(Operand::id_ref_any).collect(),
                modes: Vec::new(),
                workgroup_size: [0; 3],
                varyings: Vec::new(),
            }),
            Op::ExecutionMode | Op::ExecutionModeId => {
                for entry in module.entry_points.iter_mut().filter(|e| e.function == args[0]) {
                    entry.modes.push((operands[1].unwrap_execution_mode(), args[2..].to_vec()));
                }
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = self.extended_sets.get(&args[0]);
                return set.is_some_and(|set| set.starts_with("NonSemantic."));
            }
            // Capabilities and extensions only permit: what is used is checked by itself.
            Op::Capability | Op::Extension | Op::MemoryModel => {}
            Op::Line | Op::NoLine | Op::Nop | Op::DecorateString | Op::MemberDecorateString => {}
            Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => {}
            _ => return false,
        }
        true
    }

    fn add_declaration(&mut self, mut instruction: Instruction) {
        if instruction.op.is_type() {
            let ty = self.declared_type(&instruction).unwrap_or(Type::Other(instruction.op));
            return self.module.set_type(instruction.id, ty);
        }
        if instruction.op == Op::Undef {
            instruction.op = Op::ConstantNull;
        }
        self.module.set_constant(instruction);
    }

    fn declared_type(&mut self, instruction: &Instruction) -> Option<Type> {
        let scalar = |id| if let Type::Scalar(s) = self.module.ty(id) { Some(s) } else { None };
        let number = |kind, bits: u32| Type::Scalar(Scalar { kind, width: (bits / 8) as u8 });
        Some(match (instruction.op, instruction.args.as_slice()) {
            (Op::TypeVoid, _) => Type::Void,
            (Op::TypeBool, _) => Type::Scalar(Scalar::BOOL),
            (Op::TypeInt, &[bits @ (16 | 32 | 64), 0]) => number(ScalarKind::Uint, bits),
            (Op::TypeInt, &[bits @ (16 | 32 | 64), _]) => number(ScalarKind::Sint, bits),
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => number(ScalarKind::Float, bits),
            (Op::TypeVector, &[component, size @ 2..=4]) => Type::Vector(scalar(component)?, size),
            (Op::TypeMatrix, &[column, count @ 2..=4]) => Type::Matrix(column, count),
            (Op::TypeArray, &[element, length]) => Type::Array(element, Some(length)),
            (Op::TypeRuntimeArray, &[element]) => Type::Array(element, None),
            (Op::TypePointer, &[class, to]) => Type::Pointer(StorageClass::from_u32(class)?, to),
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeSampledImage, &[image]) => Type::SampledImage(image),
            (Op::TypeImage, &[texel, dim, depth, arrayed, multisampled, sampled, format]) => {
                Type::Image(Image {
                    scalar: scalar(texel)?,
                    dim: Dim::from_u32(dim)?,
                    depth: depth == 1,
                    arrayed: arrayed == 1,
                    multisampled: multisampled == 1,
                    storage: sampled == 2,
                    format,
                })
            }
            (Op::TypeStruct, types) => {
                let member = |(index, &ty)| Member {
                    ty,
                    ..self.members.remove(&(instruction.id, index)).unwrap_or_default()
                };
                Type::Struct((0..).zip(types).map(member).collect())
            }
            _ => return None,
        })
    }

    fn add_code(&mut self, mut instruction: Instruction) -> Result {
        let Instruction { op, ty, id, .. } = instruction;
        match op {
            Op::InBoundsAccessChain => instruction.op = Op::AccessChain,
            Op::ExtInst => match self.extended_sets.get(&instruction.args.remove(0)) {
                Some(set) if set == "GLSL.std.450" => {}
                Some(set) => return self.module.refuse(format!("`{set}` has no translation")),
                None => return self.malformed("an instruction set is not imported"),
            },
            _ => {}
        }
        let is_defined = |id: &Id| self.depths.contains_key(id);
        if op != Op::Function {
            self.module.register(&instruction);
        }
        if self.module.tables.borrow().definitions.contains_key(&id)
            && !instruction.ids().all(|id| is_defined(&id))
        {
            return self.malformed("a value is used before it is defined");
        }
        match (op, &mut self.function, &mut self.block) {
            (Op::Variable, None, _) => {
                let Type::Pointer(class, ty) = self.module.ty(ty) else {
                    return self.malformed("a variable's type is no pointer");
                };
                let initializer = instruction.args.get(1).copied();
                self.module.globals.insert(id, Global { initializer, ..Global::new(class, ty) });
            }
            (Op::Function, None, _) => {
                self.function = Some(Function { id, result: ty, ..Function::default() });
            }
            (Op::FunctionParameter, Some(function), None) => function.parameters.push(id),
            (Op::FunctionEnd, Some(function), None) if !function.blocks.is_empty() => {
                self.module.functions.extend(self.function.take());
            }
            (Op::Label, Some(_), None) => {
                self.block = Some(Block { label: id, instructions: Vec::new() });
            }
            (Op::Variable, Some(function), Some(_)) => function.locals.push(instruction),
            (_, Some(function), Some(block)) => {
                block.instructions.push(instruction);
                if is_block_terminator(op) || op == Op::TerminateInvocation {
                    function.blocks.extend(self.block.take());
                }
            }
            _ => return self.module.refuse(format!("`Op{op:?}` has no translation here")),
        }
        Ok(())
    }
}
