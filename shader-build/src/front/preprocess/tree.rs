//! A shader as the files that the user wrote, for a compiler that embeds what it reads.
//!
//! These are the bytes that were hashed, under names that hold no path of this machine. A line
//! changes only where the compiler would otherwise read another program than the one text.

use std::collections::{BTreeMap, HashMap};

use super::flat::Flat;
use super::map::Edit;
use crate::model::source::{Root, SourcePath};
use crate::sort;

pub struct Tree {
    /// Each name with its text. The shader's own file is the first.
    pub files: Vec<(String, String)>,
    /// The `-D` and `-I` that go with them.
    pub options: Vec<String>,
}

impl Flat {
    /// `roots` are the folders that `#include` searches, in order.
    pub fn tree(&self, edits: Vec<Edit>, roots: &[Root]) -> Tree {
        let mut changes = self.answers.clone();
        changes.extend(edits.into_iter().map(|(span, text)| (self.map.place(span), text)));
        let own = &self.map.inclusions[0].file;
        let (mut files, mut firsts) = (vec![own], HashMap::from([(own.identity(), own)]));
        for (place, file) in &self.includes {
            let first = *firsts.entry(file.identity()).or_insert_with(|| {
                files.push(file);
                file
            });
            let includer = self.map.file(&place.file).map_or("", |it| it.text());
            let leaves_root = [&place.file, &file.path].iter().any(|it| it.relative.contains(".."));
            let spelt = includer[place.span.clone()].trim_end().trim_end_matches(['"', '>']);
            // The compiler knows no package, and does not search a library's folders.
            let is_in_package = !roots.contains(&file.path.root)
                || spelt.split_once('/').is_some_and(|(_, rest)| rest == file.path.relative);
            if leaves_root || is_in_package || first.path != file.path || spelt.contains('\\') {
                let up = "../".repeat(place.file.portable_name().matches('/').count());
                changes.push((place.clone(), format!("\"{up}{}\"", first.path.portable_name())));
            }
        }
        let files = files.into_iter().map(|file| {
            let own = changes.iter().filter(|(place, _)| place.file == file.path);
            let own: BTreeMap<_, _> =
                sort::tree(own.map(|(at, new)| (at.span.start, (at.span.end, new))));
            let mut text = file.source.text().to_owned();
            for (start, (end, new)) in own.into_iter().rev() {
                let lines = "\n".repeat(file.source.text()[start..end].matches('\n').count());
                text.replace_range(start..end, &format!("{new}{lines}"));
            }
            (file.path.portable_name(), text)
        });
        let defines = self.macros.iter().map(|(name, value)| format!("-D{name}={value}"));
        let folders = roots.iter().map(|root| SourcePath::new(root.clone(), ".").portable_name());
        let options = defines.chain(folders.map(|folder| format!("-I{folder}"))).collect();
        Tree { files: files.collect(), options }
    }
}
