//! Which runs of the compiler one module needs.
//!
//! The `spirv` artifact is what the compiler writes for the user's own options. A translation needs
//! a module with lines in it, to say where an error is, and the interface must not depend on the
//! options that optimize or strip. Usually one run serves for all. Where it cannot, the *first* run
//! is for reflection and translation, and a second gives the artifact.

use std::sync::Arc;

use rspirv::spirv::Op;
use shader_runtime::Target;

use super::part::Code;
use crate::front::preprocess::{Flat, Snapshot};
use crate::spirv::debug_info::{name_sources, remove_source};
use crate::spirv::module::Module;
use crate::unit::Input;

pub struct Plan {
    /// Whether the first run is asked for lines. The second is if `debug_info` is on.
    pub has_lines: bool,
    pub has_second_run: bool,
    pub debug_info: bool,
    has_own_options: bool,
}

impl Plan {
    /// `has_own_options` is whether some options are for the artifact alone.
    pub fn new(input: &Input, has_own_options: bool) -> Self {
        let (options, has) = (&input.settings.options, |target| input.targets.contains(&target));
        let debug_info = options.debug_info;
        let has_lines = debug_info || input.targets != [Target::Spirv];
        let has_own_options = has_own_options && (has(Target::Spirv) || has(Target::SpirvWgpu));
        let has_second_run = has_own_options || (has(Target::Spirv) && has_lines && !debug_info);
        Self { has_lines, has_second_run, debug_info, has_own_options }
    }

    pub fn artifact(&self, first: &Module, second: Option<Module>, source: &Snapshot) -> Module {
        let has_lines = self.has_lines && second.is_none();
        let mut artifact = second.unwrap_or_else(|| first.clone());
        if self.debug_info {
            let locate = |_, line, column| {
                let place = source.place(source.token_at(line as usize, column as usize));
                source.map.file(&place.file).cloned().map(|file| (place, file)).filter(|_| line > 0)
            };
            artifact.edit(|module, edits| name_sources(module, edits, locate));
        } else if has_lines {
            artifact.edit(remove_source);
        }
        artifact
    }

    pub fn code(
        &self,
        first: &Module,
        artifact: &Module,
        source: Arc<Snapshot>,
        flat: &Flat,
    ) -> Code {
        // Two sources may differ in their translations, and yet be optimized to one artifact.
        let kept = first.instructions().iter().filter(|_| self.has_own_options);
        let mut unoptimized = Vec::new();
        kept.filter(|it| !matches!(it.op, Op::Line | Op::Source | Op::SourceContinued))
            .for_each(|it| it.encode(&mut unoptimized));
        Code {
            artifact: artifact.words(),
            unoptimized,
            compiled: Some((first.words(), source)),
            says_precise: flat.has_token(|token| token == "precise"),
            counts_from_zero: false,
        }
    }
}
