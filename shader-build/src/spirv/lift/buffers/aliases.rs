//! Makes one buffer of plain words from storage buffers that share a binding.
//!
//! GLSL lets a shader see the same bytes through several blocks. naga allows an entry point one
//! resource at each binding, so every access to such a block goes to the words at its offset.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use naga::{FastHashMap, Scalar, ScalarKind};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::shape::{Kind, Reader, Rules, Shape};
use crate::spirv::lift::draft::{
    Decorations, Draft, Edit, Global, Id, Instruction, Member, Result, Type,
};

/// The most words that one load or store is taken apart into.
const MAX_WORDS: u32 = 1 << 14;

pub fn merge(module: &mut Draft) -> Result {
    // For each block: the buffer of words that it is now a view of, and its layout.
    let mut views = FastHashMap::default();
    for group in sharers(module) {
        let shapes =
            group.iter().map(|&id| shape(module, id, &group)).collect::<Result<Vec<_>>>()?;
        let words = declare(module, &group, &shapes);
        views.extend(group.into_iter().zip(shapes).map(|(id, shape)| (id, (words, shape))));
    }
    if views.is_empty() {
        return Ok(());
    }
    module.rewrite(|module, instruction| {
        let Instruction { op, ty, ref args, .. } = *instruction;
        let Some(chain) = module.first_chain(instruction) else { return Ok(Edit::Keep) };
        let Some((words, shape)) = views.get(&chain.root) else { return Ok(Edit::Keep) };
        if matches!(op, Op::AccessChain | Op::CopyObject) {
            return Ok(Edit::Remove);
        }
        let block = Place {
            words: *words,
            known: 0,
            computed: None,
            ty: shape.ty,
            view: View::Whole(shape),
        };
        let place = chain.indices.iter().fold(block, |place, &index| place.index(module, index));
        if op != Op::ArrayLength && matches!(place.view, View::Whole(it) if it.scalars > MAX_WORDS)
        {
            return module.refuse(format!("over {MAX_WORDS} values are copied at once"));
        }
        Ok(match op {
            Op::Load => Edit::Replace(place.load(module)),
            Op::Store => {
                place.store(module, args[1]);
                Edit::Remove
            }
            Op::ArrayLength => {
                let array = place.part(module, args[1]);
                let all = module.op(op, ty, &[*words, 0]);
                let own = module.with_literal(Op::ISub, all, array.known.into());
                let stride = array.part(module, 1).known - array.known;
                Edit::Replace(module.with_literal(Op::UDiv, own, stride.into()))
            }
            _ => place.atomic(module, instruction)?,
        })
    })?;
    module.globals.retain(|id, _| !views.contains_key(id));
    Ok(())
}

/// The globals at each binding of which one entry point uses several.
fn sharers(module: &Draft) -> Vec<Vec<Id>> {
    let mut by_binding = BTreeMap::<_, Vec<Id>>::new();
    for &id in module.globals.keys() {
        if let Some(binding) = module.decoration(id, Decoration::Binding) {
            let set = module.decoration(id, Decoration::DescriptorSet).unwrap_or(0);
            by_binding.entry((set, binding)).or_default().push(id);
        }
    }
    by_binding.retain(|_, group| group.len() > 1);
    if by_binding.is_empty() {
        return Vec::new();
    }
    let functions: FastHashMap<_, _> = module.functions.iter().map(|it| (it.id, it)).collect();
    let reached = module.entry_points.iter().map(|entry| {
        let (mut used, mut pending) = (BTreeSet::new(), vec![entry.function]);
        while let Some(next) = pending.pop() {
            let body = functions.get(&next).into_iter().flat_map(|it| it.instructions());
            pending.extend(body.flat_map(Instruction::ids).filter(|id| used.insert(*id)));
        }
        used
    });
    let reached: Vec<_> = reached.collect();
    let is_shared = |group: &Vec<Id>| {
        reached.iter().any(|used| group.iter().filter(|id| used.contains(id)).count() > 1)
    };
    by_binding.into_values().filter(is_shared).collect()
}

