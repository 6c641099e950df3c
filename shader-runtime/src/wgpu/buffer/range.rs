//! The untyped part of every buffer: making it, checking it and writing to it.

use core::any::type_name;
use core::ops::{Bound, Range, RangeBounds};

use super::super::compat;
use super::super::wgpu::{self, BufferUsages, COPY_BUFFER_ALIGNMENT};
use super::BufferError;
use crate::data::Contents;

/// What a buffer is made with, besides its contents.
#[derive(Clone, Copy, Debug)]
pub struct BufferOptions<'a> {
    label: Option<&'a str>,
    usage: BufferUsages,
}

impl<'a> BufferOptions<'a> {
    /// The contents' type as the label, and the usages for binding and copying.
    pub const fn new() -> Self {
        Self { label: None, usage: BufferUsages::COPY_DST.union(BufferUsages::COPY_SRC) }
    }

    /// Names the buffer in wgpu's errors and in debuggers.
    pub const fn label(self, label: &'a str) -> Self {
        Self { label: Some(label), ..self }
    }

    /// Adds usages, such as `VERTEX` or `INDIRECT`.
    pub const fn usage(self, usage: BufferUsages) -> Self {
        Self { usage: self.usage.union(usage), ..self }
    }

    /// A buffer of `size` bytes that starts with `bytes`, and is zero after them.
    pub(super) fn create<B: TypedBuffer>(
        self,
        device: &wgpu::Device,
        size: u64,
        bytes: &[u8],
    ) -> wgpu::Buffer {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(self.label.unwrap_or(type_name::<B::Contents>())),
            size,
            usage: self.usage | B::KIND.usage(),
            mapped_at_creation: !bytes.is_empty(),
        });
        // If wgpu refused the buffer, it has reported that already.
        if !bytes.is_empty()
            && let Some(mut mapped) = compat::mapped_at_creation(device, &buffer)
        {
            mapped.slice(..bytes.len()).copy_from_slice(bytes);
            drop(mapped);
            buffer.unmap();
        }
        buffer
    }
}

impl Default for BufferOptions<'_> {
    fn default() -> Self {
        Self::new()
    }
}

/// [`Uniform`](super::Uniform) or [`Storage`](super::Storage).
pub trait TypedBuffer: Sized {
    /// What it holds.
    type Contents: Contents + ?Sized;

    #[doc(hidden)]
    const KIND: Kind;

    #[doc(hidden)]
    fn wrap(range: BufferRange) -> Self;
}

/// It cannot be named outside the crate, which seals [`TypedBuffer`].
#[derive(Clone, Copy)]
pub enum Kind {
    Uniform,
    Storage,
}

impl Kind {
    fn usage(self) -> BufferUsages {
        match self {
            Self::Uniform => BufferUsages::UNIFORM,
            Self::Storage => BufferUsages::STORAGE,
        }
    }

    pub(super) fn alignment(self, limits: &wgpu::Limits) -> u64 {
        let alignment = match self {
            Self::Uniform => limits.min_uniform_buffer_offset_alignment,
            Self::Storage => limits.min_storage_buffer_offset_alignment,
        };
        u64::from(alignment).max(COPY_BUFFER_ALIGNMENT)
    }

    fn max_size(self, limits: &wgpu::Limits) -> u64 {
        match self {
            Self::Uniform => limits.max_uniform_buffer_binding_size,
            Self::Storage => limits.max_storage_buffer_binding_size,
        }
    }
}

/// The size of the binding for `used` bytes of `B`: wgpu binds and copies whole words, at least one.
pub(super) fn binding_size<B: TypedBuffer>(used: u64) -> u64 {
    let size = used.max(B::Contents::MIN_SIZE).max(1);
    size.checked_next_multiple_of(COPY_BUFFER_ALIGNMENT).unwrap_or(u64::MAX)
}

/// The part of a buffer that one binding covers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BufferRange {
    pub(super) buffer: wgpu::Buffer,
    pub(super) offset: u64,
    pub(super) size: u64,
    /// The bytes that hold contents. The rest are there only for the binding's sake.
    pub(super) used: u64,
}

impl BufferRange {
    pub(super) fn new<B: TypedBuffer>(buffer: wgpu::Buffer, offset: u64, used: u64) -> Self {
        Self { buffer, offset, size: binding_size::<B>(used), used }
    }

    /// A new buffer for `used` bytes, which start with `bytes`.
    pub(super) fn create<B: TypedBuffer>(
        device: &wgpu::Device,
        used: u64,
        bytes: &[u8],
        options: BufferOptions<'_>,
    ) -> B {
        let buffer = options.create::<B>(device, binding_size::<B>(used), bytes);
        B::wrap(Self::new::<B>(buffer, 0, used))
    }

