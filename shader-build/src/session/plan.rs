//! Which shaders need work, and why.

use std::collections::HashSet;
use std::fs;

use shader_cache::Hash;

use super::context::{Context, stamp_of};
use super::discover::Candidate;
use super::out_dir::OutDir;
use super::report::Body;
use super::resolved::Resolved;
use super::state::{Record, Seen};
use super::{choose, keys};
use crate::model::problem::Problem;
use crate::model::source::aliases;
use crate::sort::Sort;
use crate::tools::Tool;
use crate::{back, front};

pub enum Plan {
    /// Nothing that it depends on has changed.
    Current {
        record: Record,
        /// Whether some stamps are new, which is worth saving.
        is_restamped: bool,
    },
    Stale(Stale),
}

pub struct Stale {
    pub key: Hash,
    pub before: Option<Record>,
    pub reason: String,
    /// A guess at its work. The heaviest start first, so that no thread is left with one at the end.
    pub weight: u64,
}

/// What building a shader takes.
pub struct Work {
    pub tools: Vec<Tool>,
    pub variants: u64,
}

/// An error here is one of the settings.
pub fn plan(context: &Context, candidate: &Candidate) -> Result<(Plan, Work), Problem> {
    let (mut settings, mut tools, mut variants) = (Vec::new(), Vec::new(), 0);
    for (language, _) in &candidate.files {
        let resolved = Resolved::new(context.project, candidate, *language)?;
        // Before any look at a cache, which a build with more features may have filled.
        let features = &context.project.cargo_features;
        if let Err(problem) = features.check(&candidate.name, *language, &resolved.settings.targets)
            && choose::is_shader(context, candidate)
        {
            return Err(problem);
        }
        tools.extend(front::tool(*language));
        let tool = |&target| back::tool(target, *language, &resolved.settings_for(target).options);
        tools.extend(resolved.settings.targets.iter().filter_map(tool));
        variants += resolved.variants.len() as u64;
        settings.push((resolved.settings, resolved.target_settings));
    }
    tools.order();
    tools.dedup();
    let each = variants.div_ceil(candidate.files.len().max(1) as u64);
    let versions: Vec<_> = tools.iter().map(|tool| context.tools.version(*tool).ok()).collect();
    let roots = &candidate.roots;
    let folders = [&roots.dir]
        .into_iter()
        .chain(&roots.include)
        .chain(roots.packages.values())
        .chain(&candidate.rival);
    let folders: Vec<_> =
        folders.map(|folder| folder.as_os_str().as_encoded_bytes()).map(Hash::of).collect();
    let packages = (Vec::from_iter(roots.packages.keys()), &roots.views);
    let key = keys::of("plan", &(&candidate.files, settings, versions, folders, packages));

    let mut before = context.out_dir.and_then(|out_dir| out_dir.state.get(&candidate.name));
    let reason = match before.as_mut().map(|record| check(context, candidate, &key, record)) {
        Some(Ok(is_restamped)) => {
            let mut record = before.unwrap_or_default();
            let origin = context.scope.as_ref().map(|scope| scope.origin(candidate));
            let is_restamped = is_restamped || record.origin != origin;
            record.origin = origin;
            return Ok((Plan::Current { record, is_restamped }, Work { tools, variants: each }));
        }
        Some(Err(reason)) => reason,
        None => "this folder has no earlier build of it".to_owned(),
    };
    let paths = candidate.paths();
    let size: u64 =
        paths.filter_map(|path| fs::metadata(path).ok()).map(|metadata| metadata.len()).sum();
    let program_cost = tools.len() as u64 * (1 << 20);
    Ok((
        Plan::Stale(Stale { key, before, reason, weight: (size + program_cost) * variants }),
        Work { tools, variants: each },
    ))
}

/// Whether it took new stamps to see that the record holds, or else why it does not.
fn check(
    context: &Context,
    candidate: &Candidate,
    key: &Hash,
    record: &mut Record,
) -> Result<bool, String> {
    match record.key {
        _ if record.compiler != *keys::COMPILER => return Err("shader-build changed".into()),
        None => return Err("its last build failed or was stopped".into()),
        Some(old) if old != *key => {
            return Err("its files, its settings or a compiler's version changed".into());
        }
        Some(_) => {}
    }
    let (mut is_restamped, mut was_read) = (false, false);
    for (path, seen) in &mut record.inputs {
        let absolute = candidate.roots.resolve(path);
        let is_own = candidate.files.iter().any(|(_, file)| file.path == *path);
        let stamp = if is_own { stamp_of(&absolute).ok() } else { context.stamps.get(&absolute) };
        let change = match (seen, stamp) {
            (None, Some(None)) => continue,
            (Some(seen), Some(Some(stamp))) if seen.stamp == Some(stamp) => continue,
            (Some(seen), Some(Some(_))) => match context.sources.read(absolute.clone()) {
                Ok(Some(source)) if source.hash == seen.hash => {
                    let now = context.seen(&source);
                    is_restamped |= std::mem::replace(seen, now) != now;
                    was_read = true;
                    if is_own {
                        context.sources.forget(&absolute);
                    }
                    continue;
                }
                _ => "changed",
            },
            (None, Some(Some(_))) => "is new",
            _ => "is gone",
        };
        return Err(format!("{} {change}", context.reader(candidate).display(path)));
    }
    if was_read && !has_same_aliases(context, candidate, record) {
        return Err("a link that leads to one of its files changed".into());
    }
    let restamped = check_outputs(context.out_dir, &mut record.outputs);
    Ok(is_restamped
        | restamped.map_err(|path| format!("its artifact {path} was changed or removed"))?)
}

/// A link that gave way to a copy changes no bytes, but `#pragma once` tells the two apart.
fn has_same_aliases(context: &Context, candidate: &Candidate, record: &Record) -> bool {
    let mut hashes = HashSet::new();
    if record.inputs.iter().filter_map(|(_, seen)| *seen).all(|seen| hashes.insert(seen.hash)) {
        return true;
    }
    let read = |path| context.sources.read(candidate.roots.resolve(path)).ok().flatten();
    let sources: Vec<_> = record.inputs.iter().map(|(path, _)| read(path)).collect();
    let body = postcard::from_bytes::<Body>(&record.body).ok();
    body.is_none_or(|body| body.aliases == aliases(&sources))
}

/// Whether it took new stamps to see that the files are as we left them, or else one that is not.
pub fn check_outputs<'a>(
    out_dir: Option<&OutDir>,
    outputs: &'a mut [(String, Seen)],
) -> Result<bool, &'a str> {
    let mut is_restamped = false;
    for (path, seen) in outputs {
        let Some(now) = out_dir.and_then(|out_dir| out_dir.check(path, seen)) else {
            return Err(path);
        };
        is_restamped |= std::mem::replace(seen, now) != now;
    }
    Ok(is_restamped)
}