/// A block with no instance name goes by its own.
fn name(module: &Draft, id: Id) -> &str {
    Some(module.name(id)).filter(|it| !it.is_empty()).unwrap_or(module.name(module.globals[&id].ty))
}

fn shape(module: &Draft, id: Id, group: &[Id]) -> Result<Rc<Shape>> {
    let Global { class, ty, line, .. } = module.globals[&id];
    module.line.set(line);
    let is_storage = class == StorageClass::StorageBuffer
        || module.decoration(ty, Decoration::BufferBlock).is_some();
    if is_storage && matches!(module.ty(ty), Type::Struct(_)) {
        let rules = Rules { is_uniform: false, allows_arrays: true, has_atomics: false };
        let shape = Reader { module, rules, made: 0 }.shape(ty, &Decorations::default())?;
        if !shape.has_scalar(module, &|it| it.width != 4) {
            return Ok(shape);
        }
    }
    let other = group.iter().find(|it| **it != id).map_or("", |other| name(module, *other));
    module.refuse_with(
        format!(
            "`{}` shares its binding with `{other}`, and only storage buffers of 32-bit numbers \
             can do that outside Vulkan",
            name(module, id)
        ),
        "give each a binding of its own, and bind the same resource to both",
    )
}

/// The bytes up to the end of its last number, unless it ends in a runtime-sized array.
fn extent(shape: &Shape) -> Option<u32> {
    match &shape.kind {
        Kind::Scalar => Some(4),
        Kind::Sequence { element, length, stride } => {
            Some((((*length)? - 1) * stride).saturating_add(extent(element)?))
        }
        Kind::Struct(fields) => fields
            .iter()
            .try_fold(0, |end, it| Some(it.offset.saturating_add(extent(&it.shape)?).max(end))),
        Kind::Transposed(inner) => extent(inner),
    }
}

fn declare(module: &mut Draft, group: &[Id], shapes: &[Rc<Shape>]) -> Id {
    let bytes = shapes.iter().try_fold(4, |most, shape| Some(extent(shape)?.max(most)));
    let length = bytes.map(|bytes| module.uint(bytes / 4));
    let ty = module.intern(Type::Array(module.numeric(Scalar::U32, 1), length));
    module.decorations.insert(ty, Decorations(vec![(Decoration::ArrayStride, 4)]));

    let has = |id: Id, wanted| {
        let Type::Struct(members) = module.ty(module.globals[&id].ty) else { return [false; 2] };
        let on_members = members.iter().filter(|it| it.decorations.has(wanted)).count();
        let on_all = module.decoration(id, wanted).is_some() || on_members == members.len();
        [on_all || on_members > 0, on_all]
    };
    let mut shared = vec![(Decoration::Offset, 0)];
    for wanted in [Decoration::Coherent, Decoration::Volatile] {
        shared.extend(group.iter().any(|&id| has(id, wanted)[0]).then_some((wanted, 0)));
    }
    let is_read_only = group.iter().all(|&id| has(id, Decoration::NonWritable)[1]);
    shared.extend(is_read_only.then_some((Decoration::NonWritable, 0)));
    let member = Member { ty, name: "words".to_owned(), decorations: Decorations(shared) };
    let block = module.intern(Type::Struct([member].into()));

    let (id, first) = (module.new_id(), group[0]);
    let slot = [Decoration::DescriptorSet, Decoration::Binding];
    let slot = slot.map(|it| (it, module.decoration(first, it).unwrap_or(0)));
    module.decorations.insert(id, Decorations(slot.into()));
    module.names.insert(id, name(module, first).to_owned());
    module.names.insert(block, "Words".to_owned());
    let line = module.globals[&first].line;
    module.set_global(id, Global { line, ..Global::new(StorageClass::StorageBuffer, block) });
    id
}

/// A value of the type `ty` in a buffer of words: at a known word, plus maybe a computed number.
#[derive(Clone, Copy)]
struct Place<'a> {
    words: Id,
    known: u32,
    computed: Option<Id>,
    ty: Id,
    view: View<'a>,
}

