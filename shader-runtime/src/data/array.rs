//! Arrays whose elements lie further apart than their size.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use super::{Contents, Fixed, IntoField};

/// `N` elements, each at the start of its own `WORDS` words. It is indexed like any array.
///
/// WGSL's `array<vec3f, 8>` is `Array<[f32; 3], 8, 4>`. A word, `W`, is the unsigned integer that
/// is as wide as the widest scalar in an element.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Array<T, const N: usize, const WORDS: usize, W = u32>([[W; WORDS]; N], PhantomData<T>);

// SAFETY: it is transparent over arrays of `W`.
unsafe impl<T, const N: usize, const S: usize, W: Pod> Zeroable for Array<T, N, S, W> {}
// SAFETY: it is transparent over arrays of `W`.
unsafe impl<T: Pod, const N: usize, const S: usize, W: Pod> Pod for Array<T, N, S, W> {}

impl<T: Pod, const N: usize, const S: usize, W: Pod> Array<T, N, S, W> {
    const ELEMENT_WORDS: usize = {
        let fits = size_of::<T>() <= S * size_of::<W>() && align_of::<T>() <= align_of::<W>();
        assert!(fits, "the element does not fit the array's words");
        size_of::<T>().div_ceil(size_of::<W>())
    };

    fn element(words: &[W; S]) -> &T {
        bytemuck::from_bytes(bytemuck::cast_slice(&words[..Self::ELEMENT_WORDS]))
    }

    fn element_mut(words: &mut [W; S]) -> &mut T {
        bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut words[..Self::ELEMENT_WORDS]))
    }

    fn new(values: [T; N]) -> Self {
        let mut array = Self::zeroed();
        array.iter_mut().zip(values).for_each(|(element, value)| *element = value);
        array
    }

    /// Its elements.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator {
        self.0.iter().map(Self::element)
    }

    /// Its elements, to change.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = &mut T> + DoubleEndedIterator {
        self.0.iter_mut().map(Self::element_mut)
    }

    /// Its elements, without the gaps.
    pub fn to_array(&self) -> [T; N] {
        self.0.each_ref().map(|words| *Self::element(words))
    }
}

impl<T: Pod, const N: usize, const S: usize, W: Pod> Index<usize> for Array<T, N, S, W> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        Self::element(&self.0[index])
    }
}

impl<T: Pod, const N: usize, const S: usize, W: Pod> IndexMut<usize> for Array<T, N, S, W> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        Self::element_mut(&mut self.0[index])
    }
}

impl<V, T: Pod, const N: usize, const S: usize, W: Pod> From<[V; N]> for Array<T, N, S, W>
where
    V: IntoField<T>,
{
    fn from(values: [V; N]) -> Self {
        Self::new(values.into_field())
    }
}

impl<V, T: Pod, const N: usize, const S: usize, W: Pod, Via> IntoField<Array<T, N, S, W>, Via>
    for [V; N]
where
    V: IntoField<T, Via>,
{
    fn into_field(self) -> Array<T, N, S, W> {
        Array::new(self.map(V::into_field))
    }
}

impl<T, const N: usize, const S: usize, W> IntoField<Self> for Array<T, N, S, W> {
    fn into_field(self) -> Self {
        self
    }
}

impl<T: Pod, const N: usize, const S: usize, W: Pod> Contents for Array<T, N, S, W> {
    const MIN_SIZE: u64 = size_of::<Self>() as u64;
}

impl<T: Pod, const N: usize, const S: usize, W: Pod> Fixed for Array<T, N, S, W> {}

impl<T, const N: usize, const S: usize, W: Pod> Default for Array<T, N, S, W> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod + PartialEq, const N: usize, const S: usize, W: Pod> PartialEq for Array<T, N, S, W> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Pod + Eq, const N: usize, const S: usize, W: Pod> Eq for Array<T, N, S, W> {}

impl<T: Pod + Hash, const N: usize, const S: usize, W: Pod> Hash for Array<T, N, S, W> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|element| element.hash(state));
    }
}

impl<T: Pod + fmt::Debug, const N: usize, const S: usize, W: Pod> fmt::Debug for Array<T, N, S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(feature = "serde")]
impl<T, const N: usize, const S: usize, W: Pod> serde::Serialize for Array<T, N, S, W>
where
    T: Pod + serde::Serialize,
{
    fn serialize<E: serde::Serializer>(&self, writer: E) -> Result<E::Ok, E::Error> {
        writer.collect_seq(self.iter())
    }
}

#[cfg(feature = "serde")]
impl<'de, T, const N: usize, const S: usize, W: Pod> serde::Deserialize<'de> for Array<T, N, S, W>
where
    T: Pod + serde::Deserialize<'de>,
{
    fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        super::serde_array::deserialize(reader).map(Self::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_skip_the_gaps() {
        let mut array = Array::<[u32; 3], 2, 4>::from([[1, 2, 3], [4, 5, 6]]);
        array[1][0] = 9;
        assert_eq!(bytemuck::cast::<_, [u32; 8]>(array), [1, 2, 3, 0, 9, 5, 6, 0]);
        assert_eq!(array.to_array(), [[1, 2, 3], [9, 5, 6]]);
        assert_eq!(array, bytemuck::cast([1u32, 2, 3, 77, 9, 5, 6, 77]));
    }
}
