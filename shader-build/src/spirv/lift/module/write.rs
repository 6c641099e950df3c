//! From a [`Module`] to the words that naga's reader takes.
//!
//! They are not a whole SPIR-V module. Entry points and most decorations are left out, because the
//! reader loses part of them; the passes on naga's IR put them in. With no layout decorations,
//! every type gets WGSL's natural layout.

use std::mem;

use naga::{FastHashSet, Scalar, ScalarKind};
use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, MAGIC_NUMBER, Op};

use super::{Function, Id, Instruction, Line, Module, Result, Type};

pub struct Written {
    pub words: Vec<u32>,
    /// Where each line starts, in the bytes that naga's spans count.
    pub lines: Vec<(u32, Line)>,
}

/// Globals keep their order, and a function's name is its id.
pub fn write(module: &Module) -> Result<Written> {
    let mut writer = Writer {
        module,
        extended_set: module.new_id(),
        declared: FastHashSet::default(),
        sections: Default::default(),
    };
    writer.put(Part::Names, Op::ExtInstImport, &[&[writer.extended_set], &text("GLSL.std.450")])?;
    // The reader looks these up to split off an array layer, and panics without them.
    for scalar in [Scalar::I32, Scalar::U32] {
        writer.declare(module.numeric(scalar, 2))?;
    }
    for (&id, global) in &module.globals {
        module.line.set(global.line);
        let (ty, initializer) = (module.type_of(id), global.initializer.as_slice());
        [ty].iter().chain(initializer).try_for_each(|&id| writer.declare(id))?;
        writer.describe(id)?;
        writer.put(
            Part::Declarations,
            Op::Variable,
            &[&[ty, id, global.class as u32], initializer],
        )?;
    }
    for constant in module.constants() {
        if module.decoration(constant.id, Decoration::SpecId).is_some() {
            writer.declare(constant.id)?;
        }
    }
    module.functions.iter().try_for_each(|function| writer.function(function))?;

    let words = vec![MAGIC_NUMBER, 0x0001_0300, 0, module.new_id(), 0];
    let mut written = Written { words, lines: Vec::new() };
    let mut start = 4 * written.words.len() as u32;
    for section in mem::take(&mut writer.sections) {
        written.words.extend(section.words);
        written.lines.extend(section.lines.into_iter().map(|(at, line)| (start + at, line)));
        start += section.counted_bytes;
    }
    Ok(written)
}

#[derive(Clone, Copy)]
enum Part {
    Names,
    Decorations,
    Declarations,
    Code,
}

#[derive(Default)]
struct Section {
    words: Vec<u32>,
    lines: Vec<(u32, Line)>,
    counted_bytes: u32,
}

struct Writer<'a> {
    module: &'a Module,
    extended_set: Id,
    declared: FastHashSet<Id>,
    sections: [Section; 4],
}

fn text(text: &str) -> Vec<u32> {
    Operand::LiteralString(text.to_owned()).assemble()
}

