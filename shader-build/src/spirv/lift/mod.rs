//! From the SPIR-V of a reference compiler to naga's IR, with its meaning kept.
//!
//! naga's reader refuses much that is valid, and misreads some of what it takes. So it only sees a
//! narrow part of SPIR-V that it reads truly. [`allowed`] refuses by name whatever has not been
//! checked, [`PASSES`] say the rest in that narrow part, and [`IR_PASSES`] add what the reader
//! cannot be told.

mod allowed;
mod arithmetic;
mod buffers;
mod composites;
mod constants;
mod continuing;
mod discards;
mod empty_structs;
mod entry_points;
mod folding;
mod handles;
mod images;
mod lanes;
mod literals;
mod loop_exits;
mod module;
mod names;
mod phis;
mod pointer_parameters;
mod precise;
mod resources;
mod sampling;
mod signedness;
mod specialization;
mod subgroups;
mod switches;
mod synchronization;
mod texels;
mod varyings;

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::{FastHashMap, Handle};

use self::module::{Id, Line, Module, Refusal};
use crate::ir::Ir;
use crate::ir::features::validate;
use crate::ir::marks::Marks;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::source::Place;

type Pass = fn(&mut Module, &Interface) -> module::Result;

const PASSES: &[Pass] = &[
    // Refusals quote names.
    names::make_readable,
    // Everything below may take for granted that it sees nothing else.
    allowed::check,
    // Layouts need the lengths of arrays. It also emits operations that later passes mend.
    specialization::resolve,
    // With no phis left, the next three can move edges and add blocks freely.
    phis::to_variables,
    loop_exits::split,
    switches::remove_fall_through,
    discards::end_with_returns,
    // Before any pass copies or replaces the instructions that are decorated.
    precise::mark,
    // From here on, a pointer into a global can be followed back to it.
    pointer_parameters::specialize,
    // It turns `OpCopyMemory` into the loads and stores that the next passes look for.
    composites::expand,
    // While members still have explicit offsets, so that none of them moves.
    empty_structs::remove,
    // It adds and removes inputs.
    lanes::resolve,
    varyings::flatten,
    images::rewrite,
    // The buffer that it makes is laid out like any other.
    buffers::merge_aliases,
    // It follows atomics to their scalars, and the pass after it checks where they end up.
    buffers::lay_out,
    synchronization::mend,
    subgroups::mend,
    arithmetic::expand,
    // After every pass that emits integer operations, and then every one that makes constants.
    signedness::make_explicit,
    constants::hide,
    literals::compute_unwritable,
    // Last: it must see every value that crosses into a continue construct.
    continuing::isolate,
];

const IR_PASSES: &[fn(&mut Read)] = &[
    switches::clear_false_fall_through,
    synchronization::retry_weak_exchanges,
    resources::complete,
    // These two read the types that `resources` gives to textures and samplers.
    images::restore_layer_counts,
    sampling::write_bodies,
    texels::restore,
    precise::record,
    entry_points::wrap,
];

const DO_WITHOUT: &str = "do without it, or build only what the shader's own compiler writes: \
                          `spirv` and, from HLSL, `hlsl` and `dxil`";

/// What a module was made from.
pub trait Origin {
    /// The user's text behind an `OpLine`: its file's `OpString`, and its line.
    fn line(&self, file: &str, line: u32) -> Option<Place>;

    /// Whether the text has that keyword. Compilers leave no trace of it on an `fma` or a `mad`.
    fn says_precise(&self) -> bool;
}

/// A module as naga's IR, with the way back to the user's text.
pub struct Lifted {
    pub ir: Ir,
    places: Places,
}

impl Lifted {
    pub fn locate(&self, span: naga::Span) -> Option<Place> {
        self.places.locate(span)
    }
}

