//! Finding and reading what `#include` names.

use std::collections::HashMap;
use std::sync::Arc;

use super::clean::clean;
use super::map::File;
use super::token::{Token, tokens};
use crate::model::problem::Problem;
use crate::model::source::{Reader, Root, SourcePath};
use crate::tools::Arguments;

pub struct Files<'a> {
    reader: &'a Reader<'a>,
    roots: Vec<Root>,
    read: HashMap<SourcePath, Arc<File>>,
}

/// What follows `#include`.
pub struct Header {
    pub name: String,
    is_quoted: bool,
}

impl Header {
    pub fn quoted(name: &str) -> Self {
        Self { name: name.to_owned(), is_quoted: true }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_quoted = text.starts_with('"');
        let (name, _) =
            text.strip_prefix(['"', '<'])?.split_once(if is_quoted { '"' } else { '>' })?;
        Some(Self { name: name.replace('\\', "/"), is_quoted })
    }
}

impl<'a> Files<'a> {
    pub fn new(reader: &'a Reader<'a>, arguments: &Arguments) -> Self {
        Self { reader, roots: search_order(reader, arguments), read: HashMap::new() }
    }

    pub fn read(&mut self, path: &SourcePath) -> Result<Option<Arc<File>>, Problem> {
        if let Some(known) = self.read.get(path) {
            return Ok(Some(known.clone()));
        }
        let Some(source) = self.reader.lossy_text(path)? else { return Ok(None) };
        let clean = clean(source.text())
            .map_err(|at| Problem::new("this comment never ends").at(path.at(at..at + 2)))?;
        let file = Arc::new(File { path: path.clone(), source, clean });
        self.read.insert(path.clone(), file.clone());
        Ok(Some(file))
    }

    /// As [`search`](Self::search), for a file that must be there.
    pub fn find(
        &mut self,
        header: &Header,
        includers: &[SourcePath],
    ) -> Result<Arc<File>, Problem> {
        self.search(header, includers)?.ok_or_else(|| {
            Problem::new(format!("cannot find `{}` to include", header.name))
                .help("add its folder to `include` in the settings, or give it with -I")
        })
    }

    /// `includers` are the files that are being read, innermost first. Each miss goes through the
    /// reader too, so a new file that shadows the one found here changes the key.
    pub fn search(
        &mut self,
        header: &Header,
        includers: &[SourcePath],
    ) -> Result<Option<Arc<File>>, Problem> {
        let name = &header.name;
        if name.starts_with('/') || name.contains(':') {
            return Err(Problem::new(format!("cannot include `{name}`: its path is absolute"))
                .help("add its folder to `include` in the settings, and name it from there"));
        }
        let beside = includers.iter().filter(|_| header.is_quoted).map(|includer| {
            let folder = includer.relative.rsplit_once('/').map_or("", |(at, _)| at);
            SourcePath::new(includer.root.clone(), join(folder, name))
        });
        let under = |root: &Root| SourcePath::new(root.clone(), join("", name));
        let mut paths: Vec<_> = beside.chain(self.roots.iter().map(under)).collect();
        let (roots, from) =
            (self.reader.roots, includers.first().map_or(&Root::Dir, |it| &it.root));
        let in_package = name.split_once('/').and_then(|(package, rest)| {
            Some(SourcePath::new(roots.package(from, package)?, join("", rest)))
        });
        match roots.views.of_libraries.get(from) {
            // No file of the game's takes the place of one that a library has itself.
            Some(view) => {
                let at = usize::from(header.is_quoted);
                paths.splice(at..at, view.include.iter().map(under).chain(in_package));
            }
            None => paths.extend(in_package),
        }
        for path in paths {
            if let Some(file) = self.read(&self.shorten(path)?)? {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// `lib/../config.h` is `config.h`, unless `lib` is a link: then `..` leaves the folder that it
    /// leads to. Both paths go through the reader, so a link that comes or goes changes the key.
    fn shorten(&self, path: SourcePath) -> Result<SourcePath, Problem> {
        let short = SourcePath::new(path.root.clone(), without_returns(&path.relative));
        if short == path {
            return Ok(path);
        }
        let resolve = |path| self.reader.roots.resolve(path);
        let is_same = if self.reader.bytes(&path)?.is_some() {
            let folder = |path| resolve(path).parent()?.canonicalize().ok();
            folder(&path) == folder(&short)
        } else {
            // Windows lets a path pass through a folder that does not exist.
            let depth = path.relative.split('/').count();
            !resolve(&path).ancestors().take(depth).any(std::path::Path::is_symlink)
        };
        Ok(if is_same { short } else { path })
    }
}

/// The folders that `#include` searches, after those of the files that include.
pub fn search_order(reader: &Reader, arguments: &Arguments) -> Vec<Root> {
    let given = arguments.folders.iter().cloned().map(Root::Package);
    (0..reader.roots.include.len()).map(Root::Include).chain(given).chain([Root::Dir]).collect()
}

fn join(folder: &str, name: &str) -> String {
    let parts = folder.split('/').chain(name.split('/'));
    parts.filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

/// Drops each `..` with the name before it.
fn without_returns(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// The name of a line's directive, and the text after it.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let text = line.trim_ascii_start().strip_prefix('#')?.trim_ascii_start();
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    Some(text.split_at(end.unwrap_or(text.len())))
}

/// The macro of an `#ifndef` that encloses all of `text`.
pub fn guard(text: &str) -> Option<Token> {
    let mut lines = text.lines();
    let ("ifndef", name) = directive(lines.next()?)? else { return None };
    let mut depth = 0;
    for (name, _) in lines.by_ref().filter_map(directive) {
        match name {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "else" | "elif" if depth == 0 => return None,
            "endif" if depth == 0 => break,
            "endif" => depth -= 1,
            _ => {}
        }
    }
    tokens(name, 0).next().filter(|_| lines.next().is_none())
}