impl Writer<'_> {
    fn put(&mut self, part: Part, op: Op, operands: &[&[u32]]) -> Result {
        let count = 1 + operands.iter().map(|words| words.len()).sum::<usize>();
        let Ok(count) = u16::try_from(count).map(u32::from) else {
            return self.module.refuse("a value has more than 65,000 parts");
        };
        let (section, line) = (&mut self.sections[part as usize], self.module.line.get());
        if section.lines.last().is_none_or(|(_, last)| *last != line) {
            section.lines.push((section.counted_bytes, line));
        }
        section.words.push(count << 16 | op as u32);
        section.words.extend(operands.iter().copied().flatten());
        // The reader does not count a function type's parameters.
        section.counted_bytes += 4 * if op == Op::TypeFunction { 3 } else { count };
        Ok(())
    }

    fn describe(&mut self, id: Id) -> Result {
        if !self.module.name(id).is_empty() {
            self.put(Part::Names, Op::Name, &[&[id], &text(self.module.name(id))])?;
        }
        for decoration in [Decoration::DescriptorSet, Decoration::Binding, Decoration::SpecId] {
            if let Some(value) = self.module.decoration(id, decoration) {
                self.put(Part::Decorations, Op::Decorate, &[&[id, decoration as u32, value]])?;
            }
        }
        Ok(())
    }

    /// Declares a type or a constant, after all that it needs. Other ids are left alone.
    fn declare(&mut self, id: Id) -> Result {
        if id == 0 || !self.declared.insert(id) {
            return Ok(());
        }
        let module = self.module;
        if let Some(constant) = module.constant(id) {
            if module.decoration(id, Decoration::SpecId).is_some() {
                self.describe(id)?;
            }
            return self.instruction(Part::Declarations, &constant);
        }
        let (op, operands) = match module.ty(id) {
            Type::Other(_) => return Ok(()),
            Type::Void => (Op::TypeVoid, Vec::new()),
            Type::Scalar(Scalar { kind, width }) => match (kind, 8 * u32::from(width)) {
                (ScalarKind::Bool, _) => (Op::TypeBool, Vec::new()),
                (ScalarKind::Float, bits) => (Op::TypeFloat, vec![bits]),
                (_, bits) => (Op::TypeInt, vec![bits, u32::from(kind == ScalarKind::Sint)]),
            },
            Type::Vector(scalar, size) => {
                (Op::TypeVector, vec![self.declared(module.numeric(scalar, 1))?, size])
            }
            Type::Matrix(column, count) => (Op::TypeMatrix, vec![self.declared(column)?, count]),
            Type::Array(element, Some(length)) => {
                let length = length_as_uint(module, length)?;
                (Op::TypeArray, vec![self.declared(element)?, self.declared(length)?])
            }
            Type::Array(element, None) => (Op::TypeRuntimeArray, vec![self.declared(element)?]),
            Type::Struct(members) => {
                self.describe(id)?;
                for (index, member) in (0..).zip(members.iter()) {
                    self.declare(member.ty)?;
                    if !member.name.is_empty() {
                        self.put(
                            Part::Names,
                            Op::MemberName,
                            &[&[id, index], &text(&member.name)],
                        )?;
                    }
                }
                (Op::TypeStruct, members.iter().map(|member| member.ty).collect())
            }
            Type::Pointer(class, to) => (Op::TypePointer, vec![class as u32, self.declared(to)?]),
            Type::Image(image) => {
                let texel = self.declared(module.numeric(image.scalar, 1))?;
                let flags = [image.depth, image.arrayed, image.multisampled].map(u32::from);
                let usage = [1 + u32::from(image.storage), image.format];
                (Op::TypeImage, [&[texel, image.dim as u32][..], &flags, &usage].concat())
            }
            Type::Sampler => (Op::TypeSampler, Vec::new()),
            Type::SampledImage(image) => (Op::TypeSampledImage, vec![self.declared(image)?]),
        };
        self.put(Part::Declarations, op, &[&[id], &operands])
    }

    fn declared(&mut self, id: Id) -> Result<Id> {
        self.declare(id).map(|()| id)
    }

    fn function(&mut self, function: &Function) -> Result {
        let module = self.module;
        module.line.set(function.line());
        let mut signature = vec![module.new_id(), self.declared(function.result)?];
        for &parameter in &function.parameters {
            signature.push(self.declared(module.type_of(parameter))?);
        }
        self.put(Part::Declarations, Op::TypeFunction, &[&signature])?;
        self.put(Part::Names, Op::Name, &[&[function.id], &text(&function.id.to_string())])?;
        self.put(Part::Code, Op::Function, &[&[function.result, function.id, 0, signature[0]]])?;
        for &parameter in &function.parameters {
            self.describe(parameter)?;
            self.put(
                Part::Code,
                Op::FunctionParameter,
                &[&[module.type_of(parameter), parameter]],
            )?;
        }
        let mut locals = function.locals.iter();
        for block in &function.blocks {
            self.put(Part::Code, Op::Label, &[&[block.label]])?;
            for instruction in locals.by_ref().chain(&block.instructions) {
                module.line.set(instruction.line);
                if instruction.op == Op::Variable {
                    self.describe(instruction.id)?;
                }
                self.instruction(Part::Code, instruction)?;
            }
        }
        self.put(Part::Code, Op::FunctionEnd, &[])
    }

    fn instruction(&mut self, part: Part, instruction: &Instruction) -> Result {
        self.declare(instruction.ty)?;
        instruction.ids().try_for_each(|id| self.declare(id))?;
        let set = if instruction.op == Op::ExtInst { self.extended_set } else { 0 };
        let mut head = vec![instruction.ty, instruction.id, set];
        head.retain(|&id| id != 0);
        self.put(part, instruction.op, &[&head, &instruction.args])
    }
}

fn length_as_uint(module: &Module, length: Id) -> Result<Id> {
    match module.bits(length).map(i32::try_from) {
        Some(Ok(length @ 1..)) => Ok(module.uint(length as u32)),
        _ => module.refuse("an array's length is not between 1 and 2,147,483,647"),
    }
}