    /// The start of `bounds` as a binding. `used` is told how many bytes there is room for.
    pub(super) fn checked<B: TypedBuffer>(
        device: &wgpu::Device,
        buffer: &wgpu::Buffer,
        bounds: impl RangeBounds<u64>,
        used: impl FnOnce(u64) -> u64,
    ) -> Result<Self, BufferError> {
        let (range, limits) = (resolve(&bounds, buffer.size()), device.limits());
        if !buffer.usage().contains(B::KIND.usage()) {
            return Err(BufferError::MissingUsage { usage: B::KIND.usage() });
        }
        if range.start > range.end || range.end > buffer.size() {
            return Err(BufferError::OutOfBounds { range, size: buffer.size() });
        }
        let alignment = B::KIND.alignment(&limits);
        if !range.start.is_multiple_of(alignment) {
            return Err(BufferError::Misaligned { offset: range.start, alignment });
        }
        let room = range.end - range.start;
        let bound = Self::new::<B>(buffer.clone(), range.start, used(room));
        if bound.size > room {
            return Err(BufferError::TooSmall { size: room, needed: bound.size });
        }
        let limit = B::KIND.max_size(&limits);
        if bound.size > limit {
            return Err(BufferError::TooLarge { size: bound.size, limit });
        }
        Ok(bound)
    }

    /// The range as a bind group takes it.
    pub fn binding(&self) -> wgpu::BufferBinding<'_> {
        let size = wgpu::BufferSize::new(self.size);
        wgpu::BufferBinding { buffer: &self.buffer, offset: self.offset, size }
    }

    pub(super) fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(self.offset..self.offset + self.size)
    }

    #[track_caller]
    pub(super) fn write(&self, queue: &wgpu::Queue, start: u64, bytes: &[u8]) {
        let end = start + bytes.len() as u64;
        let whole_words = |offset: u64| offset.is_multiple_of(COPY_BUFFER_ALIGNMENT);
        assert!(
            whole_words(start) && (whole_words(end) || end == self.used),
            "wgpu writes four bytes at a time, so it cannot write bytes {start}..{end} alone",
        );
        if whole_words(end) {
            queue.write_buffer(&self.buffer, self.offset + start, bytes);
        } else {
            let mut padded = bytes.to_vec();
            padded.resize(bytes.len().next_multiple_of(COPY_BUFFER_ALIGNMENT as usize), 0);
            queue.write_buffer(&self.buffer, self.offset + start, &padded);
        }
    }
}

pub(crate) fn resolve(bounds: &impl RangeBounds<u64>, size: u64) -> Range<u64> {
    let start = match bounds.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match bounds.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => size,
    };
    start..end
}

/// What `Uniform` and `Storage` have in common.
macro_rules! typed_buffer {
    ($name:ident $(, $access:ident)?) => {
        impl<T: ?Sized $(, $access)?> $name<T $(, $access)?> {
            /// The whole wgpu buffer.
            pub fn raw(&self) -> &wgpu::Buffer {
                &self.range.buffer
            }

            /// Its part of that buffer, to use as a vertex or index buffer.
            pub fn slice(&self) -> wgpu::BufferSlice<'_> {
                self.range.slice()
            }

            /// Its part of that buffer, for a bind group made by hand.
            pub fn binding(&self) -> wgpu::BufferBinding<'_> {
                self.range.binding()
            }
        }

        impl<T: Fixed $(, $access)?> $name<T $(, $access)?> {
            /// Replaces the contents when the queue is next submitted.
            pub fn write(&self, queue: &wgpu::Queue, value: &T) {
                self.range.write(queue, 0, bytemuck::bytes_of(value));
            }

            /// Reads the contents back, as they are after all that has been submitted.
            pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> super::Readback<T> {
                let bytes = (&self.range, size_of::<T>() as u64);
                super::Readback::new(device, queue, bytes, bytemuck::pod_read_unaligned)
            }
        }

        impl<T: Fixed> $name<T> {
            /// A new buffer that holds `value`.
            pub fn new(device: &wgpu::Device, value: &T) -> Self {
                Self::new_with(device, value, BufferOptions::new())
            }

            /// As [`new`](Self::new), with a label or more usages.
            pub fn new_with(device: &wgpu::Device, value: &T, options: BufferOptions<'_>) -> Self {
                BufferRange::create(device, T::MIN_SIZE, bytemuck::bytes_of(value), options)
            }
        }

        impl<T: Contents + ?Sized> $name<T> {
            /// Uses `range` of your own buffer, if the device can bind it as this type.
            ///
            /// A runtime-sized array gets as many elements as fit. Writing needs `COPY_DST`.
            pub fn from_range(
                device: &wgpu::Device,
                buffer: &wgpu::Buffer,
                range: impl core::ops::RangeBounds<u64>,
            ) -> Result<Self, super::BufferError> {
                BufferRange::checked::<Self>(device, buffer, range, T::size_within).map(Self::wrap)
            }
        }

        impl<T: Contents + ?Sized $(, $access)?> TypedBuffer for $name<T $(, $access)?> {
            type Contents = T;
            const KIND: super::range::Kind = super::range::Kind::$name;

            fn wrap(range: BufferRange) -> Self {
                Self { range, contents: PhantomData }
            }
        }

        impl<T: ?Sized $(, $access)?> Clone for $name<T $(, $access)?> {
            fn clone(&self) -> Self {
                Self { range: self.range.clone(), contents: PhantomData }
            }
        }

        impl<T: ?Sized $(, $access)?> core::fmt::Debug for $name<T $(, $access)?> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.range).finish()
            }
        }
    };
}
pub(super) use typed_buffer;