/// `words` keep their names and `OpLine`s, and each specialization constant's default is its value.
pub fn lift(words: &[u32], interface: &Interface, origin: &dyn Origin) -> Result<Lifted, Problem> {
    let mut module = module::load::load(words).map_err(|refusal| Problem::new(refusal.reason))?;
    module.says_precise = origin.says_precise();
    let written = PASSES.iter().try_for_each(|pass| pass(&mut module, interface)).and_then(|()| {
        module.prune();
        module::write::write(&module)
    });
    let place =
        |line: Line| line.and_then(|(file, line)| origin.line(module.files.get(&file)?, line));
    let written = written.map_err(|Refusal { reason, line, help }| {
        Problem::new(reason).at(place(line)).help(help.unwrap_or(DO_WITHOUT))
    })?;
    let mut known = FastHashMap::default();
    let places = written
        .lines
        .iter()
        .map(|&(start, line)| (start, known.entry(line).or_insert_with(|| place(line)).clone()));
    let places = Places(places.collect());

    let mut read = Read::new(&module, &written.words)?;
    IR_PASSES.iter().for_each(|pass| pass(&mut read));
    match validate(read.ir) {
        Ok(ir) => Ok(Lifted { ir: Ir { marks: read.marks, ..ir }, places }),
        Err(invalid) => {
            let cause = crate::ir::Refusal::invalid(&invalid).reason;
            let place = invalid.spans().filter_map(|(span, _)| places.locate(*span)).last();
            Err(Problem::new(format!("this has no translation: {cause}"))
                .at(place)
                .help(DO_WITHOUT))
        }
    }
}

/// Where each line starts in the words that naga read.
struct Places(Vec<(u32, Option<Place>)>);

impl Places {
    fn locate(&self, span: naga::Span) -> Option<Place> {
        let start = span.to_range()?.start;
        let after = self.0.partition_point(|(at, _)| *at as usize <= start);
        self.0[..after].last()?.1.clone()
    }
}

/// naga's IR, beside the module that it was read from.
struct Read<'a> {
    source: &'a Module,
    ir: naga::Module,
    marks: Marks,
    globals: FastHashMap<Id, Handle<naga::GlobalVariable>>,
    functions: FastHashMap<Id, Handle<naga::Function>>,
}

impl<'a> Read<'a> {
    fn new(source: &'a Module, words: &[u32]) -> Result<Self, Problem> {
        let options = naga::front::spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: true,
            block_ctx_dump_prefix: None,
        };
        let reader = naga::front::spv::Frontend::new(words.iter().copied(), &options);
        // The reader trusts its input to be valid, which a `.spv` file need not be.
        let Ok(Ok(mut ir)) = catch_unwind(AssertUnwindSafe(|| reader.parse())) else {
            let problem = Problem::new("the SPIR-V is malformed, or has no translation");
            return Err(problem.help(format!("if `spirv-val` takes it, {DO_WITHOUT}")));
        };
        let handles = ir.global_variables.iter().map(|(handle, _)| handle);
        let globals = source.globals.keys().copied().zip(handles).collect();
        let mut functions = FastHashMap::default();
        for (handle, function) in ir.functions.iter_mut() {
            let id = function.name.take().and_then(|name| name.parse().ok()).unwrap_or(0);
            function.name = source.names.get(&id).cloned();
            functions.insert(id, handle);
        }
        Ok(Self { source, ir, marks: Marks::default(), globals, functions })
    }
}

/// Calls `visit` on `block` and on every block in it, inner ones first.
fn for_each_block(block: &mut naga::Block, visit: &mut dyn FnMut(&mut naga::Block)) {
    use naga::Statement::{Block, If, Loop, Switch};
    for statement in block.iter_mut() {
        match statement {
            Block(inner) => for_each_block(inner, visit),
            If { accept: first, reject: second, .. }
            | Loop { body: first, continuing: second, .. } => {
                for_each_block(first, visit);
                for_each_block(second, visit);
            }
            Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| for_each_block(&mut case.body, visit))
            }
            _ => {}
        }
    }
    visit(block);
}
