//! What a buffer can hold.

use core::marker::PhantomData;

use bytemuck::Pod;

use super::F16;

/// The type of all that is in a buffer: either [`Fixed`] or [`RuntimeSized`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that a shader's buffer holds",
    note = "use the struct that the bindings generate, a scalar, an array or a `data::Matrix`"
)]
pub trait Contents: 'static {
    /// The least that a binding may cover, in bytes.
    const MIN_SIZE: u64;

    /// The bytes that the contents take when they have `room`.
    #[doc(hidden)]
    fn size_within(_room: u64) -> u64 {
        Self::MIN_SIZE
    }
}

/// Contents whose size the shader states.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shader type of a fixed size",
    note = "contents that end in a runtime-sized array are made by `from_slice`, `from_parts` or `zeroed`"
)]
pub trait Fixed: Contents + Pod {}

/// Contents that end in as many elements as the buffer has room for.
///
/// They are `[E]`, [`Strided`], or a generated struct. The Rust struct has the fields that come
/// before the array, and is its own header.
#[diagnostic::on_unimplemented(message = "`{Self}` does not end in a runtime-sized array")]
pub trait RuntimeSized: Contents {
    /// All that lies before the first element.
    type Header: Pod;
    /// One element.
    type Element: Pod;
    /// The bytes from one element to the next.
    const STRIDE: u64;

    /// Where the element at `index` starts. For the number of elements, that is the whole size.
    fn offset_of(index: usize) -> u64 {
        Self::STRIDE.saturating_mul(index as u64).saturating_add(size_of::<Self::Header>() as u64)
    }

    /// Appends `elements` to `bytes` as the shader reads them.
    fn append_elements(bytes: &mut Vec<u8>, elements: &[Self::Element]) {
        let stride = Self::STRIDE as usize;
        if stride == size_of::<Self::Element>() {
            return bytes.extend_from_slice(bytemuck::cast_slice(elements));
        }
        for element in elements {
            let end = bytes.len() + stride;
            bytes.extend_from_slice(bytemuck::bytes_of(element));
            bytes.resize(end, 0);
        }
    }

    /// The bytes of a whole buffer.
    fn to_bytes(header: &Self::Header, elements: &[Self::Element]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(Self::offset_of(elements.len()) as usize);
        bytes.extend_from_slice(bytemuck::bytes_of(header));
        Self::append_elements(&mut bytes, elements);
        bytes
    }

    /// The elements in the bytes of a whole buffer, such as those read back from the GPU.
    fn elements_of(bytes: &[u8]) -> impl Iterator<Item = Self::Element> {
        let elements = bytes.get(size_of::<Self::Header>()..).unwrap_or_default();
        elements
            .chunks_exact(Self::STRIDE as usize)
            .map(|element| bytemuck::pod_read_unaligned(&element[..size_of::<Self::Element>()]))
    }
}

/// The size of `T` with as many elements as fit in the whole four-byte words of `room`.
pub fn whole_elements_within<T: RuntimeSized + ?Sized>(room: u64) -> u64 {
    T::offset_of(((room & !3).saturating_sub(T::offset_of(0)) / T::STRIDE) as usize)
}

/// A runtime-sized array whose elements lie `STRIDE` bytes apart, further than their size.
///
/// WGSL's `array<vec3f>` is `Strided<[f32; 3], 16>`.
#[derive(Debug)]
pub struct Strided<E, const STRIDE: u64>(PhantomData<E>);

impl<E: Fixed, const STRIDE: u64> Contents for Strided<E, STRIDE> {
    const MIN_SIZE: u64 = STRIDE;

    fn size_within(room: u64) -> u64 {
        whole_elements_within::<Self>(room)
    }
}

impl<E: Fixed, const STRIDE: u64> RuntimeSized for Strided<E, STRIDE> {
    type Header = ();
    type Element = E;
    const STRIDE: u64 = STRIDE;
}

impl<E: Fixed> Contents for [E] {
    const MIN_SIZE: u64 = size_of::<E>() as u64;

    fn size_within(room: u64) -> u64 {
        whole_elements_within::<Self>(room)
    }
}

impl<E: Fixed> RuntimeSized for [E] {
    type Header = ();
    type Element = E;
    const STRIDE: u64 = size_of::<E>() as u64;
}

impl<T: Fixed, const N: usize> Contents for [T; N] {
    const MIN_SIZE: u64 = size_of::<Self>() as u64;
}

impl<T: Fixed, const N: usize> Fixed for [T; N] {}

macro_rules! scalars {
    ($($scalar:ty),*) => {$(
        impl Contents for $scalar {
            const MIN_SIZE: u64 = size_of::<Self>() as u64;
        }

        impl Fixed for $scalar {}
    )*};
}
scalars!(i8, u8, i16, u16, i32, u32, i64, u64, F16, f32, f64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strided_elements_go_out_and_come_back() {
        type Triples = Strided<[u8; 3], 4>;
        let bytes = Triples::to_bytes(&(), &[[1, 2, 3], [4, 5, 6]]);
        assert_eq!(bytes, [1, 2, 3, 0, 4, 5, 6, 0]);
        assert!(Triples::elements_of(&bytes).eq([[1, 2, 3], [4, 5, 6]]));
    }
}
