//! What task and mesh shaders give, as far as a pipeline and a device must know it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::sort;

/// Each number is the greatest among a shader's entry points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meshes {
    pub vertices: u32,
    pub primitives: u32,
    /// In bytes.
    pub payload_size: u32,
    /// By the name of the mesh entry point.
    pub topologies: BTreeMap<String, Topology>,
}

/// Named as in wgpu.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(clippy::enum_variant_names, reason = "the bindings are written with these names")]
pub enum Topology {
    PointList,
    LineList,
    #[default]
    TriangleList,
}

impl Meshes {
    pub fn add_mesh(&mut self, name: &str, topology: Topology, vertices: u32, primitives: u32) {
        let topologies = sort::tree([(name.to_owned(), topology)]);
        self.absorb(Self { vertices, primitives, payload_size: 0, topologies });
    }

    pub fn add_payload(&mut self, size: u32) {
        self.payload_size = self.payload_size.max(size);
    }

    /// Where variants give one entry point different topologies, the first stays.
    pub fn absorb(&mut self, other: Self) {
        self.vertices = self.vertices.max(other.vertices);
        self.primitives = self.primitives.max(other.primitives);
        self.add_payload(other.payload_size);
        for (name, topology) in other.topologies {
            self.topologies.entry(name).or_insert(topology);
        }
    }
}
