//! Vertex and index buffers.

use core::marker::PhantomData;
use core::ops::RangeBounds;

use super::buffer::{BufferError, resolve};
use super::compat;
use super::pass::{DrawPass, whole_words};
use super::wgpu;
use super::wgpu::util::DeviceExt;
use crate::{Vertex, VertexFormat};

/// A buffer of `T`, for a vertex shader's per-vertex or per-instance input.
#[derive(Clone, Debug)]
pub struct Vertices<T>(Elements<T>);

/// A buffer of `u16` or `u32` indices.
#[derive(Clone, Debug)]
pub struct Indices<T>(Elements<T>);

/// `u16` or `u32`.
#[diagnostic::on_unimplemented(message = "an index is a `u16` or a `u32`, not `{Self}`")]
pub trait IndexType: bytemuck::Pod {
    #[doc(hidden)]
    const FORMAT: wgpu::IndexFormat;
}

impl IndexType for u16 {
    const FORMAT: wgpu::IndexFormat = wgpu::IndexFormat::Uint16;
}

impl IndexType for u32 {
    const FORMAT: wgpu::IndexFormat = wgpu::IndexFormat::Uint32;
}

#[derive(Clone, Debug)]
struct Elements<T> {
    buffer: wgpu::Buffer,
    offset: u64,
    len: u32,
    /// The bytes that are ours to overwrite.
    room: u64,
    element: PhantomData<T>,
}

impl<T> Elements<T> {
    fn whole(buffer: wgpu::Buffer, len: u32) -> Self {
        Self { room: buffer.size(), buffer, offset: 0, len, element: PhantomData }
    }

    fn within(
        buffer: &wgpu::Buffer,
        range: impl RangeBounds<u64>,
        usage: wgpu::BufferUsages,
    ) -> Result<Self, BufferError> {
        let range = resolve(&range, buffer.size());
        let (offset, needed) = (range.start, bytes::<T>(1));
        let (size, alignment) = (range.end.saturating_sub(offset), needed.min(4));
        if !buffer.usage().contains(usage) {
            Err(BufferError::MissingUsage { usage })
        } else if range.end > buffer.size() {
            Err(BufferError::OutOfBounds { range, size: buffer.size() })
        } else if !offset.is_multiple_of(alignment) {
            Err(BufferError::Misaligned { offset, alignment })
        } else if size < needed {
            Err(BufferError::TooSmall { size, needed })
        } else {
            let len = u32::try_from(size / needed.max(1)).unwrap_or(u32::MAX);
            Ok(Self { buffer: buffer.clone(), offset, len, room: 0, element: PhantomData })
        }
    }
}

macro_rules! element_buffer {
    ($name:ident<T: $bound:ident>, $usage:ident) => {
        impl<T: $bound> $name<T> {
            /// A buffer that holds `elements`.
            pub fn new(device: &wgpu::Device, elements: &[T]) -> Self {
                let spare = [T::zeroed()];
                let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: Some(core::any::type_name::<Self>()),
                    // wgpu binds no empty buffer.
                    contents: bytemuck::cast_slice(if elements.is_empty() {
                        &spare
                    } else {
                        elements
                    }),
                    usage: wgpu::BufferUsages::$usage | wgpu::BufferUsages::COPY_DST,
                });
                Self(Elements::whole(buffer, count(elements)))
            }

            /// A buffer with room for `len` elements.
            pub fn zeroed(device: &wgpu::Device, len: u32) -> Self {
                let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some(core::any::type_name::<Self>()),
                    size: bytes::<T>(len.max(1)).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
                    usage: wgpu::BufferUsages::$usage | wgpu::BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                });
                Self(Elements::whole(buffer, len))
            }

            /// The whole elements in these bytes of a buffer of your own.
            pub fn from_range(
                buffer: &wgpu::Buffer,
                range: impl RangeBounds<u64>,
            ) -> Result<Self, BufferError> {
                Elements::within(buffer, range, wgpu::BufferUsages::$usage).map(Self)
            }

            /// Holds `elements` from now on, in a new and larger buffer if they need one. This is
            /// for what changes every frame. A buffer of your own is always left for a new one.
            pub fn replace(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, elements: &[T]) {
                let len = count(elements);
                if bytes::<T>(len) > self.0.room {
                    *self = Self::zeroed(device, len.checked_next_power_of_two().unwrap_or(len));
                }
                self.0.len = len;
                let contents = whole_words(bytemuck::cast_slice(elements));
                if !contents.is_empty() {
                    queue.write_buffer(&self.0.buffer, 0, &contents);
                }
            }

            /// Replaces the elements from index `first` on. wgpu writes four bytes at a time, so
            /// `u16` indices go in pairs.
            ///
            /// # Panics
            /// If they run past the end.
            #[track_caller]
            pub fn write_elements(&self, queue: &wgpu::Queue, first: u32, elements: &[T]) {
                let (end, len) = (u64::from(first) + elements.len() as u64, self.0.len);
                assert!(end <= len.into(), "cannot write up to element {end} of {len}");
                let offset = self.0.offset + bytes::<T>(first);
                queue.write_buffer(&self.0.buffer, offset, bytemuck::cast_slice(elements));
            }

            /// How many elements it holds.
            pub fn len(&self) -> u32 {
                self.0.len
            }

            /// Whether it holds none.
            pub fn is_empty(&self) -> bool {
                self.0.len == 0
            }

            /// Its bytes, for wgpu's own calls.
            pub fn slice(&self) -> wgpu::BufferSlice<'_> {
                let Elements { ref buffer, offset, len, .. } = self.0;
                buffer.slice(offset..offset + bytes::<T>(len.max(1)))
            }

            /// wgpu's own buffer.
            pub fn raw(&self) -> &wgpu::Buffer {
                &self.0.buffer
            }
        }
    };
}
element_buffer!(Vertices<T: Vertex>, VERTEX);
element_buffer!(Indices<T: IndexType>, INDEX);

impl<T: IndexType> Indices<T> {
    /// Sets it as the index buffer, in its own format.
    pub fn set(&self, pass: &mut impl DrawPass) {
        pass.bind_indices(self.slice(), T::FORMAT);
    }
}

fn count<T>(elements: &[T]) -> u32 {
    u32::try_from(elements.len()).expect("a draw counts its elements in a `u32`")
}

fn bytes<T>(len: u32) -> u64 {
    u64::from(len) * size_of::<T>() as u64
}

macro_rules! formats {
    ($($format:ident)*) => {
        pub(super) fn vertex_format(format: VertexFormat) -> wgpu::VertexFormat {
            match format {
                $(VertexFormat::$format => wgpu::VertexFormat::$format,)*
                VertexFormat::Snorm10_10_10_2 => {
                    compat::SNORM_10_10_10_2.expect("the format `snorm10-10-10-2` needs wgpu 31")
                }
            }
        }
    };
}
formats! {
    Uint8 Uint8x2 Uint8x4 Uint16 Uint16x2 Uint16x4 Sint8 Sint8x2 Sint8x4 Sint16 Sint16x2
    Sint16x4 Unorm8 Unorm8x2 Unorm8x4 Unorm16 Unorm16x2 Unorm16x4 Snorm8 Snorm8x2 Snorm8x4
    Snorm16 Snorm16x2 Snorm16x4 Float16 Float16x2 Float16x4 Uint32 Uint32x2 Uint32x3 Uint32x4
    Sint32 Sint32x2 Sint32x3 Sint32x4 Float32 Float32x2 Float32x3 Float32x4 Float64 Float64x2
    Float64x3 Float64x4 Unorm10_10_10_2 Unorm8x4Bgra
}
