//! Warnings about GLSL or HLSL that compiles, but hardly as its author meant.

use std::collections::HashSet;
use std::rc::Rc;

use super::clean::{Clean, clean};
use super::files::directive;
use super::token::{Token, tokens};
use crate::front::misspelt;
use crate::model::problem::Problem;
use crate::model::settings::Defines;
use crate::model::source::{Source, SourcePath};
use crate::sort::Sort;
use crate::unit::Input;

/// Looks at every file that the compile of `input` has read, so at all the stages of a shader.
pub fn warnings(input: &Input) -> Vec<Problem> {
    let probes = input.reader.probes();
    let mut files: Vec<_> =
        probes.iter().filter_map(|(path, source)| Some((path, &**source.as_ref()?))).collect();
    // A file that two paths lead to is reported once, by the shorter.
    files.order_by_key(|(path, _)| path.relative.len());
    let mut hashes = HashSet::new();
    files.retain(|(_, source)| hashes.insert(source.hash));
    let mut warnings = misspelt_defines(&files, input.defines);
    warnings.extend(files.iter().filter_map(|(path, source)| swallowed_line(path, source)));
    warnings
}

/// A define that the shader never names, while it asks for a name that is nearly the same.
fn misspelt_defines(files: &[(&SourcePath, &Source)], defines: &Defines) -> Vec<Problem> {
    if defines.is_empty() {
        return Vec::new();
    }
    let cleaned: Vec<_> =
        files.iter().filter_map(|(path, it)| Some((*path, clean(it.text()).ok()?))).collect();
    let values: Vec<_> = defines.values().map(ToString::to_string).collect();
    let mut unused: HashSet<_> = defines.keys().map(String::as_str).collect();
    for text in cleaned.iter().map(|(_, clean)| &clean.text).chain(&values) {
        tokens(text, 0).for_each(|token| _ = unused.remove(&*token.text));
    }
    if unused.is_empty() {
        return Vec::new();
    }
    let mut settled = HashSet::new();
    let asked: Vec<_> =
        cleaned.iter().map(|(path, clean)| (path, clean, asked_for(clean, &mut settled))).collect();
    let mut warnings = Vec::new();
    for (path, clean, names) in asked {
        for name in names.iter().filter(|name| !defines.contains_key(&*name.text)) {
            if !settled.insert(name.text.clone()) {
                continue;
            }
            let start = clean.shifts.origin(name.span.start);
            let problem = misspelt::define(&name.text, unused.iter().copied(), |_| true);
            warnings.extend(problem.map(|it| it.at(path.at(start..start + name.span.len()))));
        }
    }
    warnings
}

/// The names that a define could set: those in conditions, and specialization constants. Those that
/// the source defines for itself go to `settled`.
fn asked_for(clean: &Clean, settled: &mut HashSet<Rc<str>>) -> Vec<Token> {
    let (mut names, mut start, mut lacking) = (Vec::new(), 0, None);
    for line in clean.text.lines() {
        let (kind, rest) = directive(line).unwrap_or(("", line));
        let found: Vec<_> = tokens(rest, start + line.len() - rest.len()).collect();
        match (kind, &found[..]) {
            ("if" | "ifdef" | "ifndef" | "elif", _) => {
                names.extend(found.iter().filter(|it| it.is_name() && !it.is("defined")).cloned());
            }
            // `#ifndef TAPS` and `#define TAPS 4` only give a default.
            ("define", [name, _, ..]) if lacking.as_ref() == Some(&name.text) => {}
            ("define", [name, ..]) => _ = settled.insert(name.text.clone()),
            ("", _) => {
                let marker = found.iter().position(|token| token.is("constant_id"));
                let rest = marker.and_then(|marker| found.get(marker + 2..)).unwrap_or_default();
                names.extend(rest.windows(2).find(|it| it[1].is("=")).map(|it| it[0].clone()));
            }
            _ => {}
        }
        let is_lack = kind == "ifndef" || (kind == "if" && rest.trim_start().starts_with('!'));
        lacking = names.last().filter(|_| is_lack).map(|name| name.text.clone());
        start += line.len() + 1;
    }
    names
}

/// In Shift-JIS, the second byte of characters such as 表 and 能 is a backslash. At the end of a `//`
/// comment, both compilers take it for one, and so the next line for more of the comment.
fn swallowed_line(path: &SourcePath, source: &Source) -> Option<Problem> {
    if source.is_utf8() {
        return None;
    }
    let text = source.text();
    let swallows = |&(end, _): &(usize, &str)| {
        let line = text[..end].rsplit('\n').next().unwrap_or_default();
        let next = text[end + 2..].lines().next().unwrap_or_default().trim();
        line.ends_with(|last: char| !last.is_ascii())
            && line.contains("//")
            && !(next.is_empty() || next.starts_with("//"))
    };
    let (end, _) = text.match_indices("\\\n").find(swallows)?;
    let problem = Problem::new("the line after this comment is part of it, and is not compiled");
    Some(
        problem
            .at(path.at(end..end + 1))
            .note("the comment's last byte is a backslash, as in some characters of Shift-JIS")
            .help("save the file as UTF-8, or end the comment with a full stop"),
    )
}
