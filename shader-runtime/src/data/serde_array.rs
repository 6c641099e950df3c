//! For `#[serde(with)]`: serde's own support for arrays ends at 32 elements.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<S: Serializer, T: Serialize>(array: &[T], writer: S) -> Result<S::Ok, S::Error> {
    array.serialize(writer)
}

pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
    reader: D,
) -> Result<[T; N], D::Error> {
    Vec::deserialize(reader)?.try_into().map_err(|elements: Vec<T>| {
        D::Error::invalid_length(elements.len(), &format!("an array of length {N}").as_str())
    })
}
