//! What a file declares for others to import, whether or not a shader does.

use shader_cache::Hash;
use shader_runtime::Stage;

use super::browser::Verdict;
use super::imports::{self, Depth, Scanned};
use super::linked::{self, Index};
use super::{analyse, read};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::reflect;
use crate::unit::{Input, Unit};

/// Its groups are as a shader that imports them sees them. Each struct that a vertex shader could
/// take is the input of an entry point that stands for such a shader.
pub fn declarations(input: &Input, depth: Depth) -> Result<Interface, Vec<Problem>> {
    let (source, path) = (read(input)?, &input.file.path);
    let mut linked = imports::link(input, &source, Some(depth))?;
    let verdict = &mut Verdict::new(&linked);
    let (ir, mut interface) = analyse(&mut linked, Some(input), verdict)
        .map_err(|problem| linked::with_imports(problem, &linked.files))?;
    interface.constants.retain(|it| it.declaration.place.file == *path);
    interface.resources.retain(|it| it.declaration.place.file == *path);
    for sharing in
        interface.resources.chunk_by_mut(|a, b| (a.group, a.binding) == (b.group, b.binding))
    {
        if let [only] = sharing {
            only.only_for = None;
        }
    }
    let mut types = reflect::ir::declared_types(&ir, &Index::new(&linked), path);
    reflect::merge::absorb(&mut interface, &mut types);
    interface.entry_points = types.entry_points;

    let interface = reflect::ir::sorted(interface);
    let unit =
        Unit { interface, parts: Vec::new(), fingerprint: Hash::default(), warnings: Vec::new() };
    let mut interface = reflect::finish(vec![unit], &[], input, false, &|_| Vec::new())?.interface;

    // A shader's own pipelines would pay for each stage that sees its groups, in limits and on
    // devices that have no compute. So those serve only other pipelines of its own kind.
    let scanned = Scanned::of(&source, path)?;
    if scanned.has_entry_point {
        let tokens = scanned.tokens(&source);
        let has = |name| {
            (0..tokens.list.len()).any(|at| tokens.is(at, b'@') && tokens.text_of(at + 1) == name)
        };
        let (computes, draws) = (has("compute"), has("vertex") || has("fragment"));
        let is_kept = |stage: &Stage| if *stage == Stage::Compute { computes } else { draws };
        for resource in &mut interface.resources {
            resource.visibility = resource.visibility.iter().filter(is_kept).collect();
        }
    }
    Ok(interface)
}
