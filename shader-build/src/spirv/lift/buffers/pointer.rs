//! Follows the source's pointers through a [`Record`], and loads and stores through them.

use std::rc::Rc;

use rspirv::spirv::Op;

use super::record::Record;
use super::shape::{Kind, Shape};
use crate::spirv::lift::composites::MAX_PARTS;
use crate::spirv::lift::draft::{Draft, Id, Result, Type};

#[derive(Clone)]
pub struct Pointer<'a> {
    pub module: &'a Draft,
    pub root: Id,
    pub path: Vec<Id>,
    /// With none, `path` leads to a value of the very type that the source means.
    pub within: Option<Within>,
}

/// A place in the record that `path` leads to.
#[derive(Clone)]
pub struct Within {
    pub record: Rc<Record>,
    pub offset: u32,
    pub shape: Rc<Shape>,
    /// Of a matrix by rows: the column, which waits until the row is known.
    pub column: Option<Id>,
}

impl Pointer<'_> {
    pub fn index(&self, index: Id) -> Result<Self> {
        let module = self.module;
        let Some(within) = &self.within else { return Ok(self.then(&[index], None)) };
        let constant = module.bits(index).map(|index| index as u32);
        match (&within.shape.kind, within.column) {
            (Kind::Transposed(_), None) => {
                Ok(self.then(&[], Some(Within { column: Some(index), ..within.clone() })))
            }
            (Kind::Transposed(rows), Some(column)) => {
                self.part(within, 0, rows).index(index)?.index(column)
            }
            (Kind::Struct(fields), _) => {
                match constant.and_then(|index| fields.get(index as usize)) {
                    Some(field) => Ok(self.part(within, field.offset, &field.shape)),
                    None => module.refuse("the SPIR-V is malformed: a struct has no such member"),
                }
            }
            (&Kind::Sequence { ref element, length, stride }, _) => {
                if let Some((slot, record)) = self.list(within) {
                    let inner = self.then(&[module.uint(slot), index], None);
                    return Ok(match record {
                        Some(record) => {
                            inner.part(&Within { record, offset: 0, ..within.clone() }, 0, element)
                        }
                        None => inner,
                    });
                }
                match constant.filter(|&index| Some(index) < length) {
                    Some(index) => Ok(self.part(within, index * stride, element)),
                    // Only what is never written gets spread out, so a copy will do.
                    None => {
                        let copy = module.local(within.shape.ty);
                        module.store(copy, self.load(false)?);
                        Ok(Self { module, root: copy, path: vec![index], within: None })
                    }
                }
            }
            (Kind::Scalar, _) => module.refuse("the SPIR-V is malformed: a scalar is indexed"),
        }
    }

    /// The slot of the array that stands for the sequence here, and the record of its elements.
    fn list(&self, within: &Within) -> Option<(u32, Option<Rc<Record>>)> {
        let (index, slot) = within.record.slot_at(within.offset)?;
        let list = slot
            .list
            .as_ref()
            .filter(|list| list.of == within.shape.ty && slot.offset == within.offset)?;
        Some((index, list.element.clone()))
    }

    fn then(&self, steps: &[Id], within: Option<Within>) -> Self {
        Self { module: self.module, root: self.root, path: [&self.path, steps].concat(), within }
    }

    /// The part of this shape, `offset` bytes further on.
    fn part(&self, within: &Within, offset: u32, shape: &Rc<Shape>) -> Self {
        let offset = within.offset.saturating_add(offset);
        match within.record.slot_at(offset) {
            Some((index, slot))
                if slot.offset == offset && slot.ty == shape.ty && shape.natural.is_some() =>
            {
                self.then(&[self.module.uint(index)], None)
            }
            _ => self.then(
                &[],
                Some(Within {
                    record: within.record.clone(),
                    offset,
                    shape: shape.clone(),
                    column: None,
                }),
            ),
        }
    }

    /// The pointer itself. For a scalar in an array's padding, that has the padding's type.
    pub fn emit(&self) -> Result<Id> {
        let module = self.module;
        let mut path = self.path.clone();
        let mut place =
            self.within.as_ref().map(|within| (&within.record, within.offset, within.shape.ty));
        while let Some((record, offset, ty)) = place.take() {
            let overlap = || module.refuse("members of a buffer overlap");
            let Some((index, slot)) = record.slot_at(offset) else { return overlap() };
            path.push(module.uint(index));
            let offset = offset - slot.offset;
            match slot.list.as_ref().and_then(|list| Some((list.element.as_ref()?, list.stride))) {
                Some((element, stride)) => {
                    path.push(module.uint(offset / stride));
                    place = Some((element, offset % stride, ty));
                }
                None if offset == 0 && slot.size == module.scalar(ty).width.into() => {}
                None => return overlap(),
            }
        }
        Ok(module.access(self.root, &path))
    }

    /// The type that the source sees here.
    fn ty(&self) -> Id {
        let module = self.module;
        match &self.within {
            Some(Within { shape, column: Some(_), .. }) => module.part_type(shape.ty, 0),
            Some(within) => within.shape.ty,
            None => self
                .path
                .iter()
                .fold(module.pointee(module.type_of(self.root)).unwrap_or(0), |ty, &index| {
                    module.part_type(ty, module.bits(index).unwrap_or(0) as u32)
                }),
        }
    }

    /// How many parts a load or a store goes by. With none, it takes the value at once.
    fn parts(&self, has_atomics: bool) -> Result<u32> {
        let (module, ty) = (self.module, self.ty());
        let (count, scalars) =
            (module.part_count(ty), self.within.as_ref().map(|it| it.shape.scalars));
        if scalars.is_none()
            && !(has_atomics && matches!(module.ty(ty), Type::Struct(_) | Type::Array(..)))
        {
            return Ok(0);
        }
        if scalars.unwrap_or(count) > MAX_PARTS {
            return module.refuse(format!("a value of over {MAX_PARTS} parts is copied whole"));
        }
        Ok(count)
    }

    /// The transpose that the buffer holds, if this is a whole matrix by rows.
    fn transpose(&self) -> Option<Self> {
        let within = self.within.as_ref().filter(|within| within.column.is_none())?;
        let Kind::Transposed(rows) = &within.shape.kind else { return None };
        Some(self.part(within, 0, rows))
    }

    pub fn load(&self, has_atomics: bool) -> Result<Id> {
        let (module, ty) = (self.module, self.ty());
        if let Some(transpose) = self.transpose() {
            return Ok(module.op(Op::Transpose, ty, &[transpose.load(has_atomics)?]));
        }
        let part = |index| self.index(module.uint(index))?.load(has_atomics);
        Ok(match self.parts(has_atomics)? {
            0 => module.bitcast(module.load(self.emit()?), ty),
            count => module.construct(ty, &(0..count).map(part).collect::<Result<Vec<_>>>()?),
        })
    }

    pub fn store(&self, value: Id, has_atomics: bool) -> Result {
        let module = self.module;
        if !module.globals.contains_key(&self.root) {
            return module.refuse("a store at a run-time index goes into the padding of an array");
        }
        if let Some(transpose) = self.transpose() {
            return transpose
                .store(module.op(Op::Transpose, transpose.ty(), &[value]), has_atomics);
        }
        let count = self.parts(has_atomics)?;
        if count == 0 {
            let pointer = self.emit()?;
            module.store(
                pointer,
                module.bitcast(value, module.pointee(module.type_of(pointer)).unwrap_or(0)),
            );
        }
        (0..count).try_for_each(|index| {
            self.index(module.uint(index))?.store(module.extract(value, index), has_atomics)
        })
    }
}
