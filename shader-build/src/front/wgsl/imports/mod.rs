//! WESL: `import`, `@if` and `constants::`.
//!
//! Each file of a build is read once. A shader is then linked by copying the tokens of the
//! declarations that it reaches, so a link costs what it writes, however large the imported files
//! are, and every token keeps its place in the user's file.
//!
//! The `wesl` crate is the judge of this in the tests. It is no dependency, because generating its
//! parser takes longer than building everything else here.

mod braces;
mod branches;
mod condition;
mod memo;
mod module;
mod resolve;
mod scanned;
pub mod scopes;
mod select;
mod write;

use std::sync::Arc;

use self::resolve::Resolver;
pub use self::scanned::{STAGE_ATTRIBUTES, Scanned};
pub use self::select::Depth;
use self::select::Selector;
use super::linked::{self, Linked};
use crate::model::problem::Problem;
use crate::model::source::Source;
use crate::unit::Input;

/// Links a shader or, with a `depth`, what a file declares for others.
pub fn link(input: &Input, source: &Arc<Source>, depth: Option<Depth>) -> Result<Linked, Problem> {
    link_files(input, source, depth).map_err(|problem| {
        // Broken syntax is the likelier cause, and the better message.
        let path = &input.file.path;
        let scanned = Scanned::of(source, path).ok();
        let fault =
            scanned.and_then(|scanned| scanned.memo.check_syntax(scanned.tokens(source)).err());
        fault.map_or(problem, |fault| fault.in_file(path))
    })
}

fn link_files(
    input: &Input,
    source: &Arc<Source>,
    depth: Option<Depth>,
) -> Result<Linked, Problem> {
    let mut selector = Selector::new(Resolver::new(input, source)?);
    let selected = match depth {
        None => selector.select(),
        Some(depth) => selector.select_declarations(depth),
    };
    let text = selected.and_then(|()| write::write(&selector));
    let (text, defines) =
        text.map_err(|problem| linked::with_imports(problem, &selector.resolver.files))?;
    let partial_groups = selector.partial.iter().filter_map(|id| {
        let (tokens, item) = selector.item(*id);
        Some(selector.resolver.files[id.file].path.at(tokens.list[item.name?].span()))
    });
    let partial_groups = partial_groups.collect();
    selector.resolver.warn_of_misspelt_flags();
    let Resolver { files, warnings, .. } = selector.resolver;
    let warnings = warnings.into_iter().map(|it| linked::with_imports(it, &files)).collect();
    Ok(Linked { text, before_restating: None, defines, files, partial_groups, warnings })
}
