//! From the SPIR-V of a reference compiler to naga's IR, with its meaning kept.
//!
//! naga's reader refuses much that is valid, and misreads some of what it takes. So it only sees a
//! narrow part of SPIR-V that it reads truly. A module is first taken apart into a [`Draft`], where
//! [`allowed`] refuses by name whatever nobody has checked. [`PASSES`] then say the rest in that
//! narrow part: a switch that falls through becomes a row of tests, a matrix by rows a transpose.
//!
//! What the reader cannot be told at all, such as entry points or a sampler that compares, is kept
//! aside in the draft, and [`IR_PASSES`] add it to the IR afterwards. Every instruction keeps its
//! line throughout, so that a later error is shown in the user's own text.
//!
//! The test beside each pass lifts a few lines of a shader with and without it, and pins both
//! results. Where a pass mends naga, one of them is naga's own mistake, so the test fails once
//! naga no longer makes it.

mod allowed;
mod arithmetic;
mod buffers;
mod composites;
mod constants;
mod continuing;
mod discards;
mod draft;
mod empty_structs;
mod entry_points;
mod folding;
mod handles;
mod helpers;
mod images;
mod lanes;
mod layers;
mod literals;
mod loop_exits;
mod names;
mod operands;
mod phis;
mod pointer_parameters;
mod precise;
mod read;
mod resources;
mod sampling;
mod signedness;
mod specialization;
mod subgroups;
mod switches;
mod synchronization;
#[cfg(test)]
mod testing;
mod texels;
mod unused;
mod varyings;

use naga::FastHashMap;
use rspirv::spirv::Op;

use self::draft::{Draft, Line, Refusal};
use self::read::Read;
use crate::ir::Ir;
use crate::ir::features::validate;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::source::Place;
use crate::spirv::module::Module;

type Pass = fn(&mut Draft) -> draft::Result;
type IrPass = fn(&mut Read);

const PASSES: &[Pass] = &[
    // Refusals quote names.
    names::make_readable,
    // Only what an entry point reaches need have a translation.
    unused::remove,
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
    // The functions that it copied still take pointers.
    unused::remove,
    // It turns `OpCopyMemory` into the loads and stores that the next passes look for.
    composites::expand,
    // While members still have explicit offsets, so that none of them moves.
    empty_structs::remove,
    // It adds and removes inputs.
    lanes::resolve,
    varyings::flatten,
    // The next two go by the types that it gives, and the third declares what they call.
    handles::retype,
    images::rewrite,
    texels::call_for_atomics,
    helpers::declare,
    // The buffer that it makes is laid out like any other.
    buffers::aliases::merge,
    // It follows atomics to their scalars, and the pass after it checks where they end up.
    buffers::lay_out,
    synchronization::join_barriers,
    synchronization::mend_atomics,
    // The pass after it takes only numbers that naga can move between lanes.
    subgroups::widen_shorts,
    subgroups::mend,
    arithmetic::expand,
    // After every pass that emits integer operations, and then every one that makes constants.
    signedness::make_explicit,
    constants::hide,
    literals::compute_unwritable,
    // It must see every value that crosses into a continue construct.
    continuing::isolate,
    // Several passes add a function or a variable in case it is needed.
    unused::remove,
];

const IR_PASSES: &[IrPass] = &[
    switches::clear_false_fall_through,
    synchronization::retry_weak_exchanges,
    resources::complete,
    // These two read the types that `resources` gives to textures and samplers.
    layers::restore_counts,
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

/// `module` has been [checked](super::check::read). It keeps its names and `OpLine`s, and each
/// specialization constant's default is its value.
pub fn lift(
    module: &Module,
    interface: &Interface,
    origin: &dyn Origin,
) -> Result<Lifted, Problem> {
    lift_by((PASSES, IR_PASSES), module, interface, origin)
}

fn lift_by(
    (passes, ir_passes): (&[Pass], &[IrPass]),
    module: &Module,
    interface: &Interface,
    origin: &dyn Origin,
) -> Result<Lifted, Problem> {
    let mut draft = draft::load::load(module).map_err(|refusal| Problem::new(refusal.reason))?;
    (draft.interface, draft.says_precise) = (interface.clone(), origin.says_precise());
    let outcome = passes.iter().try_for_each(|pass| pass(&mut draft));
    let place =
        |line: Line| line.and_then(|(file, line)| origin.line(draft.files.get(&file)?, line));
    let written = outcome.and_then(|()| draft::write::write(&draft)).map_err(
        |Refusal { reason, line, help }| {
            Problem::new(reason).at(place(line)).help(help.unwrap_or(DO_WITHOUT))
        },
    )?;
    let places = Places::new(&written, place);

    let mut read = Read::new(&draft, &written.words()).ok_or_else(|| {
        let problem = Problem::new("the SPIR-V is malformed, or has no translation");
        problem.help(format!("if `spirv-val` takes it, {DO_WITHOUT}"))
    })?;
    ir_passes.iter().for_each(|pass| pass(&mut read));
    let flattened = crate::ir::edit::workgroups::Flattened::new(&mut read.ir);
    match validate(read.ir) {
        Ok(mut ir) => {
            flattened.restore(&mut ir.module);
            Ok(Lifted { ir: Ir { marks: read.marks, ..ir }, places })
        }
        Err(invalid) => {
            let cause = crate::ir::Refusal::invalid(&invalid).reason;
            let place = invalid.spans().filter_map(|(span, _)| places.locate(*span)).last();
            Err(Problem::new(format!("this has no translation: {cause}"))
                .at(place)
                .help(DO_WITHOUT))
        }
    }
}

/// Where each line starts in the bytes that naga read.
struct Places(Vec<(usize, Option<Place>)>);

impl Places {
    fn new(module: &Module, place: impl Fn(Line) -> Option<Place>) -> Self {
        let (mut places, mut known) = (Vec::new(), FastHashMap::default());
        let mut start = size_of_val(&module.header());
        for run in module.instructions().chunk_by(|a, b| a.line == b.line) {
            let line = run[0].line;
            places.push((start, known.entry(line).or_insert_with(|| place(line)).clone()));
            for it in run {
                // The reader does not count a function type's parameters.
                start += 4 * if it.op == Op::TypeFunction { 3 } else { it.word_count() };
            }
        }
        Self(places)
    }

    fn locate(&self, span: naga::Span) -> Option<Place> {
        let start = span.to_range()?.start;
        let after = self.0.partition_point(|(at, _)| *at <= start);
        self.0[..after].last()?.1.clone()
    }
}
