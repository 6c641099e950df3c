//! The rules of the WGSL specification that browsers enforce and naga does not.
//!
//! They are checked on the text as the user wrote it, during the one walk that restating makes
//! anyway. That is before naga has seen the text, so a check may meet any mistake. It must survive
//! that, and may say what it likes: if naga refuses the text, nothing from here is shown.
//!
//! Where the specification and Tint, Chrome's compiler, differ, this follows Tint. What naga's IR
//! shows better than the text, such as a type that only wgpu has, is left to `back/wgsl/`.

mod aliasing;
mod builtins;
mod declarations;
mod expressions;
mod module;
mod scan;
mod statements;
mod uniformity;

pub use self::expressions::check;
use self::module::Module;
use super::flaw::Flaw;
use super::linked::{self, Linked};
use super::restate::{self, Symbols};
use super::syntax::tree::Tree;
use super::text::Text;
use super::tokens::{self, Tokens};
use crate::model::browser::{MAX_OBJECTIONS, Objection};
use crate::sort::Sort;

/// The verdict on a WGSL source, whose text changes several times on its way to naga.
pub struct Verdict {
    pub objections: Vec<Objection>,
    enables_subgroups: bool,
    is_given: bool,
}

impl Verdict {
    /// Reads the directives, before those that naga refuses are taken out.
    pub fn new(linked: &Linked) -> Self {
        let tokens = linked.text.tokens();
        let (enables_subgroups, flaws) = declarations::extensions(tokens);
        let mut verdict = Self { objections: Vec::new(), enables_subgroups, is_given: false };
        verdict.add(flaws, &linked.text, linked);
        verdict
    }

    /// Only the first text counts, as later ones are no longer the user's.
    pub fn judge(&mut self, linked: &Linked, text: &Text, walked: restate::Walked) {
        if !std::mem::replace(&mut self.is_given, true) {
            self.add(judge(walked, self.enables_subgroups), text, linked);
        }
    }

    fn add(&mut self, flaws: Vec<Flaw>, text: &Text, linked: &Linked) {
        let locate = |bytes| text.origin(bytes).map(|it| linked.place(it));
        for flaw in flaws.into_iter().take(MAX_OBJECTIONS) {
            let mut objection = flaw.into_objection(text.tokens(), &locate);
            objection.problem = linked::with_imports(objection.problem, &linked.files);
            self.objections.push(objection);
        }
    }
}

/// The verdict on WGSL that naga wrote, in the form that it has for the web.
#[cfg(feature = "spirv-in")]
pub fn judge_translation(text: &str, locate: super::flaw::Locate) -> Vec<Objection> {
    let tokens = Tokens { text, list: &tokens::scan(text) };
    let Ok(tree) = super::syntax::parse(tokens) else { return Vec::new() };
    let walk = restate::walk(tokens, &tree, check);
    let flaws = judge((&tree, &walk.symbols, walk.flaws), true);
    flaws.into_iter().map(|it| it.into_objection(tokens, locate)).collect()
}

/// Whether a piece of WGSL that declares no function needs `enable subgroups;`.
pub fn needs_subgroups(text: &str) -> bool {
    let tokens = Tokens { text, list: &tokens::scan(text) };
    (0..tokens.list.len()).any(|at| builtins::needs_subgroups(tokens, at))
}

fn judge(
    (tree, symbols, mut flaws): (&Tree, &Symbols, Vec<Flaw>),
    has_subgroups: bool,
) -> Vec<Flaw> {
    declarations::check(symbols.tokens, tree, &mut flaws);
    let demands = scan::scan(symbols, has_subgroups, &mut flaws);
    let behaviours = statements::check(symbols, tree, &mut flaws);
    let may_alias = aliasing::is_possible(symbols);
    if may_alias || !demands.is_empty() {
        let module = Module::new(symbols, tree);
        if may_alias {
            aliasing::check(&module, &mut flaws);
        }
        uniformity::check(&module, &behaviours, &demands, &mut flaws);
    }
    flaws.order_by_key(|it| (it.is_advice, it.labels[0].0.start));
    flaws.dedup_by_key(|it| it.labels[0].0.start);
    flaws.truncate(MAX_OBJECTIONS);
    flaws
}
