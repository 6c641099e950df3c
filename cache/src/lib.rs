//! A content-addressed store.

mod hash;
pub use hash::{Hash, Hasher};

/// The store.
pub struct Store;
impl Store {
    /// Opens it.
    pub fn open(_dir: &std::path::Path) -> Self {
        Self
    }
    /// The value stored under `key`.
    pub fn get(&self, _key: &Hash) -> Option<Vec<u8>> {
        None
    }
    /// Stores `value` under `key`.
    pub fn put(&self, _key: &Hash, _value: &[u8]) {}
    /// As `get`, for what is true of this machine only.
    pub fn get_local(&self, _key: &Hash) -> Option<Vec<u8>> {
        None
    }
    /// As `put`, for what is true of this machine only.
    pub fn put_local(&self, _key: &Hash, _value: &[u8]) {}
}
