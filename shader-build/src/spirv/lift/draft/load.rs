//! From a module to a [`Draft`].
//!
//! A `.spv` file can hold anything. So beyond what any module is [checked](crate::spirv::check) for,
//! this checks what the passes rely on to finish: a value is defined before its use, and constants
//! nest to a limited depth.

use naga::{FastHashMap, Scalar, ScalarKind};
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{Dim, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::{Block, Draft, EntryPoint, Function, Global, Image, Member, Result, Type};
use crate::spirv::check::unwrapped;
use crate::spirv::module::{Id, Instruction, Module};

const MAX_ID: Id = 1 << 22;
const MAX_DEPTH: u32 = 255;

pub fn load(module: &Module) -> Result<Draft> {
    let mut loader = Loader::default();
    loader.module.last_id.set(module.bound().min(MAX_ID));
    module
        .instructions()
        .iter()
        .try_for_each(|it| loader.add(unwrapped(it), it.op.is_constant()))?;
    loader.module.functions.iter_mut().for_each(Function::sort_blocks);
    Ok(loader.module)
}

#[derive(Default)]
struct Loader {
    module: Draft,
    function: Option<Function>,
    block: Option<Block>,
    /// Every id that is defined, with how deeply its type or constant nests.
    depths: FastHashMap<Id, u32>,
    members: FastHashMap<(Id, u32), Member>,
    extended_sets: FastHashMap<Id, String>,
}

impl Loader {
    fn malformed<T>(&self, why: &str) -> Result<T> {
        self.module.refuse(format!("the SPIR-V is malformed: {why}"))
    }

    fn add(&mut self, mut instruction: Instruction, is_constant: bool) -> Result {
        self.module.line.set(instruction.line);
        // A forward pointer stays a type of its own, which is refused at the line that uses it.
        if instruction.op == Op::TypeForwardPointer {
            instruction.id = instruction.args.remove(0);
            instruction.args.clear();
        }
        let (op, id, mut depth) = (instruction.op, instruction.id, 0);
        if id > MAX_ID {
            return self.malformed(&format!("id {id} is out of range"));
        } else if self.module.ty(id) == Type::Other(Op::TypeForwardPointer) {
            return Ok(());
        } else if op.is_type() || is_constant || (op == Op::Undef && self.function.is_none()) {
            depth = self.depth(&instruction)?;
            self.add_declaration(instruction);
        } else if !self.add_annotation(&instruction) {
            self.add_code(instruction)?;
        }
        self.depths.insert(id, depth);
        Ok(())
    }

    fn depth(&self, instruction: &Instruction) -> Result<u32> {
        let mut deepest = 0;
        for operand in instruction.ids() {
            match self.depths.get(&operand) {
                Some(&depth) => deepest = deepest.max(depth),
                None => return self.malformed(&format!("id {operand} is not defined")),
            }
        }
        if deepest >= MAX_DEPTH {
            return self.module.refuse(format!("a type or constant nests over {MAX_DEPTH} deep"));
        }
        Ok(deepest + 1)
    }

    /// Takes what describes the code and is no part of it.
    fn add_annotation(&mut self, it: &Instruction) -> bool {
        let (module, args) = (&mut self.module, &it.args);
        match it.op {
            _ if let Some(((id, member), kind, value)) = it.decoration() => {
                let decorations = match member {
                    Some(at) => &mut self.members.entry((id, at)).or_default().decorations,
                    None => module.decorations.entry(id).or_default(),
                };
                decorations.0.push((kind, value));
            }
            Op::String => drop(module.files.insert(it.id, it.text(0).0)),
            Op::Name => drop(module.names.insert(args[0], it.text(1).0)),
            Op::MemberName => {
                self.members.entry((args[0], args[1])).or_default().name = it.text(2).0
            }
            Op::ExtInstImport => drop(self.extended_sets.insert(it.id, it.text(0).0)),
            Op::EntryPoint if let Some(model) = ExecutionModel::from_u32(args[0]) => {
                module.entry_points.push(EntryPoint {
                    name: it.text(2).0,
                    model,
                    function: args[1],
                    variables: it.text(2).1.to_vec(),
                    modes: Vec::new(),
                    workgroup_size: [0; 3],
                    varyings: Vec::new(),
                })
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                for entry in module.entry_points.iter_mut().filter(|e| e.function == args[0]) {
                    entry
                        .modes
                        .extend(ExecutionMode::from_u32(args[1]).zip(Some(args[2..].to_vec())));
                }
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = self.extended_sets.get(&it.set);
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
            Op::ExtInst => match self.extended_sets.get(&instruction.set) {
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
                if is_block_terminator(op) {
                    function.blocks.extend(self.block.take());
                }
            }
            _ => return self.module.refuse(format!("`Op{op:?}` has no translation here")),
        }
        Ok(())
    }
}
