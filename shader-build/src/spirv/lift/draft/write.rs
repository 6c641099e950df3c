//! From a [`Draft`] to the module that naga's reader takes.
//!
//! It is not whole. Entry points and most decorations are left out, because the reader loses part of
//! them; the passes on naga's IR put them in. With no layout decorations, every type gets WGSL's
//! natural layout.

use naga::{FastHashSet, Scalar, ScalarKind};
use rspirv::spirv::{Decoration, FunctionControl, MAGIC_NUMBER, Op};

use super::{Draft, Function, Result, Type};
use crate::spirv::module::{Id, Instruction, Module, words_of};

/// Globals keep their order, and a function's name is its id.
pub fn write(module: &Draft) -> Result<Module> {
    let (extended_set, declared, parts) = (module.new_id(), <_>::default(), <_>::default());
    let mut writer = Writer { module, extended_set, declared, parts };
    writer.put(Op::ExtInstImport, 0, extended_set, &words_of("GLSL.std.450"))?;
    // The reader looks these up to split off an array layer, and panics without them.
    for scalar in [Scalar::I32, Scalar::U32] {
        writer.declare(module.numeric(scalar, 2))?;
    }
    for (&id, global) in &module.globals {
        module.line.set(global.line);
        let args = [&[global.class as u32], global.initializer.as_slice()].concat();
        writer.instruction(&Instruction::new(Op::Variable, module.type_of(id), id, &args))?;
    }
    for constant in module.constants() {
        if module.decoration(constant.id, Decoration::SpecId).is_some() {
            writer.declare(constant.id)?;
        }
    }
    module.functions.iter().try_for_each(|function| writer.function(function))?;
    let header = [MAGIC_NUMBER, u32::from_be_bytes([0, 1, 3, 0]), 0, module.new_id(), 0];
    Ok(Module::new(header, writer.parts.into_iter().flatten().collect()))
}

struct Writer<'a> {
    module: &'a Draft,
    extended_set: Id,
    declared: FastHashSet<Id>,
    /// Names, decorations, declarations and code.
    parts: [Vec<Instruction>; 4],
}

impl Writer<'_> {
    fn put(&mut self, op: Op, ty: Id, id: Id, args: &[u32]) -> Result {
        let set = if op == Op::ExtInst { self.extended_set } else { 0 };
        let it = Instruction { op, ty, id, set, args: args.to_vec(), line: self.module.line.get() };
        if it.word_count() > u16::MAX.into() {
            return self.module.refuse("a value has more than 65,000 parts");
        }
        let is_declared =
            self.module.globals.contains_key(&id) || self.module.constant(id).is_some();
        let part = match op {
            Op::ExtInstImport | Op::Name | Op::MemberName => 0,
            Op::Decorate => 1,
            _ if op.is_type() || is_declared => 2,
            _ => 3,
        };
        self.parts[part].push(it);
        Ok(())
    }

    fn name(&mut self, op: Op, target: &[u32], name: &str) -> Result {
        if name.is_empty() {
            Ok(())
        } else {
            self.put(op, 0, 0, &[target, &words_of(name)].concat())
        }
    }

    fn describe(&mut self, id: Id) -> Result {
        self.name(Op::Name, &[id], self.module.name(id))?;
        for decoration in [Decoration::DescriptorSet, Decoration::Binding, Decoration::SpecId] {
            if let Some(value) = self.module.decoration(id, decoration) {
                self.put(Op::Decorate, 0, 0, &[id, decoration as u32, value])?;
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
            return self.instruction(&constant);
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
                    self.name(Op::MemberName, &[id, index], &member.name)?;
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
        self.put(op, 0, id, &operands)
    }

    fn declared(&mut self, id: Id) -> Result<Id> {
        self.declare(id).map(|()| id)
    }

    fn function(&mut self, function: &Function) -> Result {
        let module = self.module;
        module.line.set(function.line());
        let (ty, mut signature) = (module.new_id(), vec![self.declared(function.result)?]);
        for &parameter in &function.parameters {
            signature.push(self.declared(module.type_of(parameter))?);
        }
        self.put(Op::TypeFunction, 0, ty, &signature)?;
        self.name(Op::Name, &[function.id], &function.id.to_string())?;
        self.put(Op::Function, function.result, function.id, &[FunctionControl::NONE.bits(), ty])?;
        for &parameter in &function.parameters {
            self.describe(parameter)?;
            self.put(Op::FunctionParameter, module.type_of(parameter), parameter, &[])?;
        }
        let mut locals = function.locals.iter();
        for block in &function.blocks {
            self.put(Op::Label, 0, block.label, &[])?;
            for instruction in locals.by_ref().chain(&block.instructions) {
                module.line.set(instruction.line);
                self.instruction(instruction)?;
            }
        }
        self.put(Op::FunctionEnd, 0, 0, &[])
    }

    fn instruction(&mut self, it: &Instruction) -> Result {
        [it.ty].into_iter().chain(it.ids()).try_for_each(|id| self.declare(id))?;
        if it.op == Op::Variable {
            self.describe(it.id)?;
        }
        self.put(it.op, it.ty, it.id, &it.args)
    }
}

fn length_as_uint(module: &Draft, length: Id) -> Result<Id> {
    match module.bits(length).map(i32::try_from) {
        Some(Ok(length @ 1..)) => Ok(module.uint(length as u32)),
        _ => module.refuse("an array's length is not between 1 and 2,147,483,647"),
    }
}
