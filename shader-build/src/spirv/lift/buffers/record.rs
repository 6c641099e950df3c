//! A struct whose natural layout puts every scalar of a [`Shape`] where the buffer has it.
//!
//! What is natural already stays whole. Other structs are spread out in the one that holds them,
//! other arrays get padded elements, and a vector off its alignment becomes scalars.

use std::rc::Rc;

use naga::Scalar;

use super::shape::{Kind, Layout, Rules, Shape};
use crate::sort::Sort;
use crate::spirv::lift::composites::MAX_PARTS;
use crate::spirv::lift::draft::{Draft, Id, Member, Result, Type};

pub struct Record {
    pub ty: Id,
    /// In order. Only padding that alignment leaves anyway is not covered.
    pub slots: Vec<Slot>,
}

pub struct Slot {
    pub offset: u32,
    pub size: u32,
    pub ty: Id,
    pub list: Option<List>,
}

/// An array that stands for a sequence.
pub struct List {
    /// The sequence's own type.
    pub of: Id,
    pub stride: u32,
    /// With none, the elements have their own type.
    pub element: Option<Rc<Record>>,
}

impl Record {
    /// The index of the slot that covers `offset`.
    pub fn slot_at(&self, offset: u32) -> Option<(u32, &Slot)> {
        let index = self.slots.partition_point(|slot| slot.offset <= offset).checked_sub(1)?;
        let slot = &self.slots[index];
        (offset - slot.offset < slot.size).then_some((index as u32, slot))
    }
}

pub struct Builder<'a> {
    module: &'a Draft,
    rules: Rules,
    /// The names of the structs that were made.
    names: &'a mut Vec<(Id, String)>,
    /// What divides every address that the record can have.
    max_alignment: u32,
    /// The whole buffer, and where in it the record lies. For that of an array's elements, it is
    /// where the last one does.
    place: (&'a Shape, u32),
    slots: Vec<Slot>,
    members: Vec<Member>,
    layout: Layout,
}

impl<'a> Builder<'a> {
    pub fn new(
        module: &'a Draft,
        rules: Rules,
        buffer: &'a Shape,
        names: &'a mut Vec<(Id, String)>,
    ) -> Self {
        let layout = Layout { size: 0, alignment: 1 };
        Self {
            module,
            rules,
            names,
            max_alignment: 32,
            place: (buffer, 0),
            slots: Vec::new(),
            members: Vec::new(),
            layout,
        }
    }

    /// The record of a whole buffer.
    pub fn block(mut self) -> Result<Rc<Record>> {
        let shape = self.place.0;
        self.spread(shape, "", 0, u32::MAX)?;
        let name = self.module.name(shape.ty).to_owned();
        Ok(self.finish(name))
    }

    fn finish(self, name: String) -> Rc<Record> {
        let ty = self.module.intern(Type::Struct(self.members.into()));
        self.names.push((ty, name));
        Rc::new(Record { ty, slots: self.slots })
    }

    /// `limit` is where the next thing starts.
    fn add(&mut self, shape: &Shape, name: &str, offset: u32, limit: u32) -> Result {
        // Direct3D packs small members into the last element of an array. They are its padding.
        if offset < self.layout.size {
            return Ok(());
        }
        match self.fit(shape, offset, limit, self.max_alignment) {
            Some(layout) => self.push(name, offset, layout, shape.ty, None),
            None => self.spread(shape, name, offset, limit),
        }
    }

    fn fit(&self, shape: &Shape, offset: u32, limit: u32, max_alignment: u32) -> Option<Layout> {
        let layout = shape.layout_at(self.module, offset, self.rules);
        // Padding would follow it at once.
        let layout = layout.filter(|_| !shape.is_wide_triple(self.module))?;
        (layout.alignment <= max_alignment && offset + layout.size <= limit).then_some(layout)
    }

    fn spread(&mut self, shape: &Shape, name: &str, offset: u32, limit: u32) -> Result {
        let inner_name = |part: &str| format!("{name}_{part}").trim_matches('_').to_owned();
        if offset >= 1 << 30 {
            return self.module.refuse("a buffer is over 1 GiB");
        }
        match shape.kind {
            Kind::Scalar => {
                self.module.refuse(format!("`{name}` is misaligned, or overlaps another member"))
            }
            Kind::Transposed(ref inner) => self.add(inner, name, offset, limit),
            Kind::Struct(ref fields) => {
                let mut fields: Vec<_> = fields.iter().collect();
                fields.order_by_key(|field| field.offset);
                fields.iter().enumerate().try_for_each(|(index, field)| {
                    let limit = fields.get(index + 1).map_or(limit, |next| offset + next.offset);
                    self.add(&field.shape, &inner_name(&field.name), offset + field.offset, limit)
                })
            }
            Kind::Sequence { ref element, length: Some(length), stride }
                if !self.rules.allows_arrays
                    || self.rules.is_uniform && !(offset | stride).is_multiple_of(16) =>
            {
                (0..length).try_for_each(|index| {
                    let start = offset + index * stride;
                    self.add(
                        element,
                        &inner_name(&index.to_string()),
                        start,
                        limit.min(start + stride),
                    )
                })
            }
            Kind::Sequence { ref element, length, stride } => {
                let last = offset + stride * (length.unwrap_or(1) - 1);
                let room = limit.saturating_sub(last).min(stride);
                let (list, ty, alignment) =
                    self.list(shape.ty, element, name, [offset, last], stride, room)?;
                let ty = self.module.intern(Type::Array(ty, length.map(|it| self.module.uint(it))));
                self.push(
                    name,
                    offset,
                    Layout { size: stride * length.unwrap_or(1), alignment },
                    ty,
                    Some(list),
                )
            }
        }
    }

