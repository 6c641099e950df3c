//! Uniform buffers.

use core::marker::PhantomData;

use super::super::wgpu;
use super::range::typed_buffer;
use super::{BufferOptions, BufferRange, TypedBuffer};
use crate::buffer::BindUniform;
use crate::data::{Contents, Fixed};

/// A uniform buffer that holds a `T`. A clone is the same buffer.
pub struct Uniform<T: ?Sized> {
    range: BufferRange,
    contents: PhantomData<fn(&T)>,
}

typed_buffer!(Uniform);

impl<T: ?Sized> BindUniform<BufferRange, T> for Uniform<T> {
    fn handle(&self) -> &BufferRange {
        &self.range
    }
}
