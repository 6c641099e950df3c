//! Settings as bytes, for another program of the same release.

use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER: &[u8] = concat!("shader-build ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

/// Nothing where a path is not UTF-8.
pub fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    Some([HEADER, &postcard::to_stdvec(value).ok()?].concat())
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes.strip_prefix(HEADER)?).ok()
}