    /// With the type and alignment of its elements. The last one has only `room` bytes to itself.
    fn list(
        &mut self,
        of: Id,
        element: &Shape,
        name: &str,
        [offset, last]: [u32; 2],
        stride: u32,
        room: u32,
    ) -> Result<(List, Id, u32)> {
        let max_alignment = 1 << (self.max_alignment | offset | stride).trailing_zeros();
        let whole = self.fit(element, 0, room, max_alignment);
        if let Some(layout) = whole.filter(|layout| layout.stride() == stride && room == stride) {
            return Ok((List { of, stride, element: None }, element.ty, layout.alignment));
        }
        let place = (self.place.0, self.place.1.saturating_add(last));
        let mut inner = Builder {
            max_alignment,
            place,
            ..Builder::new(self.module, self.rules, place.0, self.names)
        };
        match element.kind {
            Kind::Struct(_) => inner.spread(element, "", 0, room)?,
            _ => inner.add(element, "value", 0, room)?,
        }
        inner.pad(stride)?;
        let alignment = inner.layout.alignment;
        let own_name = self.module.name(element.ty);
        let name = if own_name.is_empty() { name } else { own_name };
        let record = inner.finish(format!("Stored{}", heck::AsUpperCamelCase(name)));
        let ty = record.ty;
        Ok((List { of, stride, element: Some(record) }, ty, alignment))
    }

    fn push(
        &mut self,
        name: &str,
        offset: u32,
        layout: Layout,
        ty: Id,
        list: Option<List>,
    ) -> Result {
        if offset != self.layout.size.next_multiple_of(layout.alignment) {
            self.pad(offset)?;
        }
        if self.slots.len() >= MAX_PARTS as usize {
            return self
                .module
                .refuse(format!("this buffer's layout takes over {MAX_PARTS} members to say"));
        }
        self.members.push(Member { ty, name: name.to_owned(), ..Member::default() });
        self.slots.push(Slot { offset, size: layout.size, ty, list });
        self.layout = Layout {
            size: offset + layout.size,
            alignment: self.layout.alignment.max(layout.alignment),
        };
        Ok(())
    }

    /// The scalar, and its width, that the buffer packs into a `gap` at the end of an array's last
    /// element. The usual padding of 32 bits could stand only for one of 32 bits.
    fn guest(&self, offset: u32, gap: u32) -> Option<(Id, u32)> {
        let (buffer, start) = self.place;
        let ty = (gap < 16).then(|| buffer.scalar_at(start.saturating_add(offset)))??;
        let width = u32::from(self.module.scalar(ty).width);
        let fits = width <= gap.min(self.max_alignment) && offset.is_multiple_of(width);
        (width != 4 && fits).then_some((ty, width))
    }

    fn pad(&mut self, until: u32) -> Result {
        let module = self.module;
        while self.layout.size < until {
            let (offset, gap) = (self.layout.size, until - self.layout.size);
            let (ty, size, alignment) = if let Some((ty, width)) = self.guest(offset, gap) {
                (ty, width, width)
            } else if gap >= 16 && offset.is_multiple_of(16) && !self.rules.allows_arrays {
                (module.numeric(Scalar::U32, 4), 16, 16)
            } else if gap >= 64 && offset.is_multiple_of(16) {
                let width = if self.rules.is_uniform { 16 } else { 4 };
                let element = module.numeric(Scalar::U32, width / 4);
                (
                    module.intern(Type::Array(element, Some(module.uint(gap / width)))),
                    gap - gap % width,
                    width,
                )
            } else if gap >= 4 && offset.is_multiple_of(4) && self.max_alignment >= 4 {
                (module.numeric(Scalar::U32, 1), 4, 4)
            } else {
                (module.numeric(Scalar::F16, 1), 2, 2)
            };
            self.push(
                &format!("padding_at_{offset}_"),
                offset,
                Layout { size, alignment },
                ty,
                None,
            )?;
        }
        if self.layout.size > until {
            return module.refuse("members of a buffer overlap");
        }
        Ok(())
    }
}
