//! The user's files and lines in a module, for a debugger, and the removal of all names.

use std::collections::HashMap;
use std::sync::Arc;

use rspirv::spirv::Op;

use super::module::{Edits, Id, Instruction, Module, words_of};
use crate::model::source::{Place, Source, SourcePath};

/// An instruction has at most 65,535 words, so a longer text is continued in others.
const MAX_TEXT: usize = 250_000;

/// The module's lines count those of the one text that its compiler read. This leads them back to
/// the user's files, which it puts in the place of that text. `locate` takes a line's file,
/// its number and its column.
pub fn name_sources(
    module: &Module,
    edits: &mut Edits,
    locate: impl Fn(Id, u32, u32) -> Option<(Place, Arc<Source>)>,
) {
    let Some(head) = module.all(Op::Source).next() else { return };
    let mut files: HashMap<SourcePath, (Id, Vec<usize>)> = HashMap::new();
    let mut texts = Vec::new();
    for it in module.all(Op::Line) {
        let Some((place, source)) = locate(it.args[0], it.args[1], it.args[2]) else {
            edits.replace(it, Op::NoLine, &[]);
            continue;
        };
        let (file, starts) = files.entry(place.file).or_insert_with_key(|path| {
            let file = edits.ty(head, Op::String, &words_of(&path.portable_name()));
            texts.push((file, source.clone()));
            (file, source.line_starts())
        });
        let line = starts.partition_point(|start| *start <= place.span.start);
        let column = place.span.start - starts[line - 1] + 1;
        edits.replace(it, Op::Line, &[*file, line as u32, column as u32]);
    }
    for (file, source) in texts {
        let (mut rest, mut op) = (source.text(), Op::Source);
        let mut args = vec![head.args[0], head.args[1], file];
        while op == Op::Source || !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(MAX_TEXT));
            args.extend(words_of(piece));
            edits.add(head, op, &args);
            (op, args) = (Op::SourceContinued, Vec::new());
        }
    }
    remove_text(module, edits);
    if !files.is_empty() {
        module.all(Op::Source).for_each(|it| edits.remove(it));
    }
}

/// Removes the source text, its name and its lines. Names and other strings stay.
pub fn remove_source(module: &Module, edits: &mut Edits) {
    remove_text(module, edits);
    let is_source =
        |it: &&Instruction| matches!(it.op, Op::Line | Op::NoLine | Op::SourceExtension);
    module.instructions().iter().filter(is_source).for_each(|it| edits.remove(it));
}

/// Removes the names of variables, functions and types, but not those of entry points.
pub fn remove_names(module: &Module, edits: &mut Edits) {
    let is_name =
        |it: &&Instruction| matches!(it.op, Op::Name | Op::MemberName | Op::SourceExtension);
    module.declarations().iter().filter(is_name).for_each(|it| edits.remove(it));
}

fn remove_text(module: &Module, edits: &mut Edits) {
    let file = |it: &Instruction| match (it.op, &it.args[..]) {
        (Op::Line, &[file, ..]) | (Op::Source, &[_, _, file, ..]) => Some(file),
        _ => None,
    };
    let mut files: Vec<_> = module.instructions().iter().filter_map(file).collect();
    files.dedup();
    for it in module.declarations() {
        match it.op {
            Op::ModuleProcessed | Op::SourceContinued => edits.remove(it),
            Op::String if files.contains(&it.id) => edits.remove(it),
            Op::Source => edits.change(it).args.truncate(2),
            _ => {}
        }
    }
}
