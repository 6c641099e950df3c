//! Storage buffers.

use core::marker::PhantomData;

use super::super::wgpu;
use super::range::typed_buffer;
use super::{BufferOptions, BufferRange, Readback, TypedBuffer};
use crate::buffer::{BindStorage, BindStorageMut};
use crate::data::{Contents, Fixed, RuntimeSized};
use crate::texture::{Read, ReadWrite};

/// A storage buffer that holds a `T`. A clone is the same buffer.
///
/// `A` is what shaders may do to it: [`ReadWrite`], or [`Read`] after [`read_only`](Self::read_only).
pub struct Storage<T: ?Sized, A = ReadWrite> {
    range: BufferRange,
    contents: PhantomData<fn(&T, A)>,
}

typed_buffer!(Storage, A);

impl<T: Contents + ?Sized> Storage<T> {
    /// The same buffer, for shaders that only read it.
    pub fn read_only(&self) -> Storage<T, Read> {
        Storage::wrap(self.range.clone())
    }
}

impl<T: Fixed> Storage<T> {
    /// A new buffer that is all zero. No `T` is ever made, so it may be too large for a stack.
    pub fn new_zeroed(device: &wgpu::Device) -> Self {
        Self::new_zeroed_with(device, BufferOptions::new())
    }

    /// As [`new_zeroed`](Self::new_zeroed), with a label or more usages.
    pub fn new_zeroed_with(device: &wgpu::Device, options: BufferOptions<'_>) -> Self {
        BufferRange::create(device, T::MIN_SIZE, &[], options)
    }
}

impl<T: RuntimeSized<Header = ()> + ?Sized> Storage<T> {
    /// A new buffer that holds `elements`.
    pub fn from_slice(device: &wgpu::Device, elements: &[T::Element]) -> Self {
        Self::from_slice_with(device, elements, BufferOptions::new())
    }

    /// As [`from_slice`](Self::from_slice), with a label or more usages.
    pub fn from_slice_with(
        device: &wgpu::Device,
        elements: &[T::Element],
        options: BufferOptions<'_>,
    ) -> Self {
        Self::create(device, &(), elements, options)
    }
}

impl<T: RuntimeSized<Header = T>> Storage<T> {
    /// A new buffer that holds `header` and then `elements`.
    pub fn from_parts(device: &wgpu::Device, header: &T, elements: &[T::Element]) -> Self {
        Self::from_parts_with(device, header, elements, BufferOptions::new())
    }

    /// As [`from_parts`](Self::from_parts), with a label or more usages.
    pub fn from_parts_with(
        device: &wgpu::Device,
        header: &T,
        elements: &[T::Element],
        options: BufferOptions<'_>,
    ) -> Self {
        Self::create(device, header, elements, options)
    }
}

impl<T: RuntimeSized + ?Sized> Storage<T> {
    /// A new buffer with room for `len` elements, all zero.
    pub fn zeroed(device: &wgpu::Device, len: usize) -> Self {
        Self::zeroed_with(device, len, BufferOptions::new())
    }

    /// As [`zeroed`](Self::zeroed), with a label or more usages.
    pub fn zeroed_with(device: &wgpu::Device, len: usize, options: BufferOptions<'_>) -> Self {
        BufferRange::create(device, T::offset_of(len), &[], options)
    }

    fn create(
        device: &wgpu::Device,
        header: &T::Header,
        elements: &[T::Element],
        options: BufferOptions<'_>,
    ) -> Self {
        let bytes = T::to_bytes(header, elements);
        BufferRange::create(device, bytes.len() as u64, &bytes, options)
    }
}

impl<T: RuntimeSized + ?Sized, A> Storage<T, A> {
    /// The number of elements.
    ///
    /// The shader's `arrayLength` is larger where wgpu needs a larger binding: it never binds
    /// less than one element, nor part of four bytes. The extra elements start as zero.
    pub fn len(&self) -> usize {
        ((self.range.used - T::offset_of(0)) / T::STRIDE) as usize
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Reads the header back, as it is after all that has been submitted.
    pub fn read_header(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Readback<T::Header> {
        Readback::new(device, queue, (&self.range, T::offset_of(0)), bytemuck::pod_read_unaligned)
    }

    /// Reads the elements back, as they are after all that has been submitted.
    pub fn read_elements(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Readback<Vec<T::Element>> {
        let decode = |bytes: &[u8]| T::elements_of(bytes).collect();
        Readback::new(device, queue, (&self.range, self.range.used), decode)
    }

    /// Replaces the header when the queue is next submitted.
    #[track_caller]
    pub fn write_header(&self, queue: &wgpu::Queue, header: &T::Header) {
        self.range.write(queue, 0, bytemuck::bytes_of(header));
    }

    /// Replaces the elements from index `first` on when the queue is next submitted.
    ///
    /// # Panics
    ///
    /// If they pass the end, or share a four-byte word with an element that is not written.
    #[track_caller]
    pub fn write_elements(&self, queue: &wgpu::Queue, first: usize, elements: &[T::Element]) {
        let (end, len) = (first.saturating_add(elements.len()), self.len());
        assert!(end <= len, "cannot write elements {first}..{end} of a buffer that has {len}");
        if T::STRIDE == size_of::<T::Element>() as u64 {
            self.range.write(queue, T::offset_of(first), bytemuck::cast_slice(elements));
        } else {
            let mut bytes = Vec::with_capacity(elements.len() * T::STRIDE as usize);
            T::append_elements(&mut bytes, elements);
            self.range.write(queue, T::offset_of(first), &bytes);
        }
    }
}

impl<T: ?Sized, A> BindStorage<BufferRange, T> for Storage<T, A> {
    fn handle(&self) -> &BufferRange {
        &self.range
    }
}

impl<T: ?Sized> BindStorageMut<BufferRange, T> for Storage<T> {
    fn handle(&self) -> &BufferRange {
        &self.range
    }
}
