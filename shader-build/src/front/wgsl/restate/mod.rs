//! Restates standard WGSL in the part of the language that naga reads rightly.
//!
//! naga refuses some WGSL that browsers take, and folds some constants to wrong values. wgpu reads
//! the `wgsl` artifact with the same naga, so mending the IR would leave that artifact wrong. The
//! text itself is mended instead, before naga sees it:
//!
//! | the source has | naga is given |
//! |---|---|
//! | a constant that computes with zero values, nested vectors, matrices or the rarer built-in functions | its value |
//! | a member whose struct has an `@align` inside | its own `@align` |
//! | an alias | the type that it stands for |
//! | a `let` whose value would be an error in a constant, such as a divisor of zero | a `var` |
//! | a pointer to a buffer or to part of a variable, or a storage texture, as an argument | a [copy of the function](pointers) |
//! | a function whose end cannot be reached | a [`return`](returns) there |
//! | `@diagnostic` on a statement | the [same on its function](diagnostics) |
//! | vectors and built-in functions of overrides | the same of variables that hold the overrides |
//! | a signed lane, `subgroupElect()`, `frexp` of `f16`, `mix` of overrides, `a--b` | an equal expression |
//! | a `var` with no value in a loop, and the rest that only wgpu 29 or 30 gets wrong | the forms in `walk/older_wgpu.rs` |
//!
//! All else stays token for token. That includes whatever is invalid or not understood here, so
//! naga still finds and reports mistakes, at the user's own tokens.

mod constant;
mod construct;
mod diagnostics;
mod discards;
mod edits;
mod events;
mod operand;
mod pointers;
mod readings;
mod returns;
mod spell;
mod symbols;
mod types;
mod untyped;
mod walk;

pub use self::constant::{Number, Value};
use self::edits::{Edits, Snippet};
pub use self::events::Event;
use self::events::{Check, NO_CHECK};
pub use self::operand::{Operand, Phase};
pub use self::symbols::{SymbolId, SymbolKind, Symbols};
pub use self::types::{Space, Type};
#[cfg(feature = "spirv-in")]
pub use self::walk::walk;
use super::flaw::Flaw;
use super::linked::Linked;
use super::syntax::tree::Tree;
use super::text::Text;
use super::{limits, syntax};
use crate::model::interface::Constant;
use crate::model::problem::Problem;

/// A text's tree and names, and what a check has found in it.
pub type Walked<'a> = (&'a Tree<'a>, &'a Symbols<'a>, Vec<Flaw>);

/// `old`, which comes from `linked`, as naga must be given it, unless that is `old` itself. With it
/// come the [constants that naga will not keep](untyped). `inspect` is shown the walk of `old`.
pub fn restate(
    old: &Text,
    linked: &Linked,
    check: Check,
    inspect: &mut dyn FnMut(&Text, Walked),
) -> Result<(Option<Text>, Vec<Constant>), Problem> {
    let tokens = old.tokens();
    let Ok(tree) = syntax::parse(tokens) else { return Ok((None, Vec::new())) };
    let mut walk = walk::walk(tokens, &tree, check);
    if let Some(text) = with_minuses_apart(old, &walk) {
        let (restated, constants) = restate(&text, linked, check, inspect)?;
        return Ok((restated.or(Some(text)), constants));
    }
    inspect(old, (&tree, &walk.symbols, std::mem::take(&mut walk.flaws)));
    let constants = untyped::constants(&tree, &walk.symbols, old, linked);
    returns::close_functions(&tree, &mut walk.edits);
    diagnostics::move_to_functions(tokens, &tree, &mut walk.edits);
    pointers::specialize(&walk.calls, &walk.symbols, &mut walk.edits).map_err(
        |(problem, blamed)| problem.at(old.origin(tokens.bytes(blamed)).map(|it| linked.place(it))),
    )?;
    if walk.edits.is_empty() {
        return Ok((None, constants));
    }
    let text = walk.edits.apply(old, &walk.symbols);
    limits::check_linked_size(&text).map(|()| (Some(text), constants))
}

/// The tree has one operator where the text means two, so all else waits for a new tree.
fn with_minuses_apart(old: &Text, walk: &walk::Walk) -> Option<Text> {
    let mut edits = Edits::default();
    walk.double_minuses.iter().for_each(|&at| edits.replace(at..at + 1, Snippet::new("- -")));
    (!edits.is_empty()).then(|| edits.apply(old, &walk.symbols))
}

/// Shows what restating `old` [looks at](readings), with the text whose tokens that counts.
pub fn for_each_reading(old: &Text, visit: &mut dyn FnMut(&Text, readings::Reading)) {
    let Ok(tree) = syntax::parse(old.tokens()) else { return };
    let walk = walk::walk(old.tokens(), &tree, NO_CHECK);
    match with_minuses_apart(old, &walk) {
        Some(text) => for_each_reading(&text, visit),
        None => {
            readings::of(&walk.symbols, &walk.rewrites).into_iter().for_each(|it| visit(old, it))
        }
    }
}

/// Of a text that is already restated: the same, with [each `discard` put off](discards).
pub fn defer_discards(linked: &Linked) -> Result<Text, Problem> {
    let tokens = linked.text.tokens();
    let tree = syntax::parse(tokens).map_err(|fault| fault.in_file(&linked.files[0].path))?;
    let mut walk = walk::walk(tokens, &tree, NO_CHECK);
    walk.edits = Edits::default();
    discards::defer(&tree, &mut walk)
        .map_err(|(problem, blamed)| problem.at(linked.locate(tokens.bytes(blamed))))?;
    let text = walk.edits.apply(&linked.text, &walk.symbols);
    limits::check_linked_size(&text).map(|()| text)
}
