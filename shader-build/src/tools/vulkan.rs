//! The versions of Vulkan and SPIR-V that a compiler is asked for.

use shader_runtime::Stage;

use crate::model::settings::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Environment {
    pub vulkan: Version,
    pub spirv: Version,
}

impl Environment {
    pub const OLDEST: Self = Self::new(0, 0);
    /// The first that has subgroups.
    pub const SUBGROUPS: Self = Self::new(1, 3);
    /// The first that has meshes and rays.
    pub const RAYS: Self = Self::new(1, 4);

    const fn new(vulkan: u8, spirv: u8) -> Self {
        Self { vulkan: Version(1, vulkan), spirv: Version(1, spirv) }
    }

    /// Those that have the stage, from the version `least` of Vulkan on.
    pub fn all_for(stage: Stage, least: Option<Version>) -> Vec<Self> {
        use Stage::{Compute, Fragment, Geometry, Vertex};
        use Stage::{TessellationControl as Control, TessellationEvaluation as Evaluation};
        let is_old = matches!(stage, Vertex | Control | Evaluation | Geometry | Fragment | Compute);
        let all = [Self::OLDEST, Self::SUBGROUPS, Self::RAYS, Self::new(2, 5), Self::new(3, 6)];
        // Few compilers know 1.4, which has no newer SPIR-V.
        let all = all.into_iter().chain((least == Some(Version(1, 4))).then_some(Self::new(4, 6)));
        all.filter(|it| (is_old || *it >= Self::RAYS) && Some(it.vulkan) >= least).collect()
    }
}
