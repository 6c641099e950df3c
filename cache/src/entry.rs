//! One entry, as it lies in a pack and on a server: its key, a checksum, and its value.
//!
//! The checksum is keyed, so a whole entry under another's name is as wrong as a damaged one.

use crate::Hash;

const HEAD: usize = 64;

pub fn seal(key: &Hash, value: &[u8]) -> Vec<u8> {
    [&key.0[..], blake3::keyed_hash(&key.0, value).as_bytes(), value].concat()
}

/// The key and value of an entry that is whole.
pub fn open(entry: &[u8]) -> Option<(Hash, &[u8])> {
    let (head, value) = entry.split_first_chunk::<HEAD>()?;
    let (key, checksum) = head.split_first_chunk::<32>()?;
    (blake3::keyed_hash(key, value) == *checksum).then_some((Hash(*key), value))
}

/// The value of an entry that is whole and has this key.
pub fn value(key: &Hash, entry: &[u8]) -> Option<Vec<u8>> {
    open(entry).filter(|(found, _)| found == key).map(|(_, value)| value.to_vec())
}
