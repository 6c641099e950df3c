//! Fields that Rust cannot place where the shader has them.

use core::fmt;
use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{Contents, Fixed, IntoField};

/// The first `SIZE` bytes of a `T`, at any address.
///
/// HLSL's constant buffers put a field into the padding at the end of the array or matrix before
/// it. That array or matrix becomes a `Packed`, which leaves the padding out.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Packed<T, const SIZE: usize>([u8; SIZE], PhantomData<T>);

// SAFETY: it is transparent over bytes.
unsafe impl<T, const SIZE: usize> Zeroable for Packed<T, SIZE> {}
// SAFETY: it is transparent over bytes.
unsafe impl<T: Pod, const SIZE: usize> Pod for Packed<T, SIZE> {}

impl<T: Pod, const SIZE: usize> Packed<T, SIZE> {
    fn new(value: &T) -> Self {
        let mut packed = Self::zeroed();
        packed.0.copy_from_slice(&bytemuck::bytes_of(value)[..SIZE]);
        packed
    }

    /// Its value.
    pub fn get(&self) -> T {
        let mut value = T::zeroed();
        bytemuck::bytes_of_mut(&mut value)[..SIZE].copy_from_slice(&self.0);
        value
    }

    /// Replaces its value.
    pub fn set<Via>(&mut self, value: impl IntoField<T, Via>) {
        *self = Self::new(&value.into_field());
    }
}

impl<V: IntoField<T, Via>, T: Pod, Via, const SIZE: usize> IntoField<Packed<T, SIZE>, Via> for V {
    fn into_field(self) -> Packed<T, SIZE> {
        Packed::new(&self.into_field())
    }
}

impl<T: Pod, const SIZE: usize> Contents for Packed<T, SIZE> {
    const MIN_SIZE: u64 = SIZE as u64;
}

impl<T: Pod, const SIZE: usize> Fixed for Packed<T, SIZE> {}

impl<T, const SIZE: usize> Default for Packed<T, SIZE> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod + PartialEq, const SIZE: usize> PartialEq for Packed<T, SIZE> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Pod + fmt::Debug, const SIZE: usize> fmt::Debug for Packed<T, SIZE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

#[cfg(feature = "serde")]
impl<T: Pod + serde::Serialize, const SIZE: usize> serde::Serialize for Packed<T, SIZE> {
    fn serialize<S: serde::Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(writer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T, const SIZE: usize> serde::Deserialize<'de> for Packed<T, SIZE>
where
    T: Pod + serde::Deserialize<'de>,
{
    fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        T::deserialize(reader).map(|value| Self::new(&value))
    }
}
