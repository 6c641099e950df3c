//! What each cache key covers. None holds an absolute path, a time or the build profile.

use std::sync::{Arc, LazyLock};

use serde::Serialize;
use shader_cache::{Hash, Hasher};
use shader_runtime::Target;

use crate::back::Job;
use crate::model::settings::Settings;
use crate::model::shader::{Language, ShaderFile};
use crate::model::source::{Source, SourcePath, aliases};
use crate::unit::Input;

/// Everything in this process that writes bytes. naga and rspirv are pinned, so our own
/// version stands for theirs.
pub static COMPILER: LazyLock<Hash> = LazyLock::new(|| {
    let mut hasher = Hasher::new("shader-build");
    hasher.field(env!("CARGO_PKG_VERSION")).field(env!("SOURCE_DIGEST")).finish()
});

/// For our own types, which hold nothing that postcard refuses.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can be encoded")
}

pub fn of(purpose: &str, value: &impl Serialize) -> Hash {
    Hasher::new(purpose).field(*COMPILER).field(encode(value)).finish()
}

/// The first level: one variant's own files, and the settings that a front end reads.
pub fn source(
    language: Language,
    files: &[(&ShaderFile, Hash)],
    input: &Input,
    tool: Option<&str>,
) -> Hash {
    let Settings { entry_points, notes, required_notes, options, targets, .. } = input.settings;
    // HLSL's buffers are laid out for Direct3D when that is among the targets.
    let targets = (
        (language == Language::Hlsl).then_some(targets),
        (language != Language::Wgsl).then_some(input.targets),
    );
    let settings = (entry_points, notes, required_notes, options, targets);
    let roots = input.reader.roots;
    let packages = (Vec::from_iter(roots.packages.keys()), &roots.views);
    of("source", &(language, files, input.defines, settings, roots.include.len(), packages, tool))
}

/// The first level, completed by the other files that were read or looked for.
pub fn imports(source: &Hash, paths: &[SourcePath], found: &[Option<Arc<Source>>]) -> Hash {
    let hashes: Vec<_> = found.iter().map(|it| it.as_ref().map(|source| source.hash)).collect();
    of("imports", &(source, paths, hashes, aliases(found)))
}

/// All of a [`Job`] that a back end may read.
pub fn job(job: &Job) -> Hash {
    let resources = job.interface.resources.iter().map(|it| {
        let slot = (it.group, it.binding, it.register, it.shared_group, &it.only_for);
        (&it.declaration.name, slot, it.kind, it.count, it.visibility, it.dynamic_offset, &it.ty)
    });
    let immediates = job.interface.immediates.iter();
    let immediates = immediates
        .map(|it| (&it.declaration.name, &it.ty, it.visibility, it.register, &it.only_for));
    let structs = job.interface.structs.iter().map(|it| {
        (it.size, it.members.iter().map(|member| (member.offset, &member.ty)).collect::<Vec<_>>())
    });
    let interface = (
        resources.collect::<Vec<_>>(),
        immediates.collect::<Vec<_>>(),
        structs.collect::<Vec<_>>(),
    );
    of("job", &(job.language, job.options, interface))
}

/// The second level: one target of a linked module.
pub fn target(fingerprint: &Hash, job: &Hash, target: Target, tool: Option<&str>) -> Hash {
    let mut hasher = Hasher::new("target");
    hasher
        .field(fingerprint)
        .field(job)
        .field(target.name())
        .field(tool.unwrap_or_default())
        .finish()
}
