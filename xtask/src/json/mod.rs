//! All the JSON that we write. Its field names are public, so each is spelt out here, and none
//! comes from the name of a Rust field.

mod interface;
pub mod lines;
pub mod manifest;

use serde::ser::{Serialize, SerializeMap, Serializer};
use shader_build::Value;
use shader_build::model::Defines;

/// As `serde_json::json!`, but in the written order and with no allocation: a manifest is large.
macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::json::Object($crate::json::object!(@fields $($name: $value,)*))
    };
    (@fields) => { () };
    (@fields $name:literal: $value:expr, $($rest:tt)*) => {
        ($name, $value, $crate::json::object!(@fields $($rest)*))
    };
}
pub(crate) use object;

pub struct Object<F>(pub F);

pub trait Fields {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;
}

impl Fields for () {
    fn write<M: SerializeMap>(&self, _: &mut M) -> Result<(), M::Error> {
        Ok(())
    }
}

impl<V: Serialize, R: Fields> Fields for (&str, V, R) {
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry(self.0, &self.1)?;
        self.2.write(map)
    }
}

impl<F: Fields> Serialize for Object<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.0.write(&mut map)?;
        map.end()
    }
}

fn list<'a, T, J>(items: &'a [T], each: impl Fn(&'a T) -> J) -> Vec<J> {
    items.iter().map(each).collect()
}

fn value(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(on) => (*on).into(),
        Value::Integer(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        other => other.to_string().into(),
    }
}

fn values(defines: &Defines) -> serde_json::Value {
    defines.iter().map(|(name, found)| (name.as_str(), value(found))).collect()
}

/// Appends one line.
pub fn push_line(text: &mut Vec<u8>, object: &impl Serialize) {
    serde_json::to_writer(&mut *text, object).expect("our objects have only string keys");
    text.push(b'\n');
}
