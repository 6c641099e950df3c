//! Gives each buffer a type whose natural layout is the one that the source declares.
//!
//! WGSL and MSL cannot state an offset or a stride, so they cannot say std140's arrays of scalars,
//! its `mat2`, a matrix by rows or Direct3D's packing. Such a buffer gets a [`record`] in place of
//! its type, and its loads and stores go part by part. Values outside buffers keep their types.

pub mod aliases;
mod pointer;
mod record;
mod shape;

use std::rc::Rc;

use naga::{FastHashMap, FastHashSet, Scalar, StorageAccess};
use rspirv::spirv::{Decoration, Op, StorageClass};

use self::pointer::{Pointer, Within};
use self::record::{Builder, Record};
use self::shape::{Reader, Rules, Shape};
use super::draft::{Chain, Decorations, Draft, Edit, Global, Id, Instruction, Result, Type};

struct Buffer {
    is_array: bool,
    has_atomics: bool,
    stored: Option<(Rc<Record>, Rc<Shape>)>,
}

pub fn lay_out(module: &mut Draft) -> Result {
    let atomics = module.instructions().filter(|instruction| instruction.is_atomic());
    let atomic: FastHashSet<Id> = atomics.map(|it| module.chain(it.args[0]).root).collect();
    let mut buffers = FastHashMap::default();
    for (id, global) in module.globals.clone() {
        if matches!(
            global.class,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant
        ) {
            buffers.insert(id, retype(module, id, global, atomic.contains(&id))?);
        }
    }
    buffers.retain(|_, buffer: &mut Buffer| buffer.stored.is_some() || buffer.has_atomics);
    if buffers.is_empty() {
        return Ok(());
    }
    module.rewrite(|module, instruction| {
        let Instruction { op, ty, ref args, .. } = *instruction;
        let Some(chain) = module.first_chain(instruction) else { return Ok(Edit::Keep) };
        let Some(buffer) = buffers.get(&chain.root) else { return Ok(Edit::Keep) };
        let pointer = || buffer.follow(module, &chain);
        match op {
            Op::AccessChain | Op::CopyObject => {}
            Op::Load => return Ok(Edit::Replace(pointer()?.load(buffer.has_atomics)?)),
            Op::Store => pointer()?.store(args[1], buffer.has_atomics)?,
            // A runtime-sized array is the last member of a record too.
            Op::ArrayLength => {
                let member = buffer
                    .stored
                    .as_ref()
                    .map_or(args[1], |(record, _)| record.slots.len() as u32 - 1);
                let block = module.access(chain.root, &chain.indices);
                return Ok(Edit::Replace(module.op(op, ty, &[block, member])));
            }
            _ => {
                let args = [&[pointer()?.emit()?], &args[1..]].concat();
                module.emit(Instruction { args, ..instruction.clone() });
            }
        }
        Ok(Edit::Remove)
    })
}

fn retype(module: &mut Draft, id: Id, mut global: Global, has_atomics: bool) -> Result<Buffer> {
    module.line.set(global.line);
    let (block, length) = match module.ty(global.ty) {
        Type::Array(block, length) => (block, Some(length)),
        _ => (global.ty, None),
    };
    let Type::Struct(members) = module.ty(block) else {
        return module
            .refuse(format!("`{}` is not a buffer or one array of them", module.name(id)));
    };
    if module.decoration(block, Decoration::BufferBlock).is_some() {
        global.class = StorageClass::StorageBuffer;
    }
    // naga has no write-only buffer, so `NonReadable` is passed over.
    if module.decoration(id, Decoration::NonWritable).is_some()
        || members.iter().all(|member| member.decorations.has(Decoration::NonWritable))
    {
        global.access = StorageAccess::LOAD;
    }
    for shared in [Decoration::Coherent, Decoration::Volatile] {
        if members.iter().any(|member| member.decorations.has(shared)) {
            module.decorations.entry(id).or_default().0.push((shared, 0));
        }
    }
    if length == Some(None) && global.class != StorageClass::StorageBuffer {
        return module.refuse(format!(
            "`{}` is an array of uniform buffers with no length",
            module.name(id)
        ));
    }

    // Immediates are a constant buffer in HLSL.
    let rules = Rules {
        is_uniform: global.class != StorageClass::StorageBuffer,
        allows_arrays: global.class != StorageClass::PushConstant,
        has_atomics,
    };
    let shape = Reader { module, rules, made: 0 }.shape(block, &Decorations::default())?;
    let is_short = |scalar| matches!(scalar, Scalar::I16 | Scalar::U16);
    if global.class == StorageClass::PushConstant && shape.has_scalar(module, &is_short) {
        return module.refuse_with(
            "16-bit integers in push constants have no translation",
            "pack each pair of them into a 32-bit integer",
        );
    }
    let mut buffer = Buffer { is_array: length.is_some(), has_atomics, stored: None };
    if shape.natural.is_none() {
        let mut names = Vec::new();
        let record = Builder::new(module, rules, &shape, &mut names).block()?;
        module.names.extend(names);
        global.ty =
            length.map_or(record.ty, |length| module.intern(Type::Array(record.ty, length)));
        buffer.stored = Some((record, shape));
    }
    module.set_global(id, global);
    Ok(buffer)
}

impl Buffer {
    fn follow<'a>(&self, module: &'a Draft, chain: &Chain) -> Result<Pointer<'a>> {
        let Some((binding, inner)) = chain.indices.split_at_checked(self.is_array.into()) else {
            return module.refuse("an array of buffers is used whole");
        };
        let within = self.stored.clone().map(|(record, shape)| Within {
            record,
            offset: 0,
            shape,
            column: None,
        });
        let block = Pointer { module, root: chain.root, path: binding.to_vec(), within };
        inner.iter().try_fold(block, |pointer, &index| pointer.index(index))
    }
}

#[test]
#[ignore = "needs glslang"]
fn an_array_of_scalars_keeps_its_stride() {
    let source = "layout(binding = 0) uniform U { float a[2]; float b; };
        void main() { o.x = a[1] + b; }";
    crate::spirv::lift::testing::check(
        lay_out as _,
        "frag",
        source,
        ["4 bytes apart", "u.a[1i].value"],
    );
}
