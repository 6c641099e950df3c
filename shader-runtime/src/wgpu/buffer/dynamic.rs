//! Many values in one buffer, chosen between by an offset when the group is set.

use core::fmt;
use core::marker::PhantomData;
use core::ops::RangeBounds;

use super::super::wgpu;
use super::range::{binding_size, resolve};
use super::{BufferError, BufferOptions, BufferRange, Storage, TypedBuffer, Uniform};
use crate::buffer::{BindStorage, BindStorageMut, BindUniform};
use crate::data::{Contents, Fixed, RuntimeSized};
use crate::texture::Read;

/// Several `Uniform`s or `Storage`s in one buffer, for a binding with the note `dynamic-offset`.
///
/// They lie as far apart as the device's alignment needs. A clone is the same buffer.
pub struct Dynamic<B> {
    first: DynamicRange,
    stride: u64,
    count: usize,
    slots: PhantomData<fn() -> B>,
}

/// The first slot of a [`Dynamic`], which is what its group binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DynamicRange(BufferRange);

impl DynamicRange {
    /// The range as a bind group takes it.
    pub fn binding(&self) -> wgpu::BufferBinding<'_> {
        self.0.binding()
    }
}

impl<B: TypedBuffer<Contents: Fixed>> Dynamic<B> {
    /// A new buffer of `count` slots, all zero.
    pub fn new(device: &wgpu::Device, count: usize) -> Self {
        Self::new_with(device, count, BufferOptions::new())
    }

    /// As [`new`](Self::new), with a label or more usages.
    pub fn new_with(device: &wgpu::Device, count: usize, options: BufferOptions<'_>) -> Self {
        Self::create(device, count, B::Contents::MIN_SIZE, options)
    }

    /// As many slots as fit in `range` of your own buffer, if the device can bind them.
    pub fn from_range(
        device: &wgpu::Device,
        buffer: &wgpu::Buffer,
        range: impl RangeBounds<u64>,
    ) -> Result<Self, BufferError> {
        let range = resolve(&range, buffer.size());
        let first =
            BufferRange::checked::<B>(device, buffer, range.clone(), B::Contents::size_within)?;
        let stride = Self::stride(device, first.used);
        let count = ((range.end - range.start - first.size) / stride + 1) as usize;
        Ok(Self { first: DynamicRange(first), stride, count, slots: PhantomData })
    }

    /// Replaces the value at `index` when the queue is next submitted.
    ///
    /// # Panics
    ///
    /// If there is no such slot.
    #[track_caller]
    pub fn write(&self, queue: &wgpu::Queue, index: usize, value: &B::Contents) {
        self.range(index).write(queue, 0, bytemuck::bytes_of(value));
    }
}

impl<B: TypedBuffer<Contents: RuntimeSized>> Dynamic<B> {
    /// A new buffer of `count` slots, each with room for `len` elements, all zero.
    pub fn zeroed(device: &wgpu::Device, count: usize, len: usize) -> Self {
        Self::zeroed_with(device, count, len, BufferOptions::new())
    }

    /// As [`zeroed`](Self::zeroed), with a label or more usages.
    pub fn zeroed_with(
        device: &wgpu::Device,
        count: usize,
        len: usize,
        options: BufferOptions<'_>,
    ) -> Self {
        Self::create(device, count, B::Contents::offset_of(len), options)
    }
}

impl<B: TypedBuffer> Dynamic<B> {
    fn stride(device: &wgpu::Device, used: u64) -> u64 {
        let alignment = B::KIND.alignment(&device.limits());
        binding_size::<B>(used).checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
    }

    fn create(device: &wgpu::Device, count: usize, used: u64, options: BufferOptions<'_>) -> Self {
        let stride = Self::stride(device, used);
        // A group binds the first slot even when there are none to use.
        let buffer = options.create::<B>(device, stride.saturating_mul(count.max(1) as u64), &[]);
        let first = DynamicRange(BufferRange::new::<B>(buffer, 0, used));
        Self { first, stride, count, slots: PhantomData }
    }

    #[track_caller]
    fn distance(&self, index: usize) -> u64 {
        assert!(index < self.count, "there is no slot {index} in a buffer of {}", self.count);
        index as u64 * self.stride
    }

    #[track_caller]
    fn range(&self, index: usize) -> BufferRange {
        BufferRange { offset: self.first.0.offset + self.distance(index), ..self.first.0.clone() }
    }

    /// The slot at `index` as a buffer of its own.
    ///
    /// # Panics
    ///
    /// If there is no such slot.
    #[track_caller]
    pub fn slot(&self, index: usize) -> B {
        B::wrap(self.range(index))
    }

    /// What chooses the slot at `index` when the group is set.
    ///
    /// # Panics
    ///
    /// If there is no such slot, or it lies past the 4 GiB that an offset can reach.
    #[track_caller]
    pub fn offset(&self, index: usize) -> Offset<B::Contents> {
        let bytes = self.distance(index).try_into().expect("a dynamic offset has 32 bits");
        Offset(bytes, PhantomData)
    }

    /// The number of slots.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether it has no slots.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The whole wgpu buffer.
    pub fn raw(&self) -> &wgpu::Buffer {
        &self.first.0.buffer
    }
}

impl<T: ?Sized> Dynamic<Storage<T>> {
    /// The same buffer, for shaders that only read it.
    pub fn read_only(&self) -> Dynamic<Storage<T, Read>> {
        self.retyped()
    }
}

impl<B> Dynamic<B> {
    fn retyped<C>(&self) -> Dynamic<C> {
        let Self { stride, count, .. } = *self;
        Dynamic { first: self.first.clone(), stride, count, slots: PhantomData }
    }
}

impl<B> Clone for Dynamic<B> {
    fn clone(&self) -> Self {
        self.retyped()
    }
}

impl<B> fmt::Debug for Dynamic<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, stride, count, .. } = self;
        let mut fields = f.debug_struct("Dynamic");
        fields.field("first", first).field("stride", stride).field("count", count).finish()
    }
}

impl<T: ?Sized> BindUniform<DynamicRange, T> for Dynamic<Uniform<T>> {
    fn handle(&self) -> &DynamicRange {
        &self.first
    }
}

impl<T: ?Sized, A> BindStorage<DynamicRange, T> for Dynamic<Storage<T, A>> {
    fn handle(&self) -> &DynamicRange {
        &self.first
    }
}

impl<T: ?Sized> BindStorageMut<DynamicRange, T> for Dynamic<Storage<T>> {
    fn handle(&self) -> &DynamicRange {
        &self.first
    }
}

/// Chooses one `T` of a [`Dynamic`] buffer. It comes from [`Dynamic::offset`].
pub struct Offset<T: ?Sized>(u32, PhantomData<fn(&T)>);

impl<T: ?Sized> Offset<T> {
    /// The offset in bytes, as `set_bind_group` takes it.
    pub const fn get(self) -> u32 {
        self.0
    }
}

impl<T: ?Sized> Clone for Offset<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Offset<T> {}

impl<T: ?Sized> fmt::Debug for Offset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Offset").field(&self.0).finish()
    }
}