#[derive(Clone, Copy)]
enum View<'a> {
    Whole(&'a Shape),
    /// A column of a matrix by rows, with the bytes between its components, or one of those.
    Column(u32),
}

impl Place<'_> {
    fn part(self, module: &Draft, index: u32) -> Self {
        let (bytes, view) = match self.view {
            View::Column(stride) => (index.wrapping_mul(stride), self.view),
            View::Whole(shape) => match &shape.kind {
                Kind::Struct(fields) if let Some(field) = fields.get(index as usize) => {
                    (field.offset, View::Whole(&field.shape))
                }
                Kind::Sequence { element, stride, .. } => {
                    (index.wrapping_mul(*stride), View::Whole(element))
                }
                Kind::Transposed(rows) if let Kind::Sequence { stride, .. } = rows.kind => {
                    (index.wrapping_mul(4), View::Column(stride))
                }
                _ => (0, self.view),
            },
        };
        let ty = module.part_type(self.ty, index);
        Self { known: self.known.wrapping_add(bytes / 4), ty, view, ..self }
    }

    fn index(self, module: &Draft, index: Id) -> Self {
        if let Some(index) = module.bits(index) {
            return self.part(module, index as u32);
        }
        let stride = self.part(module, 1).known.wrapping_sub(self.known);
        let index = module.as_32_bits(index, ScalarKind::Uint);
        let step = module.with_literal(Op::IMul, index, stride.into());
        let computed = self.computed.map_or(step, |earlier| module.binary(Op::IAdd, earlier, step));
        Self { computed: Some(computed), ..self.part(module, 0) }
    }

    fn pointer(self, module: &Draft) -> Id {
        let known = module.uint(self.known);
        let word = self.computed.map_or(known, |it| module.binary(Op::IAdd, it, known));
        module.access(self.words, &[module.uint(0), word])
    }

    fn load(self, module: &Draft) -> Id {
        match module.part_count(self.ty) {
            0 => module.bitcast(module.load(self.pointer(module)), self.ty),
            count => {
                let parts = (0..count).map(|index| self.part(module, index).load(module));
                module.construct(self.ty, &parts.collect::<Vec<_>>())
            }
        }
    }

    fn store(self, module: &Draft, value: Id) {
        match module.part_count(self.ty) {
            0 => module.store(self.pointer(module), module.as_kind(value, ScalarKind::Uint)),
            count => (0..count)
                .for_each(|at| self.part(module, at).store(module, module.extract(value, at))),
        }
    }

    fn atomic(self, module: &Draft, atomic: &Instruction) -> Result<Edit> {
        if matches!(atomic.op, Op::AtomicSMin | Op::AtomicSMax | Op::AtomicFAddEXT) {
            return module.refuse_with(
                "a buffer that shares its binding has only the atomics of unsigned integers",
                "give this buffer a binding of its own, and bind the same resource to both",
            );
        }
        // The pointer, the scope and the semantics come before the values.
        let values = if atomic.op == Op::AtomicCompareExchange { 4 } else { 3 };
        let mut args = atomic.args.clone();
        args[0] = self.pointer(module);
        args.iter_mut().skip(values).for_each(|it| *it = module.as_kind(*it, ScalarKind::Uint));
        if atomic.op == Op::AtomicStore {
            module.statement(atomic.op, &args);
            return Ok(Edit::Remove);
        }
        let old = module.op(atomic.op, module.numeric(Scalar::U32, 1), &args);
        Ok(Edit::Replace(module.bitcast(old, atomic.ty)))
    }
}

#[test]
#[ignore = "needs glslang"]
fn two_blocks_are_one_buffer_of_words() {
    let source =
        "layout(binding = 0) buffer A { float a; }; layout(binding = 0) buffer B { int b; };
        void main() { a = b; }";
    crate::spirv::lift::testing::check(
        merge as _,
        "frag",
        source,
        ["the same binding", "struct Words { words: array<u32, 1>, }"],
    );
}
